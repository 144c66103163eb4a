"""Brings one stored file up to date, asking for as little as it can and dropping nothing."""

import logging
from collections.abc import Callable

import numpy as np
import pandas as pd

from stock_news.datasets.vendors.folder import File
from stock_news.datasets.vendors.web import Gone, VendorError

logger = logging.getLogger(__name__)

PRICES = ["open", "high", "low", "close", "adj_close"]
_OVERLAP_DAYS = 5
# Between the rounding in Yahoo's adjusted closes (1e-6) and the smallest dividends (1e-4).
_TOLERANCE = 2e-5
# Two vendors' daily returns for one stock differ by far less on a typical day; two stocks', more.
_ANOTHER_STOCK = 0.002
_WINDOW = pd.Timedelta(days=90)


def update_prices(
    file: File,
    ticker: str,
    history: Callable[[pd.Timestamp], pd.DataFrame],
    start: pd.Timestamp,
    last_day: pd.Timestamp,
) -> None:
    """Store daily prices up to `last_day`. `history(first)` gives them by date from `first` on.

    The last stored days are fetched again. If they have changed, as after a split or a dividend,
    so is the whole history.
    """

    def finished(first: pd.Timestamp) -> pd.DataFrame:
        rows = history(first).dropna(subset=["close", "adj_close"])
        rows = rows[~rows.index.duplicated(keep="last")].sort_index()
        if rows.empty or rows.index[0] > last_day:
            if stored is None:
                raise VendorError("there are no prices; check the ticker and download.start")
            raise Gone("there are no new prices; the stored ones stay")
        return rows.loc[:last_day, [*PRICES, "volume"]].astype(float)

    stored, note = file.read()
    if stored is None:
        rows = finished(start)
    elif note["ticker"] != ticker:
        raise VendorError(f"{file.path} holds {note['ticker']}; ask for that, or move the file")
    else:
        old, since = stored.set_index("date").drop(columns="ticker"), pd.Timestamp(note["start"])
        fresh = finished(start if start < since else old.index[-_OVERLAP_DAYS:][0])
        if start >= since and not _agree(old, fresh):
            logger.info("The history of %s was restated, so all of it is fetched again", ticker)
            fresh = finished(since)
        rows, start = _splice(old, fresh), min(start, since)
    rows = rows.rename_axis("date").reset_index().astype({"date": "datetime64[us]"})
    rows.insert(1, "ticker", ticker)
    file.write(rows, ticker=ticker, start=f"{start:%Y-%m-%d}")


def _agree(old: pd.DataFrame, fresh: pd.DataFrame) -> bool:
    shared, closes = old.index.intersection(fresh.index), ["close", "adj_close"]
    before, after = old.loc[shared, closes], fresh.loc[shared, closes]
    return len(shared) > 0 and np.allclose(before, after, rtol=_TOLERANCE, atol=0)


def _splice(old: pd.DataFrame, fresh: pd.DataFrame) -> pd.DataFrame:
    """The fresh days, and the stored days that they lack, rescaled to leave no false return."""
    lacking = old.drop(fresh.index, errors="ignore")
    if not _agree(old, fresh):
        ratio = (fresh / old)[["close", "adj_close"]].dropna()
        if ratio.empty or ratio["adj_close"].pct_change().abs().median() > _ANOTHER_STOCK:
            raise VendorError(
                "its prices no longer match the stored ones, which stay; if the ticker has passed "
                "to another company, move its file out of the folder"
            )
        ratio = ratio.reindex(old.index).bfill().ffill().loc[lacking.index]
        scale = dict.fromkeys(PRICES, ratio["close"])
        scale |= {"adj_close": ratio["adj_close"], "volume": 1 / ratio["close"]}
        lacking = lacking * pd.DataFrame(scale)
    return pd.concat([lacking, fresh]).sort_index()


def update_span(
    file: File,
    between: Callable[[pd.Timestamp, pd.Timestamp], pd.DataFrame],
    key: str,
    start: pd.Timestamp,
    end: pd.Timestamp,
) -> None:
    """Store the rows from `start` to `end`, saving after each window so that a rerun resumes."""
    stored, note = file.read()
    reached = start
    if note and pd.Timestamp(note["start"]) <= start:
        # A vendor may index a row some time after its stamp, so the last day is asked for again.
        start = pd.Timestamp(note["start"])
        reached = max(start, pd.Timestamp(note["end"]) - pd.Timedelta(days=1))
    while reached < end:
        until = min(reached + _WINDOW, end)
        stored = add_new(stored, between(reached, until), key)
        file.write(stored, start=start.isoformat(), end=until.isoformat())
        if until < end:
            logger.info("%s: %d rows up to %s", file.path.name, len(stored), until.date())
        reached = until


def add_new(stored: pd.DataFrame | None, fresh: pd.DataFrame, key: str) -> pd.DataFrame:
    """Add the rows with a new `key`. A story stays as first seen, since edits know the future."""
    return pd.concat([stored, fresh], ignore_index=True).drop_duplicates(key, ignore_index=True)
