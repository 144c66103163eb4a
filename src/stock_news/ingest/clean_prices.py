"""Prices on the exchange's days, with splits repaired and doubtful moves marked.

No row depends on a later one: a repair scales what follows it, never what came before.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from stock_news import schemas
from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest import tickers
from stock_news.ingest.moves import (
    LARGE,
    History,
    previous,
    recent_count,
    split_ratios,
    suspect_moves,
)
from stock_news.ingest.parse_prices import in_order
from stock_news.ingest.price_checks import check_calendar, check_daily, note_twins
from stock_news.ingest.quality import Notes

RANGE = ["open", "high", "low"]


def clean_prices(rows: pd.DataFrame, clock: Clock, notes: Notes) -> pd.DataFrame:
    """The stored `prices` or `market`, by ticker and date."""
    if rows.empty:
        return schemas.empty(schemas.Prices)
    rows = in_order(rows, "date")
    days = clock.days(rows["date"].min(), rows["date"].max())
    day, age = days.get_indexer(rows["date"]), _age(rows)
    check_daily(rows, age, notes.table)
    check_calendar(rows, day, age, clock, notes)
    rows = notes.drop("a day on which the exchange was shut", rows, day < 0)
    rows = _positive(rows, notes)
    if rows.empty:
        raise UserError(
            f"No row of {notes.table} has a positive close on a trading day of {clock.exchange}. "
            "Check the dates and clock.exchange."
        )
    age = _age(rows)
    rows = _without_foreign_range(rows, age, notes)
    bars = {name: rows[name].to_numpy() for name in (*RANGE, "close", "volume")}
    pause = np.diff(days.get_indexer(rows["date"]), prepend=0)
    history = History(**bars, factor=_given_factor(rows, age, notes), age=age, pause=pause)
    history, repaired = _repair_splits(rows, history, notes)
    suspect = np.zeros(len(rows), bool)
    for reason, mask in suspect_moves(history).items():
        notes.count(reason, "flagged", rows, mask & ~suspect)
        suspect |= mask
    note_twins(rows, history.move, notes)
    adj_close = rows["adj_close"].where(~repaired).fillna(rows["close"] * history.factor)
    rows = rows.assign(adj_close=adj_close, volume=history.volume, suspect=suspect)
    rows["copied_open"] = _copied_opens(rows, age, notes)
    return rows[list(schemas.empty(schemas.Prices))]


def clean_bars(rows: pd.DataFrame, priced: Collection[str], notes: Notes) -> pd.DataFrame:
    """Intraday bars with positive prices, and tickers spelled as in `priced`."""
    rows = _positive(notes.drop("a negative close", rows, rows["close"] < 0), notes)
    rows = rows.assign(ticker=tickers.respell(rows["ticker"], priced))
    return notes.drop("a repeated row", rows, rows.duplicated(["timestamp", "ticker"]))


def _age(rows: pd.DataFrame) -> np.ndarray:
    """How many earlier rows each row's stock has."""
    names, numbers = rows["ticker"].array, np.arange(len(rows))
    first = np.append(True, names[1:] != names[:-1])[: len(rows)]
    return numbers - np.maximum.accumulate(numbers * first)


def _positive(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """A negative close near the previous one is a bid-ask average; any other is a code."""
    if (negative := rows["close"] < 0).any():
        size = rows["close"].abs()
        far = abs(np.log(size / previous(size.to_numpy(), _age(rows)))) > np.log(2)
        notes.count("a negative price (a bid-ask average)", "repaired", rows, negative & ~far)
        rows = rows.assign(
            **{
                name: rows[name].mask(negative, rows[name].abs())
                for name in rows.filter([*RANGE, "close", "adj_close"])
            }
        )
        rows = notes.drop("a negative close", rows, negative & far)
    wrong = (rows.filter([*RANGE, "adj_close"]) <= 0).assign(volume=rows["volume"] < 0)
    notes.count(
        "a price of zero or less, or a negative volume, left blank",
        "repaired",
        rows,
        wrong.any(axis=1),
    )
    return rows.assign(
        **{name: rows[name].mask(wrong[name]) for name in wrong if wrong[name].any()}
    )


def _copied_opens(rows: pd.DataFrame, age: np.ndarray, notes: Notes) -> np.ndarray:
    """Opens that repeat the previous close, where that happens too often to be chance.

    Some vendors fill the open so. Taken as real, it would move the gap into the tradable part.
    """
    same = abs(rows["open"].to_numpy() / previous(rows["close"].to_numpy(), age) - 1) < 1e-6
    often = recent_count(same, age, 60) >= np.maximum(0.35 * np.minimum(age, 60), 5)
    copied = same & (often | (recent_count(same, age, 6) == 6))
    notes.count("an open copied from the previous close, not used", "flagged", rows, copied)
    return copied


def _without_foreign_range(rows: pd.DataFrame, age: np.ndarray, notes: Notes) -> pd.DataFrame:
    """Blank an open, high and low that are on another scale than the close: raw beside adjusted.

    Once a stock has shown this, it holds for its later rows too. Their scale differs by less,
    and by how much would tell of dividends to come.
    """
    opens, high, low, close = (rows[name].to_numpy() for name in (*RANGE, "close"))
    far = abs(np.log(opens / close)) > 0.1
    reverted = (
        far
        & (abs(np.log(close / previous(close, age))) < 0.05)
        & (np.sign(opens - close) == previous(np.sign(opens - close), age))
    )
    outside = (close / high > 1.002) | (close / low < 0.998) | (np.isnan(high + low) & reverted)
    habit = outside & (recent_count(outside, age, 4) >= np.minimum(age, 4)) & (age >= 2)
    foreign = habit | (recent_count(habit, age, len(rows)) > 0)
    foreign |= (close / high > 1.02) | (close / low < 0.98)
    foreign |= (opens / high > 1.1) | (opens / low < 0.9)
    notes.count(
        "an open, high and low that do not fit the close, left blank", "repaired", rows, foreign
    )
    return (
        rows.assign(**{name: rows[name].mask(foreign) for name in RANGE}) if foreign.any() else rows
    )


def _given_factor(rows: pd.DataFrame, age: np.ndarray, notes: Notes) -> np.ndarray:
    """`adj_close` over `close`, carried over rows that lack it; NaN before a stock's first."""
    factor = rows["adj_close"] / rows["close"]
    if factor.isna().any():
        carried = factor.groupby((age == 0).cumsum()).ffill()
        notes.count(
            "no adjusted close, so the last adjustment is kept",
            "repaired",
            rows,
            factor.isna() & carried.notna(),
        )
        factor = carried
    return factor.to_numpy()


def _repair_splits(
    rows: pd.DataFrame, history: History, notes: Notes
) -> tuple[History, np.ndarray]:
    """The history with what the file shows of splits applied, and the rows that this rescaled."""
    age, unadjusted = history.age, np.isnan(history.factor)
    history = replace(history, factor=np.nan_to_num(history.factor, nan=1))
    stated = rows["split"].to_numpy()
    returns = np.where(unadjusted & (history.pause == 1), 1 + rows["total_return"], np.nan)
    by_return = returns / history.change(history.close)
    splits = split_ratios(history, stated, unadjusted & np.isnan(stated))
    step = np.where(by_return > 0, by_return, splits)
    splits = np.where(by_return > 0, np.where(abs(np.log(step)) > LARGE, step, 1), splits)
    notes.count("a split in unadjusted prices", "repaired", rows, splits != 1)
    # Where `adj_close` begins part-way, it must join the closes before it without a jump.
    begins = ~unadjusted & (previous(unadjusted, age) == 1)
    step[begins] /= history.factor[begins]
    # A file that lists a split and leaves `close` raw leaves the volume raw too.
    raw = replace(history, factor=np.ones(len(rows)))
    if ((stated > 0) & (stated != 1)).any():
        splits = np.where(splits != 1, splits, split_ratios(raw, stated, np.zeros(len(rows), bool)))
    scale, shares = (_running_product(values, age) for values in (step, splits))
    if (scale == 1).all() and (shares == 1).all():
        return history, scale != 1
    return replace(
        history, factor=history.factor * scale, volume=history.volume / shares
    ), scale != 1


def _running_product(values: np.ndarray, age: np.ndarray) -> np.ndarray:
    return (
        values
        if (values == 1).all()
        else pd.Series(values).groupby((age == 0).cumsum()).cumprod().to_numpy()
    )
