"""The files of one input table, and how compressed ones are unpacked within a size limit."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from stock_news.errors import UserError

MEGABYTE = 2**20
ALWAYS_ALLOWED = 128 * MEGABYTE
MAX_EXPANSION = 100  # real prices and news shrink 3 to 20 times

DECOMPRESSORS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(pa.CompressedInputStream, compression="zstd"),
}
TEXT = {
    ".csv",
    ".tsv",
    ".tab",
    ".psv",
    ".txt",
    ".json",
    ".jsonl",
    ".ndjson",
    ".xml",
    ".rss",
    ".atom",
}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SUFFIXES = {*DECOMPRESSORS, *TEXT, *WORKBOOKS, ".zip", ".tar", ".parquet", ".pq"}


@dataclass(frozen=True)
class InputFile:
    """A file's bytes, and its path below the input folder."""

    name: str
    data: bytes = field(repr=False)
    modified: float | None = None  # seconds since the epoch, where the file system tells


@dataclass
class InputFiles:
    """All the files of one table. `skipped` names those that are of no known kind."""

    table: str
    folder: str
    files: list[InputFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    attrs: dict[str, Any] = field(default_factory=dict)


def stem(name: str) -> str:
    """A file's name without folders and format suffixes: `BRK.B` for `prices/BRK.B.csv.gz`."""
    name = name.rpartition("/")[2]
    while (parts := name.rpartition("."))[0] and f".{parts[2].lower()}" in SUFFIXES:
        name = parts[0]
    return name


def is_hidden(name: str) -> bool:
    """Whether a path is hidden, or is a marker or lock file that Spark, macOS or Excel left."""
    return any(part.startswith((".", "_", "~$")) for part in name.split("/") if part != ".")


def is_data(name: str) -> bool:
    """Whether a file in a table's folder may hold a table, going by its name."""
    documents = ("readme", "license", "licence")
    return (
        PurePosixPath(name).suffix.lower() in {"", *SUFFIXES}
        and stem(name).lower() not in documents
    )


def check_expansion(file: InputFile, size: int, leeway: int = 1) -> None:
    """Refuse a file that would unpack to `size` bytes, if no real table expands so much."""
    if size > leeway * max(ALWAYS_ALLOWED, MAX_EXPANSION * len(file.data)):
        raise UserError(
            f"{file.name} unpacks to more than {leeway * ALWAYS_ALLOWED // MEGABYTE} MB and "
            f"{leeway * MAX_EXPANSION} times its size, the limit. If it is genuine, unpack it "
            "yourself or split it into smaller files."
        )


def open_zip(file: InputFile) -> zipfile.ZipFile:
    """Open a ZIP archive whose members stay within the limit; none is read past its stated size."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    check_expansion(file, sum(member.file_size for member in archive.infolist()))
    return archive


def unpack(file: InputFile) -> Iterator[InputFile]:
    """The plain files in a compressed file or an archive; any other file as it is."""
    suffixes = [suffix.lower() for suffix in PurePosixPath(file.name).suffixes] or [""]
    if suffixes[-1] == ".zip":
        archive = open_zip(file)
        for name in sorted(archive.namelist()):
            if not name.endswith("/") and is_data(name) and not is_hidden(name):
                yield InputFile(f"{file.name}/{name}", archive.read(name), file.modified)
        return
    data = _decompress(file, suffixes[-1]) if suffixes[-1] in DECOMPRESSORS else file.data
    if {".tar", ".tgz"}.isdisjoint(suffixes):
        yield InputFile(file.name, data, file.modified)
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
        members = [member for member in tar if member.isfile() and not is_hidden(member.name)]
        check_expansion(file, sum(member.size for member in members))
        for member in sorted(members, key=lambda member: member.name):
            if is_data(member.name) and (content := tar.extractfile(member)):
                yield InputFile(f"{file.name}/{member.name}", content.read(), member.mtime)


def _decompress(file: InputFile, suffix: str) -> bytes:
    """Measure before keeping anything, so that a refusal takes no memory."""
    size = 0
    with DECOMPRESSORS[suffix](io.BytesIO(file.data)) as stream:
        for chunk in iter(partial(stream.read, MEGABYTE), b""):
            size += len(chunk)
            check_expansion(file, size)
    with DECOMPRESSORS[suffix](io.BytesIO(file.data)) as stream:
        return stream.read(size)
