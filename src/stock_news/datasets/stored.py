"""What every file under `output_dir` has in common: atomic saves, and clear failures to load."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, TypeVar

from kedro.io import AbstractDataset

from stock_news.datasets.atomic import atomic_write
from stock_news.errors import UserError

Data = TypeVar("Data")


class StoredDataset(AbstractDataset[Data, Data | None]):
    """One file. An `optional` one loads as None while it is absent, or made from another input."""

    def __init__(
        self, filepath: str, optional: bool = False, metadata: dict[str, Any] | None = None
    ) -> None:
        self._filepath = Path(filepath)
        self.optional = optional
        self.metadata = metadata

    @abstractmethod
    def read(self, path: Path) -> Data: ...

    @abstractmethod
    def write(self, data: Data, path: Path) -> None: ...

    def load(self) -> Data | None:
        path = self._filepath
        if not path.exists():
            if self.optional:
                return None
            raise UserError(
                f"{path} does not exist yet. Run the earlier stages with the same output_dir "
                "first, or a whole job such as `--pipelines quick`."
            )
        try:
            return self.read(path)
        except (OSError, ValueError, KeyError) as error:
            raise UserError(
                f"{path} is damaged ({error}). Restore it, or delete it and run its stage again."
            ) from error

    def save(self, data: Data) -> None:
        with atomic_write(self._filepath) as draft:
            self.write(data, draft)

    def _exists(self) -> bool:
        return self._filepath.exists()

    def _describe(self) -> dict[str, Any]:
        return {"filepath": str(self._filepath)}


class TextDataset(StoredDataset[str]):
    """A UTF-8 text, such as the report."""

    def read(self, path: Path) -> str:
        return path.read_text(encoding="utf-8")

    def write(self, data: str, path: Path) -> None:
        path.write_text(data, encoding="utf-8")
