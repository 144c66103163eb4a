"""Results of slow text work, kept by the content that they came from."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from kedro.io import AbstractDataset, DatasetError

import stock_news.text
from stock_news.datasets.table import TableDataset
from stock_news.digest import digest
from stock_news.parallel import CachedMap, parallel_map, thread_map

_KEEP_SECONDS = 14 * 24 * 3600


class TextCacheDataset(AbstractDataset[None, CachedMap]):
    """Loads a `parallel_map` that computes only the items it has not seen.

    An entry's key covers the item, the shared arguments and the source of `stock_news.text`.
    A callable among the shared arguments, such as the parser's locator, counts by name.
    Entries unused for two weeks are deleted.
    """

    def __init__(self, path: str, metadata: dict[str, Any] | None = None) -> None:
        self._path = Path(path)
        self.metadata = metadata

    def load(self) -> CachedMap:
        return self._map

    def save(self, data: None) -> None:
        raise DatasetError("The text cache fills itself.")

    def _describe(self) -> dict[str, Any]:
        return {"path": str(self._path)}

    def _map(
        self,
        function: Callable[..., pd.DataFrame],
        items: Sequence[Any],
        *shared: Any,
        label: str,
        threads: bool = False,
    ) -> list[pd.DataFrame]:
        named = [part.__qualname__ if callable(part) else part for part in (function, *shared)]
        common = digest(_text_code(), named)
        looked_up = thread_map(self._look_up, items, common, label=f"{label}, from the cache")
        found = {path: table for path, table in looked_up if table is not None}
        paths = [path for path, _ in looked_up]
        missing = {path: item for path, item in zip(paths, items, strict=True) if path not in found}
        computed = parallel_map(
            function, list(missing.values()), *shared, label=label, threads=threads
        )
        for path, table in zip(missing, computed, strict=True):
            found[path] = table.reset_index(drop=True)
        thread_map(
            lambda path: TableDataset(str(path), compressed=False).save(found[path]),
            list(missing),
            label=f"{label}, into the cache",
        )
        for path in self._path.glob("*.parquet"):
            if path.stat().st_mtime < time.time() - _KEEP_SECONDS:
                path.unlink()
        return [found[path] for path in paths]

    def _look_up(self, item: Any, common: str) -> tuple[Path, pd.DataFrame | None]:
        path = self._path / f"{digest(common, item)}.parquet"
        with suppress(DatasetError):  # absent or damaged
            table = TableDataset(str(path)).load()
            path.touch()
            return path, table
        return path, None


@cache
def _text_code() -> str:
    sources = sorted(Path(stock_news.text.__file__).parent.rglob("*.py"))
    return digest([source.read_bytes() for source in sources])
