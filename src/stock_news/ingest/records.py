"""JSON, JSON Lines, RSS and Atom: find the records, and lay them out as columns of text."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from defusedxml import ElementTree

from stock_news.errors import UserError
from stock_news.ingest.columns import NESTED, REQUIRED, Vocabulary

MAX_NESTING = 100
Record = dict[str, Any]

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_SPACE = re.compile(r"\s*")
_DATE_KEY = re.compile(r"\d{4}-\d\d-\d\d|\d{10,13}$")
_LABELS = ("ticker", "symbol", "code", "name")


def read_json(name: str, text: str, vocabulary: Vocabulary) -> pa.Table:
    """Read one JSON value or several in a row, whatever envelope the vendor put around them."""
    if _nesting(text) > MAX_NESTING:
        raise UserError(
            f"{name} nests JSON more than {MAX_NESTING} levels deep, which is the limit. "
            "Save it as a flat list of records."
        )
    values = list(_values(text))
    records = list(_find_records(values[0] if len(values) == 1 else values, vocabulary, None))
    if not records and not _has_empty_list(values):
        records = [value for value in values if isinstance(value, dict)]  # to name their keys
        records = records or [row for rows in values if isinstance(rows, list) for row in rows]
    return _to_table([record for record in records if isinstance(record, dict)], vocabulary)


def read_feed(name: str, text: str, vocabulary: Vocabulary) -> pa.Table:
    """Read the items of an RSS or Atom feed. Their source defaults to the feed's title."""
    root = ElementTree.fromstring(text.lstrip())
    if root.tag.rpartition("}")[2] not in ("rss", "feed", "RDF"):
        raise UserError(f"{name} is XML but not an RSS or Atom feed. Save it as CSV or JSON.")
    records = []
    feed_title = root.findtext(".//{*}title")
    for item in root.findall(".//{*}item") + root.findall(".//{*}entry"):
        record: Record = {}
        # In reverse, so that <title> wins over a later <media:title>.
        for child in reversed(item):
            if value := "".join(child.itertext()).strip():
                record[child.tag.rpartition("}")[2]] = value
        records.append({"source": feed_title} | record)
    return _to_table(records, vocabulary)


def as_text(value: Any) -> str | None:
    """One cell as text. A list, such as a story's tickers, is joined with `|`."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        return "|".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return next((as_text(value[key]) for key in _LABELS if key in value), None)
    return str(value).removesuffix(".0")


def _nesting(text: str) -> int:
    """The deepest level of brackets outside strings, found without parsing."""
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    quote = marks == ord('"')
    brackets = marks[~(quote | np.logical_xor.accumulate(quote))]
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _has_empty_list(values: list[Any]) -> bool:
    """Whether this is a vendor's reply with no results, rather than an error message."""
    return any(
        value == [] or (isinstance(value, dict) and [] in value.values()) for value in values
    )


def _find_records(node: Any, vocabulary: Vocabulary, ticker: str | None) -> Iterator[Record]:
    """Walk down to the objects that have the table's columns, noting a ticker on the way."""
    if isinstance(node, list):
        rows = [row for row in node if isinstance(row, dict)]
        if any(
            _is_record(row, vocabulary) and not _transposed(row, vocabulary) for row in rows[:20]
        ):
            yield from ({**row, "": ticker} if ticker else row for row in rows)
        else:
            for child in node:
                yield from _find_records(child, vocabulary, ticker)
    elif isinstance(node, dict):
        ticker = _stated_ticker(node, vocabulary) or ticker
        if rows := _transposed(node, vocabulary):
            yield from _find_records(rows, vocabulary, ticker)
        elif _is_record(node, vocabulary) and not _is_envelope(node, vocabulary):
            yield node
        else:
            for key, child in node.items():
                is_ticker = re.fullmatch(r"[A-Z0-9.^-]{1,12}", key)
                yield from _find_records(child, vocabulary, key if is_ticker else ticker)


def _is_record(node: Record, vocabulary: Vocabulary) -> bool:
    """Whether the object has the required columns, itself or one level down."""
    levels = [node, *(child for child in node.values() if isinstance(child, dict))]
    found = {
        vocabulary.meaning(key)
        for level in levels
        for key, value in level.items()
        if not isinstance(value, list) and (level is node or not isinstance(value, dict))
    }
    return not vocabulary.missing(found)


def _is_envelope(node: Record, vocabulary: Vocabulary) -> bool:
    """Whether the object holds a list of records, though it may have a title and a date itself."""
    firsts = (child[0] for child in node.values() if isinstance(child, list) and child)
    return any(isinstance(first, dict) and _is_record(first, vocabulary) for first in firsts)


def _stated_ticker(node: Record, vocabulary: Vocabulary) -> str | None:
    """The ticker that an envelope gives for all its records, at its top or in its metadata."""
    levels = [node, *(child for key, child in node.items() if key.lower().startswith("meta"))]
    for level in levels:
        for key, value in level.items() if isinstance(level, dict) else ():
            if isinstance(value, str) and key != "name" and vocabulary.meaning(key) == "ticker":
                return value
    return None


def _transposed(node: Record, vocabulary: Vocabulary) -> list[Record]:
    """The rows of a table that is stored by column, by date, or as names beside bare rows."""
    names, rows = node.get("columns") or node.get("column_names"), node.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        index = node.get("index") or [None] * len(rows)
        if any(isinstance(row, dict) for row in rows):
            return []
        return [
            _indexed(label) | dict(zip(map(str, names), row, strict=True))
            for label, row in zip(index, rows, strict=True)
        ]
    if node and all(isinstance(row, dict) and key[:1].isdigit() for key, row in node.items()):
        return [
            _indexed(key) | row for key, row in node.items() if not _is_envelope(row, vocabulary)
        ]
    columns = {
        key: cells if isinstance(cells, dict) else dict(enumerate(cells))
        for key, cells in node.items()
        if isinstance(cells, list | dict)
    }
    if isinstance(node.get("timestamp"), list):  # the other columns may lie deeper
        columns = {key: dict(enumerate(cells)) for key, cells in _lists(node)}
    needed = REQUIRED[vocabulary.table][-1]
    labels = next(
        (cells for key, cells in columns.items() if vocabulary.meaning(key) in needed), {}
    )
    if any(isinstance(cell, dict) or not str(key)[:1].isdigit() for key, cell in labels.items()):
        return []
    return [
        _indexed(label) | {key: cells.get(label) for key, cells in columns.items()}
        for label in labels
    ]


def _lists(node: Record) -> Iterator[tuple[str, list[Any]]]:
    """Every list of plain values at or below `node`, with its key."""
    for key, child in node.items():
        inner = child[0] if isinstance(child, list) and child else child
        if isinstance(inner, dict):
            yield from _lists(inner)
        elif isinstance(child, list):
            yield key, child


def _indexed(label: Any) -> Record:
    """A row's label as its date, if that is what it is."""
    return {"date": label} if _DATE_KEY.match(str(label)) else {}


def _flatten(record: Record, prefix: str = "") -> Record:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flatten(value, prefix + key + NESTED))
        else:
            flat[prefix + key] = value
    return flat


def _to_table(records: list[Record], vocabulary: Vocabulary) -> pa.Table:
    """Columns of text. The key "" holds the envelope's ticker, for records that have none."""
    nested = any(type(value) is dict for record in records for value in record.values())
    rows = [_flatten(record) for record in records] if nested else records
    keys = list(dict.fromkeys(key for row in rows for key in row))
    names = {key: key for key in keys if key}
    if "" in keys and "ticker" not in vocabulary.match(keys):
        names["ticker"] = ""
    columns = {}
    for name, key in names.items():
        if NESTED in name and not vocabulary.meaning(name):
            continue
        cells = [as_text(row.get(key)) for row in rows]
        # An emoji that a vendor cut in half is no valid text.
        columns[name] = pa.array(
            [cell and cell.encode(errors="replace") for cell in cells], pa.large_string()
        )
    return pa.table(columns)
