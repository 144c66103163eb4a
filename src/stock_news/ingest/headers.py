"""Finds the header among a sheet's first rows, and turns wide layouts into one record a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import pyarrow as pa

from stock_news.ingest.columns import Vocabulary, fold

STACKED = "\x1f"  # joins two header rows, such as a field and a ticker, into one header
PRICE_TABLES = ("prices", "market", "bars")

_TICKER = re.compile(r"[A-Z0-9^][A-Z0-9.=&/^-]{0,14}(?: [A-Z]{2} Equity)?")
_TICKER_ROW = ("ticker", "tickers", "symbol", "symbols")
_UNITS = ("USD", "EUR", "GBP", "GBX", "JPY", "CHF", "CAD", "HKD")
UNNAMED_INDEX = ("", "index", "indexlevel0", "unnamed0")  # as `fold` spells them
_NUMBERED_HEADLINE = re.compile(r"(top|headline|title|news)\d+")


@dataclass(frozen=True)
class Header:
    """A sheet's column names. Its data start at row `end`."""

    names: list[str]
    end: int
    score: tuple[int, int, int]  # minus the required columns missing, known headers, all headers

    @property
    def is_complete(self) -> bool:
        return self.score[0] == 0


def find_header(rows: Iterable[Sequence[str]], vocabulary: Vocabulary) -> Header:
    """The first row with all the required columns, or else the one with the most known headers."""
    seen: list[list[str]] = []
    best, rest = Header([], 0, (-9, 0, 0)), iter(rows)
    for row in rest:
        names = [cell.strip() for cell in row]
        seen.append(names)
        known = [name for name in map(vocabulary.meaning, names) if name]
        if names and fold(names[0]) in _TICKER_ROW and len(set(names)) < len(names) / 2 + 1:
            known = known[:1]  # the tickers C and V are not a close and a volume
        score = (-len(vocabulary.missing(known)), len(known), len(names))
        if score[:2] > best.score[:2] and any(names):
            best = Header(names, len(seen), score)
        if best.is_complete:
            seen.append([cell.strip() for cell in next(rest, [])])
            break
    if vocabulary.table in PRICE_TABLES and best.end:
        return _with_ticker_row(best, seen, vocabulary) or best
    return best


def _with_ticker_row(
    header: Header, rows: list[list[str]], vocabulary: Vocabulary
) -> Header | None:
    """Join a row of fields with a row of tickers just above or below it."""
    fields, at = header.names, header.end - 1
    if len(fields) < 2 or any(vocabulary.meaning(name) in ("date", "time") for name in fields[1:]):
        return None
    for other in (at + 1, at - 1):
        tickers = rows[other] if 0 <= other < len(rows) else []
        if len(tickers) != len(fields) or not tickers[1]:
            continue
        top, bottom = _unmerged(fields), _unmerged(tickers)
        repeats = len(set(top[1:])) < len(top) - 1 or (
            all(tickers[1:]) and len(set(tickers[1:])) == 1
        )
        unlabelled = not tickers[0] and repeats and all(map(_TICKER.fullmatch, bottom[1:]))
        if fold(tickers[0]) in _TICKER_ROW or (unlabelled and tickers[1] not in _UNITS):
            end = max(at, other) + 1
            end += end < len(rows) and not any(rows[end][1:])  # the row that only says "Date"
            names = [
                f"{top[n]}{STACKED}{bottom[n]}" if fields[n] or tickers[n] else ""
                for n in range(1, len(fields))
            ]
            return Header(["date", *names], end, (0, *header.score[1:]))
    return None


def _unmerged(row: list[str]) -> list[str]:
    """A merged cell in a workbook names only its first column; this names the others too."""
    return list(accumulate(row, lambda left, cell: cell or left, initial=""))[1:]


def narrow(table: pa.Table, vocabulary: Vocabulary) -> Iterator[tuple[pa.Table, str | None]]:
    """Split a table with a column for each ticker or each headline into plain tables.

    Each comes with its ticker, if the headers gave one.
    """
    names = table.column_names
    if vocabulary.table == "news":
        numbered = [name for name in names if _NUMBERED_HEADLINE.fullmatch(fold(name))]
        parts = (
            {}
            if "title" in vocabulary.match(names)
            else {name: ("title", name) for name in numbered}
        )
    else:
        parts = _fields_and_tickers(names, vocabulary) if vocabulary.table in PRICE_TABLES else {}
    if not parts:
        yield table, None
        return
    shared = [(position, name) for position, name in enumerate(names) if name not in parts]
    groups: dict[str, list[tuple[int, str]]] = {}
    for position, name in enumerate(names):
        if name in parts:
            groups.setdefault(parts[name][1], list(shared)).append((position, parts[name][0]))
    for key, columns in groups.items():
        positions, renamed = zip(*columns, strict=True)
        part = table.select(positions).rename_columns(renamed)
        yield part, None if vocabulary.table == "news" else key


def _fields_and_tickers(names: list[str], vocabulary: Vocabulary) -> dict[str, tuple[str, str]]:
    """Read headers such as `Close` over `AAPL`, `AAPL.Close`, or just `AAPL` for its close."""
    if pairs := {name: name.partition(STACKED)[::2] for name in names if STACKED in name}:
        first, second = (
            len({vocabulary.meaning(part) for part in level if len(part) > 3} - {None})
            for level in zip(*pairs.values(), strict=True)
        )
        parts = {name: (a, b) if first >= second else (b, a) for name, (a, b) in pairs.items()}
        known = {ticker for field, ticker in parts.values() if vocabulary.meaning(field)}
        return {name: part for name, part in parts.items() if part[1] in known}
    found = vocabulary.match(names)
    dates = [p for column in ("date", "timestamp", "time") for p in found.get(column, [])]
    dates = dates or [at for at, name in enumerate(names) if fold(name) in UNNAMED_INDEX]
    if not dates:
        return {}
    others = [name for position, name in enumerate(names) if position not in dates]
    fields = {vocabulary.meaning(name) for name in others if len(name) > 3 or name == "PRC"}
    if (
        "ticker" in fields
        or {"close", "adj_close"} & fields
        or {"open", "high", "close"} <= set(found)
    ):
        return {}
    if all(map(_TICKER.fullmatch, others)) and len(fields - {None}) < 2:
        return {name: ("close", name) for name in others}
    parts = {}
    for name in others:
        for cut in re.finditer(r"[._ ]", name):
            left, right = name[: cut.start()], name[cut.end() :]
            for field, ticker in ((left, right), (right, left)):
                if len(field) > 2 and vocabulary.meaning(field) and _TICKER.fullmatch(ticker):
                    parts[name] = (field, ticker)
    return {} if {"close", "adj_close"} & set(found) else parts
