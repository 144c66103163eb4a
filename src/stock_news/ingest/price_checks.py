"""Judgements on a whole price table. They stop the run or add a note, and never change a row."""

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest.moves import previous
from stock_news.ingest.quality import Notes, listed

TWIN_DAYS = 15


def check_daily(rows: pd.DataFrame, age: np.ndarray, table: str) -> None:
    """Refuse weekly, monthly or quarterly prices."""
    steps = np.diff(rows["date"].to_numpy("datetime64[D]")).astype(int)[age[1:] > 0]
    if len(steps) >= 2 and (steps > 4).mean() > 0.75:
        usual = np.median(steps)
        kind = "weekly" if usual < 10 else "monthly" if usual < 40 else "quarterly or rarer"
        raise UserError(
            f"The {table} table is {kind}: a ticker's rows are usually {usual:.0f} days apart. "
            "Export one row for each trading day."
        )


def check_calendar(
    rows: pd.DataFrame, day: np.ndarray, age: np.ndarray, clock: Clock, notes: Notes
) -> None:
    """Refuse prices of another exchange, which would get the wrong cutoffs.

    Those trade on this one's holidays and also miss its trading days, or trade at weekends.
    `day` numbers each row's trading day, and is -1 on other days.
    """
    close = rows["close"].to_numpy()
    traded = (day < 0) & (close != previous(close, age)) & (rows["volume"].to_numpy() != 0)
    if not traded.any():
        return
    stock = (age == 0).cumsum() - 1
    size, shut = np.bincount(stock), np.bincount(stock, traded)
    weekend = np.bincount(stock[traded], rows["date"][traded].dt.day_of_week >= 5, len(size))
    span = pd.Series(day[day >= 0]).groupby(stock[day >= 0]).agg(["min", "max", "size"])
    missed = (
        (span["max"] - span["min"] + 1 - span["size"])
        .reindex(range(len(size)), fill_value=0)
        .to_numpy()
    )
    misfit = (shut >= np.maximum(2, 0.008 * size)) & (missed >= np.maximum(2, 0.008 * size))
    misfit |= weekend >= np.maximum(3, 0.1 * size)
    if not misfit.any():
        return
    example = rows[traded & misfit[stock]].iloc[0]
    names = listed(rows["ticker"][(age == 0) & misfit[stock]])
    if size[misfit].sum() >= len(rows) / 2:
        raise UserError(
            f"The {notes.table} of {names} do not fit the {clock.exchange} calendar: "
            f"{example['ticker']} trades on {example['date']:%Y-%m-%d}, when it was shut. "
            "Set clock.exchange to theirs, such as XNYS, XLON or XTKS, or check the dates."
        )
    detail = (
        f"{names} trade on other days than {clock.exchange}. Give each exchange its own folder."
    )
    notes.add("stocks of another exchange", "suspected", size[misfit].sum(), detail)


def note_twins(rows: pd.DataFrame, move: np.ndarray, notes: Notes) -> None:
    """Name tickers that hold one series: the same return, to six places, on day after day."""
    steps = np.nan_to_num(move * 1e6).round().astype("int64")
    dates = rows["date"].to_numpy("datetime64[D]").view("int64")
    moving = np.flatnonzero((steps != 0) & (np.roll(steps, 1) != 0))
    codes = pd.factorize(((steps << 42) + (np.roll(steps, 1) << 17) + dates)[moving])[0]
    first = np.zeros(len(codes), int)
    first[codes[::-1]] = moving[::-1]
    copy = first[codes] != moving
    original, twin = (rows["ticker"].array.take(at) for at in (first[codes][copy], moving[copy]))
    days = pd.Series(original + " and " + twin).value_counts()
    days = days[days >= TWIN_DAYS]
    notes.add("one series under two tickers", "flagged", days.sum(), listed(days.index))
