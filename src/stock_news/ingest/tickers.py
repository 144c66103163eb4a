"""Tickers: from a column, a header or a file's name, and one spelling for each across tables."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from stock_news.ingest.files import stem
from stock_news.ingest.reader import Batch

_US_PREFIX = r"^\$|^(?i:NYSE|NASDAQ|AMEX|NYSEARCA|NYSEAMERICAN|ARCA|BATS|US)\s*:\s*"
_US_SUFFIX = r"\.(US|N|O|OQ)$| (US|UN|UW|UQ)( EQUITY)?$"
_FOREIGN_SUFFIX = r"\.(L|T|HK|DE|PA|AS|MI|MC|SW|ST|TO|AX|NS|BO|SS|SZ|KS|TW|SA|UK|JP)$"
# The words and dates that exports put around a ticker in a file's name.
_NOISE = (
    r"(?<![A-Za-z0-9])([Hh]istor(y|ical)(Data|Quotes|Prices)?|[Dd]a(ta|ily)|[Aa]djusted|[Ss]tocks?|[Pp]rices?"
    r"|[Qq]uotes|[Nn]ews|[Bb]ars|raw|ohlcv?|OHLCV?|table|us_d|1d|\d+ ?min|part\b.*|\(\d+\)"
    r"|(19|20)\d\d([-_]?\d\d){0,2}(?!\.[A-Z])|\d{13})(?![A-Za-z0-9])"
)


def key(ticker: str) -> str:
    """What all spellings of a ticker share: `BRK.B`, `brk-b` and `NYSE:BRK/B` give `BRK-B`."""
    bare = re.sub(_US_PREFIX, "", unicodedata.normalize("NFKC", ticker)).upper()
    # A spreadsheet turns 0700 into 700.
    return re.sub(r"[-./_ ]+", "-", re.sub(_US_SUFFIX, "", bare)).strip("-").lstrip("0")


def convert(values: pd.Series, function: Callable[[str], str | None]) -> pd.Series:
    """Apply `function` once to each distinct text."""
    codes, distinct = pd.factorize(values)
    results = [function(value) for value in distinct]
    if results == list(distinct):
        return values
    return pd.Series(
        pd.array(results, dtype="str").take(codes, allow_fill=True), index=values.index
    )


def read_tickers(batch: Batch, fallback: Callable[[str], str | None]) -> pd.Series:
    """Each row's ticker. In a file that gives none, `fallback` names one from the file's path."""
    if "ticker" in batch:
        return convert(batch.text("ticker").to_pandas(), _tidy)
    names = [origin.ticker or fallback(origin.name) for origin in batch.origins]
    return pd.Series(
        pd.array([name and _tidy(name) for name in names], dtype="str").take(batch.origin)
    )


def from_path(path: str) -> str | None:
    """The ticker in `prices/AAPL_2020.csv`, `prices/AAPL/2020.csv` or `prices/ticker=AAPL/0.pq`."""
    folders, name = path.split("/")[1:-1], stem(path)
    if "/" not in path:
        return None
    if partition := re.search(r"/(?i:ticker|symbol)=([^/]+)/", path):
        return partition[1]
    bare = re.sub(_NOISE, "", name).strip("_-. ")
    if not bare and folders and not folders[-1].islower():
        return folders[-1]
    return (bare or name).upper()


def respell(tickers: pd.Series, spellings: Iterable[str]) -> pd.Series:
    """Spell each ticker as its first match among `spellings` does, and any other in capitals."""
    spellings = list(spellings)
    known = {key(spelling): spelling for spelling in reversed(spellings)}
    bare = pd.Series(
        [key(re.sub(_FOREIGN_SUFFIX, "", s.upper())) for s in spellings], spellings, "str"
    )
    # `VOD` is `VOD.L`, unless the prices also hold a `VOD` or a `VOD.DE`.
    known = {short: str(full) for full, short in bare.drop_duplicates(keep=False).items()} | known
    return convert(tickers, lambda ticker: known.get(key(ticker), ticker.upper()))


def split_tags(tags: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """For cells such as `AAPL, MSFT`: the row number and the ticker of each tag, or of no tag."""
    codes, distinct = pd.factorize(tags)
    lists = [_tags(cell) or [None] for cell in distinct] + [[None]]
    sizes = np.array([len(found) for found in lists])
    rows = np.repeat(np.arange(len(tags)), sizes[codes])
    within = np.arange(len(rows)) - np.searchsorted(rows, rows)
    flat = pd.array([tag for found in lists for tag in found], dtype="str")
    return rows, pd.Series(flat.take((np.cumsum(sizes) - sizes)[codes[rows]] + within))


def _tags(cell: str) -> list[str | None]:
    # A space parts two tickers, but not in `BRK B`, `AAPL US Equity` or `NYSE: IBM`.
    parts = re.split(r"[,;|]|(?<![:,;|\s])\s+(?![AB]\b|[A-Z]{2} Equity|Equity|US\b)", cell)
    return list(dict.fromkeys(filter(None, (_tidy(part.strip(" []{}'\"")) for part in parts))))


def _tidy(ticker: str) -> str | None:
    """Drop a cashtag's `$`, Stooq's `.US`, and the `.0` of a code that was stored as a number."""
    return re.sub(r"^\$|(?i:\.US)$|(?<=\d)\.0$", "", unicodedata.normalize("NFKC", ticker)) or None
