"""An input folder as `download` sees it: the files that it wrote, among any of the user's."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import pandas as pd

from stock_news.datasets.atomic import atomic_write
from stock_news.datasets.lock import hold_folder
from stock_news.errors import UserError

FORMAT = 1
VERSION_FILE = ".download.json"
# What a file covers is noted in its own metadata, so a kill cannot part the note from the rows.
_NOTE = "stock_news_download"


class NotOurs(UserError):
    """A file stands in the way that this download did not write."""


class File(NamedTuple):
    """One file of `table`. Read it before writing it: that proves that it may be replaced."""

    root: Path
    table: str
    path: Path

    def read(self) -> tuple[pd.DataFrame | None, dict[str, Any]]:
        """The stored rows, if any, and the note that was written with them."""
        for rival in self.root.iterdir():
            same_table = rival.name.lower().split(".")[0] == self.table
            if same_table and rival not in (self.path, self.path.parent):
                raise self._not_ours(rival)
        if not self.path.exists():
            return None, {}
        try:
            rows = pd.read_parquet(self.path)
        except (OSError, ValueError) as error:
            raise UserError(
                f"{self.path} is damaged ({error}). Restore it, or delete it to download it again."
            ) from None
        if _NOTE not in rows.attrs:
            raise self._not_ours(self.path)
        return rows, rows.attrs.pop(_NOTE)

    def write(self, rows: pd.DataFrame, **note: Any) -> None:
        rows = rows.copy(deep=False)
        rows.attrs = {_NOTE: note}
        with atomic_write(self.path) as draft:
            rows.to_parquet(draft, index=False, compression="zstd")

    def _not_ours(self, path: Path) -> NotOurs:
        return NotOurs(
            f"{path} already holds {self.table} from elsewhere, and is never written over. "
            "Set input_dir to a new folder, or leave this source out of download.sources."
        )


class Folder(NamedTuple):
    root: Path

    def file(self, table: str, source: str | None = None, ticker: str = "all") -> File:
        """A table's only file or, given a source, one of the files in the table's folder."""
        name = f"{table}/{source}_{quote(ticker, safe='')}" if source else table
        return File(self.root, table, self.root / f"{name}.parquet")

    def tickers(self) -> list[str]:
        """The stocks whose prices were downloaded before."""
        paths = self.root.glob("prices/daily_*.parquet")
        return sorted(unquote(path.stem.removeprefix("daily_")) for path in paths)


@contextmanager
def open_folder(input_dir: str) -> Iterator[Folder]:
    """Hold the folder for one download, once it is known to be in a format that we can extend."""
    root = Path(input_dir).resolve()
    if "://" in input_dir or root.match("data/01_raw/sample"):
        raise UserError(
            f"download cannot write to {input_dir}, which is remote or the built-in sample. "
            "Name a folder on this machine, as in `--params input_dir=data/01_raw/mine`."
        )
    with hold_folder(root / ".download.lock", "download", "input_dir"):
        _check_format(root / VERSION_FILE)
        yield Folder(root)


def _check_format(path: Path) -> None:
    if not path.exists():
        with atomic_write(path) as draft:
            draft.write_text(json.dumps({"format": FORMAT}) + "\n")
    try:
        version = int(json.loads(path.read_bytes())["format"])
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{path} is damaged. Restore it, or delete it if this release made the folder."
        ) from None
    if version > FORMAT:
        raise UserError(
            f"{path.parent} was downloaded by a newer release (format {version}; this one knows "
            f"format {FORMAT}). Upgrade stock_news, or set input_dir to a new folder."
        )
