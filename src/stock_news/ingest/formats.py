"""One file's bytes to columns under the file's own headers. The format is told from the content."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from stock_news.errors import UserError
from stock_news.ingest import records
from stock_news.ingest.columns import NESTED, Vocabulary
from stock_news.ingest.files import InputFile, check_expansion, open_zip
from stock_news.ingest.headers import STACKED, find_header

DELIMITERS = ",;\t|"
HEADER_SEARCH = 50  # lines of titles and export details that may stand above the header
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Sheet:
    """One table of a file."""

    name: str
    cells: pa.Table
    delimiter: str = ""


def read_sheets(file: InputFile, vocabulary: Vocabulary, encoding: str) -> Iterator[Sheet]:
    """The tables in a plain file: one, or for a workbook each sheet that has the right columns."""
    if file.data.startswith(b"PAR1"):
        yield Sheet(file.name, _read_parquet(file))
        return
    if file.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from _read_workbook(file, vocabulary)
        return
    text = file.data.decode(encoding).removeprefix("\ufeff")
    start = text[:1000].lstrip().lower()
    if start.startswith(("<!doctype html", "<html")):
        raise UserError(f"{file.name} is a web page, not a table. Download the data again.")
    if start.startswith(("<?xml", "<rss", "<feed", "<rdf")):
        yield Sheet(file.name, records.read_feed(file.name, text, vocabulary))
    elif re.match(r'\{|\[\s*[\[\]{"]', start) or (start and ".json" in file.name.lower()):
        yield Sheet(file.name, records.read_json(file.name, text, vocabulary))
    elif start:
        yield _read_delimited(file.name, text, vocabulary)


def _read_parquet(file: InputFile) -> pa.Table:
    metadata = pq.read_metadata(pa.BufferReader(file.data))
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    check_expansion(
        file, max(sum(group.total_byte_size for group in groups), 8 * metadata.num_rows)
    )
    # Parquet stores a repeated text once, so its size shows only once the repeats are counted.
    packed = {
        chunk.path_in_schema
        for group in groups
        for chunk in map(group.column, range(group.num_columns))
        if chunk.physical_type == "BYTE_ARRAY" and chunk.total_compressed_size < 2**22
    }
    schema = metadata.schema.to_arrow_schema()
    packed &= {item.name for item in schema if "string" in str(item.type)}
    table = pq.ParquetFile(pa.BufferReader(file.data), read_dictionary=packed).read()
    sizes = (
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
        for name in packed
        for chunk in table[name].chunks
    )
    check_expansion(file, sum(sizes), leeway=10)
    for name in packed:
        text = table[name].cast(pa.dictionary(pa.int32(), pa.large_string()))
        table = table.set_column(table.column_names.index(name), name, text.cast(pa.large_string()))
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
        table = table.rename_columns([name.replace(".", NESTED) for name in table.column_names])
    # pandas writes a two-level header as "('Close', 'AAPL')".
    pair = re.compile(r"^\('(.*)', '(.*)'\)$")
    names = [pair.sub(rf"\1{STACKED}\2", name).strip(STACKED) for name in table.column_names]
    return table.rename_columns(names).replace_schema_metadata()


def _read_workbook(file: InputFile, vocabulary: Vocabulary) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if file.data.startswith(b"PK"):
        open_zip(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in workbook.sheet_names
        }
    except CalamineError as error:
        raise ValueError(error) from error
    grids, headers = {}, {}
    for title, sheet in sheets.items():
        if rows := [[_cell_text(cell) for cell in row] for row in sheet.to_python()]:
            grids[title], headers[title] = rows, find_header(rows[:HEADER_SEARCH], vocabulary)
    titles = [title for title in grids if headers[title].is_complete]
    for title in titles or sorted(grids, key=lambda title: headers[title].score)[-1:]:
        name = f"{file.name}/{title}" if len(titles) > 1 else file.name
        header = headers[title]
        yield Sheet(name, _from_rows(name, header.names, grids[title][header.end :]))


def _cell_text(cell: object) -> str:
    return str(cell).upper() if isinstance(cell, bool) else records.as_text(cell) or ""


def _read_delimited(name: str, text: str, vocabulary: Vocabulary) -> Sheet:
    """The delimiter is the one that splits some line into the most known headers."""
    csv.field_size_limit(2**31 - 1)
    head = [line[0] for line in itertools.islice(_LINE.finditer(text), HEADER_SEARCH)]
    trials = []
    for delimiter in sorted(DELIMITERS, key=head[0].count, reverse=True):
        rows = (
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            for line in head
        )
        trials.append((find_header(rows, vocabulary), delimiter))
        if trials[-1][0].is_complete:
            break
    header, delimiter = max(trials, key=lambda trial: trial[0].score)
    body = text[sum(map(len, head[: header.end])) :]
    well_quoted = _is_well_quoted(body, delimiter)
    if well_quoted:
        with suppress(pa.ArrowInvalid):  # rows of unequal length, which need the slower way
            return Sheet(name, _read_regular(body, header.names, delimiter), delimiter)
    reader = csv.reader(
        io.StringIO(body, newline=""),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=not well_quoted,
        # Spark escapes a quote with a backslash, and tab-separated files often quote nothing.
        escapechar="\\" if not well_quoted and '\\"' in body else None,
        quoting=csv.QUOTE_NONE if not well_quoted and delimiter == "\t" else csv.QUOTE_MINIMAL,
    )
    try:
        lines = [line for line in reader if line]
    except csv.Error as error:
        raise UserError(
            f"{name} has a stray or unclosed quote at or before line {header.end + reader.line_num}"
            '. Put quotes around such a value, and write each quote inside it as "".'
        ) from error
    usual = min(map(len, lines[-20:-1]), default=0)
    if lines and 1 < len(lines[-1]) < usual and text[-1] not in "\r\n":
        raise UserError(f"{name} breaks off in its last row. Copy or download it again.")
    return Sheet(name, _from_rows(name, header.names, lines), delimiter)


def _is_well_quoted(body: str, delimiter: str) -> bool:
    """Whether every quoted value closes properly. If not, later rows would vanish into a cell."""
    if '"' not in body:
        return True
    end = rf"{delimiter}\r\n"
    value = rf'(?:"(?:[^"]|"")*" *| *(?:[^" {end}][^{end}]*)?)'
    data = pa.array([body], pa.large_string())
    return pc.match_substring_regex(data, rf"^{value}(?:[{end}]{value})*$")[0].as_py()


def _read_regular(body: str, names: list[str], delimiter: str) -> pa.Table:
    data, numbers = body.encode(), [str(number) for number in range(len(names))]
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            column_names=numbers, block_size=2**24, use_threads=len(data) > 2**24
        ),
        arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(numbers, pa.large_string()), check_utf8=False
        ),
    )
    return table.rename_columns(names)


def _from_rows(name: str, names: list[str], rows: Iterable[Sequence[str]]) -> pa.Table:
    """Short rows are filled with blanks. A long one has its values under the wrong headers."""
    width, filled = len(names), []
    for row in rows:
        if row and (row[0].startswith("# ") or [*row] == ["```"]):  # a comment, or a fence
            continue
        if any(cell.strip() for cell in row[width:]):
            raise UserError(
                f"{name} has a row with {len(row)} fields under {width} headers: "
                f"{', '.join(row)[:80]!r}. Put quotes around values that hold the delimiter."
            )
        filled.append([*row[:width], *[""] * (width - len(row))])
    columns = list(zip(*filled, strict=True)) or [()] * width
    return pa.table([pa.array(column, pa.large_string()) for column in columns], names=names)
