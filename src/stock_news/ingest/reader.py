"""The one reader: any table's files to columns under our names, still as the files spell them."""

import csv
import lzma
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.errors import UserError
from stock_news.ingest.columns import REQUIRED, Vocabulary, fold
from stock_news.ingest.files import InputFile, InputFiles, unpack
from stock_news.ingest.formats import Sheet, read_sheets
from stock_news.ingest.headers import UNNAMED_INDEX, narrow
from stock_news.ingest.quality import Notes, listed
from stock_news.ingest.records import as_text
from stock_news.parallel import thread_map
from stock_news.parameters.input import InputParameters

TEXT = pa.large_string()
_DAMAGE = (
    *(ValueError, OSError, EOFError, NotImplementedError, RuntimeError, ParseError, csv.Error),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, pa.ArrowException),
)
_BLANK = pa.array(
    ["", "null", "NULL", "None", "nan", "NaN", "NaT", "#N/A", "N/A", "n/a", "\\N"], TEXT
)


class Unreadable(UserError):
    """A column does not hold the kind of value that its header promises."""


@dataclass(frozen=True)
class Origin:
    """Where some rows came from."""

    name: str
    delimiter: str = ""
    modified: float | None = None
    ticker: str | None = None  # of a wide table's columns


@dataclass
class Batch:
    """The rows of all files that share a layout, so that thousands of files convert as one."""

    cells: pa.Table
    headers: dict[str, str]  # our name to the files' own
    origins: list[Origin]
    origin: np.ndarray = field(repr=False)  # for each row, a position in `origins`

    def __contains__(self, column: str) -> bool:
        return column in self.headers

    def __len__(self) -> int:
        return len(self.origin)

    def text(self, column: str, *, trim: bool = True) -> pa.ChunkedArray:
        """A column as text, null where it is blank or absent. The ticker `NA` is not blank."""
        if column not in self:
            return pa.chunked_array([pa.nulls(len(self), TEXT)])
        cells = self.cells[column]
        if pa.types.is_nested(cells.type):
            cells = pa.chunked_array([pa.array(map(as_text, cells.to_pylist()), TEXT)])
        cells = cells.cast(TEXT)
        cells = pc.utf8_trim_whitespace(cells) if trim else cells
        return pa.chunked_array(map(_without_blanks, cells.chunks), TEXT)

    def per_file(self, mask: np.ndarray) -> np.ndarray:
        """How many of each origin's rows `mask` selects."""
        return np.bincount(self.origin[mask], minlength=len(self.origins))

    def cite(self, column: str, mask: np.ndarray) -> str:
        """The first cell that `mask` selects, with its file and header, for a message."""
        row = int(np.argmax(mask))
        value = str(self.cells[column][row].as_py())[:60]
        return f"{self.origins[self.origin[row]].name} has {value!r} under {self.headers[column]!r}"

    def tolerate(self, column: str, bad: np.ndarray, given: np.ndarray, kind: str) -> None:
        """Let a few unreadable cells pass, but not a file that is written in an unknown way."""
        failed, filled = self.per_file(bad), self.per_file(given)
        hopeless = (failed > np.maximum(2, filled / 5)) | ((failed == filled) & (failed > 0))
        if hopeless.any():
            raise Unreadable(
                f"{self.cite(column, bad & hopeless[self.origin])}, which is not {kind}. "
                f"Correct such values, or name the right column with input.columns.HEADER={column}."
            )


def matches(text: pd.Series | pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Which texts hold `pattern`. pandas' own `contains` runs many patterns in Python."""
    cells = pa.array(text) if isinstance(text, pd.Series) else text
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def _without_blanks(cells: pa.Array) -> pa.Array:
    """Null where a cell only says that it is empty. The text, which may be vast, is not copied."""
    short = np.flatnonzero(pc.less(pc.binary_length(cells), 5).fill_null(False))
    blank = short[np.asarray(pc.is_in(cells.take(short), _BLANK))]
    if not len(blank):
        return cells
    valid = np.append(np.zeros(cells.offset, bool), cells.is_valid())
    valid[cells.offset + blank] = False
    buffers = [pa.py_buffer(np.packbits(valid, bitorder="little")), *cells.buffers()[1:]]
    return pa.Array.from_buffers(TEXT, len(cells), buffers, offset=cells.offset)


def read_batches(files: InputFiles, settings: InputParameters, notes: Notes) -> list[Batch]:
    """Read every file of a table, and find our columns in each."""
    vocabulary = Vocabulary(files.table, settings.columns_of(files.table))
    layouts: dict[tuple[object, ...], tuple[dict[str, str], list[pa.Table], list[Origin]]] = {}
    label = f"Reading the files of {files.table}"
    found = thread_map(_read_file, files.files, vocabulary, settings.encoding, label=label)
    for headers, table, origin in chain.from_iterable(found):
        layout = (*headers.items(), *table.schema.types)
        _, tables, origins = layouts.setdefault(layout, (headers, [], []))
        tables.append(table)
        origins.append(origin)
    empty = [file.name for file, parts in zip(files.files, found, strict=True) if not parts]
    notes.add("files with no rows", "noted", len(empty), listed(empty))
    notes.add("files of no known format", "noted", len(files.skipped), listed(files.skipped))
    return [_batch(*layout) for layout in layouts.values()]


def _read_file(
    file: InputFile, vocabulary: Vocabulary, encoding: str
) -> list[tuple[dict[str, str], pa.Table, Origin]]:
    """Each table in the file, cut down to our columns, with their headers as written."""
    parts = []
    for sheet, modified in _sheets(file, vocabulary, encoding):
        for table, ticker in narrow(sheet.cells, vocabulary) if len(sheet.cells) else ():
            positions = _locate(sheet.name, table.column_names, vocabulary)
            headers = {name: table.column_names[at] for name, at in positions.items()}
            table = table.select(list(positions.values())).rename_columns(list(positions))
            parts.append((headers, table, Origin(sheet.name, sheet.delimiter, modified, ticker)))
    return parts


def _batch(headers: dict[str, str], tables: list[pa.Table], origins: list[Origin]) -> Batch:
    cells = pa.concat_tables(tables, promote_options="default")
    origin = np.repeat(np.arange(len(tables), dtype=np.int32), [len(table) for table in tables])
    return Batch(cells.combine_chunks() if len(tables) > 50 else cells, headers, origins, origin)


def _sheets(
    file: InputFile, vocabulary: Vocabulary, encoding: str
) -> Iterator[tuple[Sheet, float | None]]:
    try:
        for plain in unpack(file):
            for sheet in read_sheets(plain, vocabulary, encoding):
                yield sheet, plain.modified
    except UnicodeError as error:
        raise UserError(
            f"{file.name} is not {encoding} text ({str(error)[:120]}). Save it as UTF-8, or name "
            "its encoding, such as input.encoding=cp1252 or input.encoding=utf-16."
        ) from error
    except _DAMAGE as error:
        raise UserError(
            f"{file.name} is damaged or incomplete ({str(error)[:200]}). "
            "Correct it, or export it again."
        ) from error


def _locate(name: str, headers: list[str], vocabulary: Vocabulary) -> dict[str, int]:
    """The position of each of our columns among a file's headers."""
    found = vocabulary.match(headers)
    when = REQUIRED[vocabulary.table][0][0]
    index = [at for at, header in enumerate(headers) if fold(header) in UNNAMED_INDEX]
    if index and when != "ticker" and when in vocabulary.missing(found):
        found[when] = index[:1]
    if missing := vocabulary.missing(found):
        shown = ", ".join(repr(header[:30]) for header in headers[:12]) or "none"
        raise UserError(
            f"{name} has no column for {' or '.join(missing)}; its headers are {shown}. Add the "
            f"column, or say which one it is with input.columns.HEADER={missing[0]}."
        )
    if vocabulary.table == "signals":
        used = {at for positions in found.values() for at in positions} | set(index)
        repeats = Counter(headers)
        for at, header in enumerate(headers):
            if at not in used and not vocabulary.meaning(header):
                found[header] = [at] * repeats[header]
    for column, positions in found.items():
        if len(positions) > 1:
            raise UserError(
                f"{name} has more than one column for {column}: "
                f"{', '.join(repr(headers[at]) for at in positions[:5])}. Keep just one."
            )
    positions_of = {column: positions[0] for column, positions in found.items()}
    if when not in positions_of:
        positions_of[when] = positions_of.pop("time")
    return positions_of
