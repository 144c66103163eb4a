"""Small statistics that treat the day, not the row, as the unit of evidence.

Stocks move together, so one day's rows are far from independent, and neighbouring days are alike
too. Intervals are 95%, and come from resampling blocks of whole days.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stock_news.prices.panel import daily_ranks

DRAWS = 1000
FEWEST_DAYS = 10
"""With fewer days than this there is no interval and no test."""

Statistic = Callable[..., Any]


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan


def mcc(called_up: ArrayLike, went_up: ArrayLike) -> float:
    """Matthews' correlation of two boolean arrays; 0 where either never varies."""
    return float(correlation(*map(np.sum, moments(np.asarray(called_up), np.asarray(went_up)))))


def moments(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """The terms whose sums `correlation` takes."""
    return np.ones(x.shape, bool), x, y, x * x, y * y, x * y


def correlation(*sums: ArrayLike) -> np.ndarray:
    """Pearson's correlation from the sums of `moments`; 0 where either side never varies."""
    n, x, y, xx, yy, xy = np.asarray(sums, float)
    spread_x, spread_y = n * xx - x * x, n * yy - y * y
    varies = (spread_x > 1e-12 * n * xx) & (spread_y > 1e-12 * n * yy)
    return np.where(varies, n * xy - x * y, 0) / np.sqrt(np.where(varies, spread_x * spread_y, 1))


def daily_rank_ic(forecast: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Each row's Spearman correlation of two day-by-stock arrays, over the cells that both have.

    It is 0 on a day with nothing to rank, and NaN on a day with no such cell.
    """
    both = np.isfinite(forecast) & np.isfinite(actual)
    x, y = (daily_ranks(np.where(both, side, np.nan)) for side in (forecast, actual))
    sums = (np.sum(term, axis=1, where=both) for term in moments(x, y))
    return np.where(both.any(axis=1), correlation(*sums), np.nan)


def day_interval(statistic: Statistic, days: ArrayLike, *columns: ArrayLike) -> Estimate:
    """`statistic(*columns)` with its interval, for any statistic of rows labelled by `days`.

    As in `day_interval(mcc, dates, called_up, went_up)`. It calls the statistic a thousand times;
    for a function of sums, `estimate` is far faster.
    """
    day, distinct = pd.factorize(pd.Index(days), sort=True)
    arrays = [np.asarray(column) for column in columns]
    value = float(statistic(*arrays))
    if len(distinct) < FEWEST_DAYS:
        return Estimate(value)
    block, rows = _block_length(len(distinct)), np.arange(len(day))
    picks = (rows.repeat(counts[day].astype(int)) for counts in _resamples(len(distinct), block))
    draws = np.array([statistic(*(array[pick] for array in arrays)) for pick in picks])
    return _interval(value, draws, len(distinct) / block)


def estimate(statistic: Statistic, *daily: ArrayLike, overlap: int = 1) -> Estimate:
    """`statistic` of the totals of `daily`, which are sums for consecutive days, with its interval.

    As in `estimate(np.divide, right_calls, calls)`. The statistic must work element by element.
    `overlap` is the number of days that one day's outcome spans.
    """
    sums = np.array(daily, float)
    days = sums.shape[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*sums.sum(axis=1)))
        block = max(_block_length(days), overlap)
        if sums.any(axis=0).sum() < FEWEST_DAYS or days < 3 * block:
            return Estimate(value)
        return _interval(value, statistic(*(sums @ _resamples(days, block).T)), days / block)


def ratio_interval(days: ArrayLike, numerator: ArrayLike, denominator: ArrayLike) -> Estimate:
    """The ratio of two sums over rows labelled by `days`, with its interval."""
    day = pd.factorize(pd.Index(days), sort=True)[0]
    sides = (np.broadcast_to(side, day.shape) for side in (numerator, denominator))
    return estimate(np.divide, *(np.bincount(day, side) for side in sides))


def daily_mean(values: np.ndarray) -> Estimate:
    """The mean of one value a day, leaving out NaN, with its interval."""
    return estimate(np.divide, np.nan_to_num(values), np.isfinite(values))


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """McNemar's exact two-sided p-value that two models are right equally often on the same rows.

    It treats rows as independent, which stocks on one day are not: see `mean_test`.
    """
    from scipy.special import bdtr

    wins = int(np.greater(first_right, second_right).sum())
    losses = int(np.less(first_right, second_right).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def mean_test(daily: np.ndarray) -> tuple[Estimate, float]:
    """The mean of a daily series, and the two-sided p-value that its true mean is zero.

    The variance is that of the series' slowest cosine waves, so it takes in dependence between
    days; with that many degrees of freedom, Student's t allows for a short series.
    """
    from scipy.special import stdtr, stdtrit

    days = len(daily)
    if days < FEWEST_DAYS:
        return Estimate(float(daily.mean()) if days else np.nan), np.nan
    mean, waves = float(daily.mean()), max(2, int(0.4 * days ** (2 / 3)))
    angles = np.outer(np.arange(1, waves + 1), np.arange(days) + 0.5) * np.pi / days
    error = float(np.sqrt(2 * np.mean((np.cos(angles) @ daily) ** 2))) / days
    margin = error * float(stdtrit(waves, 0.975))
    p_value = 2 * float(stdtr(waves, -abs(mean) / error)) if error else 1.0
    return Estimate(mean, mean - margin, mean + margin), p_value


def _block_length(days: int) -> int:
    return int(np.ceil(np.sqrt(days) / 2))


@lru_cache(maxsize=8)
def _resamples(days: int, block: int) -> np.ndarray:
    """How often each day occurs in each draw of a circular block bootstrap."""
    starts = np.random.default_rng(0).integers(days, size=(DRAWS, -(-days // block), 1))
    picked = ((starts + np.arange(block)) % days).reshape(DRAWS, -1)[:, :days]
    cells = picked + days * np.arange(DRAWS)[:, None]
    return np.bincount(cells.ravel(), minlength=DRAWS * days).reshape(DRAWS, days).astype(float)


def _interval(value: float, draws: np.ndarray, blocks: float) -> Estimate:
    """The middle 95% of `draws`, centred on `value` and widened where the blocks are few."""
    from scipy.special import stdtrit

    draws = draws[np.isfinite(draws)]
    if len(draws) < DRAWS / 2:
        return Estimate(value)
    low, middle, high = np.quantile(draws, [0.025, 0.5, 0.975])
    widening = stdtrit(blocks - 1, 0.975) / 1.96 / np.sqrt(1 - 1 / blocks)
    return Estimate(value, *(float(value + (end - middle) * widening) for end in (low, high)))
