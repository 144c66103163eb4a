"""The files of one table in the input folder, which is read and never written."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem
from kedro.io import AbstractDataset

from stock_news.digest import digest
from stock_news.errors import UserError
from stock_news.ingest.files import InputFile, InputFiles, is_data, is_hidden, stem


class InputTableDataset(AbstractDataset[None, InputFiles]):
    """`<table>.<format>`, or every file below `<table>/`, at a path or an fsspec URL.

    An absent table loads with no files.
    """

    def __init__(
        self,
        path: str,
        table: str,
        credentials: dict[str, Any] | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        self._path = path
        self._table = table
        self._credentials = credentials or {}
        self.metadata = metadata

    def load(self) -> InputFiles:
        try:
            loaded = self._read()
        except (OSError, ImportError, ValueError) as error:
            raise UserError(
                f"input_dir {self._shown} cannot be read ({error}). Check its name, your access "
                "to it and, for a URL, that the fsspec package for its protocol is installed."
            ) from error
        contents = [(file.name, file.data) for file in loaded.files]
        loaded.attrs["lineage"] = {f"input_{self._table}": digest(contents)}
        return loaded

    def save(self, data: None) -> None:
        raise UserError("The input folder is never written. Save results under output_dir.")

    @property
    def _shown(self) -> str:
        """The path without a password that a URL may hold."""
        return re.sub(r"://[^/@]*@", "://", self._path)

    def _describe(self) -> dict[str, Any]:
        return {"path": self._shown, "table": self._table}

    def _read(self) -> InputFiles:
        system, root = fsspec.url_to_fs(self._path, **self._credentials)
        if not system.isdir(root):
            raise UserError(
                f"input_dir {self._shown} is not a folder. Point it at the folder that holds "
                "prices.csv, prices.parquet or prices/."
            )
        tops = {
            name: path
            for name, path in _children(system, root)
            if stem(name).lower() == self._table
        }
        if len(tops) > 1:
            raise UserError(
                f"{self._shown} holds both {' and '.join(sorted(tops))}. Remove one, or move "
                f"all the files into the folder {self._table}/."
            )
        found = dict(item for name, path in tops.items() for item in _walk(system, name, path))
        names = sorted(filter(is_data, found))
        if isinstance(system, LocalFileSystem):
            files = [
                InputFile(n, system.cat_file(found[n]), system.info(found[n])["mtime"])
                for n in names
            ]
        else:
            files = [InputFile(name, system.cat_file(found[name])) for name in names]
        return InputFiles(self._table, self._shown, files, sorted(set(found) - set(names)))


def _children(system: fsspec.AbstractFileSystem, folder: str) -> list[tuple[str, str]]:
    paths = (
        path for path in system.ls(folder, detail=False) if path.rstrip("/") != folder.rstrip("/")
    )
    named = ((posixpath.basename(path.rstrip("/")), path) for path in paths)
    return [(name, path) for name, path in named if not is_hidden(name)]


def _walk(system: fsspec.AbstractFileSystem, name: str, path: str) -> Iterator[tuple[str, str]]:
    """The name and path of each file at or below `path`. Unlike `find`, this follows links."""
    if not system.isdir(path):
        yield name, path
        return
    for child, child_path in _children(system, path):
        yield from _walk(system, f"{name}/{child}", child_path)
