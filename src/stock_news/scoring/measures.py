"""Each score as a function of sums for each day, so that resampling days costs next to nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import bottleneck as bn
import numpy as np

from stock_news.scoring.grids import Grid
from stock_news.scoring.statistics import (
    Estimate,
    Statistic,
    correlation,
    daily_rank_ic,
    estimate,
    moments,
)

INTERVAL_LEVEL = 0.8
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Measure:
    """`statistic` of the totals of `daily`, beside what a naive forecast scores on those rows."""

    statistic: Statistic
    daily: list[np.ndarray]
    baseline: float
    rows: int

    def estimate(self) -> Estimate:
        return estimate(self.statistic, *self.daily)

    def by_day(self) -> np.ndarray:
        """The score as one number a day, whose mean is the score: its jackknife pseudo-values."""
        sums = np.array(self.daily, float)
        total, days = sums.sum(axis=1, keepdims=True), sums.shape[1]
        with np.errstate(divide="ignore", invalid="ignore"):
            whole = self.statistic(*total)
            pull = np.nan_to_num(whole - self.statistic(*(total - sums))) * (days - 1)
        return whole + pull - pull.mean()


class Rows:
    """The cells of a grid under `mask`, as flat arrays in order of date and ticker."""

    def __init__(self, grid: Grid, mask: np.ndarray) -> None:
        self.grid, self.mask = grid, mask
        self.count = mask.sum(axis=1)
        self.forecast, self.actual = grid.forecast[mask].astype(float), grid.actual[mask]

    def __len__(self) -> int:
        return len(self.actual)

    @cached_property
    def prob_up(self) -> np.ndarray:
        return self.grid.prob_up[self.mask].astype(float)

    @cached_property
    def has_probability(self) -> bool:
        return bool(np.isfinite(self.prob_up).all())

    @cached_property
    def up(self) -> np.ndarray:
        return self.actual > 0

    @cached_property
    def right(self) -> np.ndarray:
        return (self.forecast > 0) == self.up

    @cached_property
    def confidence(self) -> np.ndarray:
        return np.abs(self.prob_up - 0.5 if self.has_probability else self.forecast)

    @cached_property
    def score_rank(self) -> np.ndarray:
        """Each row's place from 0 to 1, by probability if the model states one."""
        return _place(self.prob_up if self.has_probability else self.forecast)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """The total of `values` on each day."""
        sums, has_rows = np.zeros(len(self.count)), self.count > 0
        starts = self.count.cumsum() - self.count
        sums[has_rows] = np.add.reduceat(values, starts[has_rows], dtype=float)
        return sums

    def mean(self, values: np.ndarray, baseline: float) -> Measure:
        return Measure(np.divide, [self.sum(values), self.count], baseline, len(self))


def direction_measures(rows: Rows) -> Iterator[tuple[str, Measure]]:
    """The scores of calling up or down. Their baselines know how often these rows went up."""
    share, ups = rows.up.mean(), rows.sum(rows.up)
    yield "accuracy", rows.mean(rows.right, max(share, 1 - share))
    yield "mcc", _correlation(rows, rows.forecast > 0, rows.up)
    places = [rows.sum(rows.score_rank * side) for side in (rows.up, ~rows.up)]
    yield "auc", Measure(_auc, [*places, ups, rows.count - ups], 0.5, len(rows))
    if np.ptp(rows.confidence):
        yield "accuracy_top_tenth", accuracy_of_surest(rows, 0.1)
    if rows.has_probability:
        yield "brier", rows.mean((rows.prob_up - rows.up) ** 2, share * (1 - share))
        bins, misses = calibration_bins(rows), rows.prob_up - rows.up
        daily = [rows.count, *(rows.sum(misses * (bins == n)) for n in range(CALIBRATION_BINS))]
        yield "calibration_error", Measure(_calibration_error, daily, 0, len(rows))


def return_measures(rows: Rows) -> Iterator[tuple[str, Measure]]:
    """The scores of a forecast return."""
    yield "rank_ic", rank_ic(rows)
    yield "rank_corr", rank_corr(rows)
    errors, moves = rows.sum((rows.forecast - rows.actual) ** 2), rows.sum(rows.actual**2)
    no_change = np.sqrt(moves.sum() / len(rows))
    yield "rmse", Measure(_root_ratio, [errors, rows.count], no_change, len(rows))
    yield "rmse_over_no_change", Measure(_root_ratio, [errors, moves], 1, len(rows))


def interval_measures(rows: Rows) -> Iterator[tuple[str, Measure]]:
    low, high = rows.grid.low[rows.mask], rows.grid.high[rows.mask]
    if np.isfinite(low).all():
        inside = (low <= rows.actual) & (rows.actual <= high)
        yield "interval_coverage", rows.mean(inside, INTERVAL_LEVEL)


def accuracy_of_surest(rows: Rows, share: float) -> Measure:
    """Accuracy on the `share` of rows called with most confidence; among equals, the earliest."""
    wanted = max(int(len(rows) * share), 1)
    least = np.partition(rows.confidence, -wanted)[-wanted]
    sure = rows.confidence > least
    sure[np.flatnonzero(rows.confidence == least)[: wanted - sure.sum()]] = True
    rose = rows.up[sure].mean()
    daily = [rows.sum(rows.right & sure), rows.sum(sure)]
    return Measure(np.divide, daily, max(rose, 1 - rose), wanted)


def calibration_bins(rows: Rows) -> np.ndarray:
    """Bins of equal count. Nearly all probabilities would share two bins of equal width."""
    return (rows.score_rank * CALIBRATION_BINS).astype("int8")


def rank_ic(rows: Rows) -> Measure:
    daily = daily_rank_ic(np.where(rows.mask, rows.grid.forecast, np.nan), rows.grid.actual)
    return Measure(np.divide, [np.nan_to_num(daily), rows.count > 0], 0, len(rows))


def rank_corr(rows: Rows) -> Measure:
    """Spearman's correlation over all rows at once, so it rewards timing as well as picking."""
    return _correlation(rows, _place(rows.forecast) - 0.5, _place(rows.actual) - 0.5)


def r_squared(rows: Rows, naive: Grid | None = None) -> Measure:
    """The share of variance explained, beside that of `naive`, or of the mean where it has none."""
    centred = rows.actual - rows.actual.mean()
    daily = [rows.count, *map(rows.sum, (centred, centred**2, (rows.actual - rows.forecast) ** 2))]
    baseline = 0.0
    if naive is not None and centred.any():
        misses = rows.actual - naive.forecast[rows.mask]
        baseline = 1 - np.sum(np.where(np.isnan(misses), centred, misses) ** 2) / daily[2].sum()
    return Measure(_r_squared, daily, baseline, len(rows))


def _place(values: np.ndarray) -> np.ndarray:
    return (bn.rankdata(values) - 0.5) / len(values)


def _correlation(rows: Rows, x: np.ndarray, y: np.ndarray) -> Measure:
    return Measure(correlation, [rows.sum(term) for term in moments(x, y)], 0, len(rows))


def _auc(risers: np.ndarray, fallers: np.ndarray, ups: np.ndarray, downs: np.ndarray) -> np.ndarray:
    return 0.5 + risers / ups - fallers / downs


def _calibration_error(count: np.ndarray, *misses: np.ndarray) -> np.ndarray:
    return np.abs(misses).sum(axis=0) / count


def _root_ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.sqrt(top / bottom)


def _r_squared(n: np.ndarray, y: np.ndarray, yy: np.ndarray, errors: np.ndarray) -> np.ndarray:
    return 1 - errors / (yy - y * y / n)
