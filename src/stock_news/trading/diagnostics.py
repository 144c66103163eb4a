"""Where a signal's return comes from: which stocks, for how long, and around which news."""

from collections.abc import Mapping

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.scoring.statistics import daily_mean, daily_rank_ic, estimate
from stock_news.trading.portfolios import quantile_of
from stock_news.trading.venue import OPEN, Venue

Signals = Mapping[str, np.ndarray]

_ESTIMATE = ["value", "low", "high"]
_LATER_DAYS = (1, 2, 3, 5, 10)
_BEFORE, _AFTER = 5, 10


def quantile_returns(signals: Signals, venue: Venue, quantiles: int) -> pd.DataFrame:
    """Each quantile's mean daily return from entry to the next close, less that of all ranked."""
    records = []
    for model, signal in signals.items():
        quantile = quantile_of(signal, quantiles)
        returns = np.where(quantile > 0, venue.first_return(), np.nan)
        returns -= bn.nanmean(returns, axis=1)[:, None]
        for number in range(1, quantiles + 1):
            daily = bn.nanmean(np.where(quantile == number, returns, np.nan), axis=1)
            records.append((model, number, *daily_mean(daily)))
    return pd.DataFrame(records, columns=["model", "quantile", *_ESTIMATE]).dropna(subset="value")


def ic_decay(signals: Signals, venue: Venue) -> pd.DataFrame:
    """The rank IC against the return of one day, `days_later`. Day 0 runs from open to close."""
    records = []
    for later in (0, *_LATER_DAYS) if venue.entry == OPEN else _LATER_DAYS:
        returns = venue.return_on_day(later) if later else venue.first_return()
        for model, signal in signals.items():
            records.append((model, later, *daily_mean(daily_rank_ic(signal, returns))))
    return pd.DataFrame(records, columns=["model", "days_later", *_ESTIMATE]).dropna(subset="value")


def event_study(
    returns: np.ndarray, gaps: np.ndarray, span: slice, events: Mapping[str, np.ndarray]
) -> pd.DataFrame:
    """The mean cumulative return around each group of `events`, which are masks over `span`.

    Day 0 is the first whose forecast could use the news, and -0.5 is its open. The sum is zero at
    the close before day 0. A day without a price adds nothing, so no event drops out.
    """
    known = np.nan_to_num(returns[: span.stop])
    level = np.pad(known, ((_BEFORE + 1, _AFTER), (0, 0))).cumsum(axis=0)

    def at(day: int) -> np.ndarray:
        return level[span.start + _BEFORE + 1 + day : span.stop + _BEFORE + 1 + day]

    records = []
    opening = [-0.5] if np.isfinite(gaps[span]).any() else []
    for day in sorted([*range(-_BEFORE - 1, _AFTER + 1), *opening]):
        change = np.nan_to_num(gaps[span]) if day == -0.5 else at(int(day)) - at(-1)
        for group, mask in events.items():
            daily = change.sum(axis=1, where=mask), mask.sum(axis=1)
            found = estimate(np.divide, *daily, overlap=int(abs(day + 1)))
            records.append((group, float(day), *found, mask.sum()))
    return pd.DataFrame(records, columns=["group", "day", *_ESTIMATE, "n"]).dropna(subset="value")
