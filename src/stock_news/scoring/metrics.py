"""Every model's scores beside their baselines, and the models against each other."""

from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import Any

import numpy as np
import pandas as pd

from stock_news.names import RETURN_TARGETS, SIZE_TARGETS, TARGETS
from stock_news.parallel import thread_map
from stock_news.scoring import measures
from stock_news.scoring.grids import Grid, Predictions
from stock_news.scoring.measures import Measure, Rows
from stock_news.scoring.statistics import mcnemar, mean_test
from stock_news.split import Period

DeadZone = tuple[float, float] | None

ALL_ROWS, NEWS_DAYS = "all", "news_days"

_PERIODS: tuple[Period, ...] = ("test", "validation")
_NAIVE_SIZE = "trailing_mean"
_CAN_BE_NEGATIVE = ("mcc", "rank_ic", "rank_corr", "r2")
_SHARES = ("accuracy", "accuracy_top_tenth", "auc", "interval_coverage")


def score_models(predictions: Predictions, news: np.ndarray, dead_zone: DeadZone) -> pd.DataFrame:
    """One row for each model, target, split, set of rows and metric that applies."""

    def score(case: tuple[str, str, Period]) -> list[tuple[Any, ...]]:
        _, target, period = case
        has_naive = _NAIVE_SIZE in predictions.models(target)
        naive = predictions.grid(_NAIVE_SIZE, target, period) if has_naive else None
        grid = predictions.grid(*case)
        return [
            (*case, rows, metric, *measure.estimate(), measure.baseline, measure.rows)
            for rows, mask in subsets(grid.scored, news[predictions.span(period)])
            for metric, measure in _measure(Rows(grid, mask), target, naive, dead_zone)
        ]

    cases = [
        (model, target, period)
        for period, target in product(_PERIODS, TARGETS)
        for model in predictions.models(target)
    ]
    records = list(chain.from_iterable(thread_map(score, cases, label="Scoring")))
    keys = ["model", "target", "split", "rows", "metric"]
    table = pd.DataFrame(records, columns=[*keys, "value", "low", "high", "baseline", "n"])
    table["low"] = table["low"].mask(
        (table["low"] < 0) & ~table["metric"].isin(_CAN_BE_NEGATIVE), 0
    )
    table["high"] = table["high"].mask((table["high"] > 1) & table["metric"].isin(_SHARES), 1)
    return table[np.isfinite(table["value"].astype(float))]


def compare_models(predictions: Predictions, news: np.ndarray, dead_zone: DeadZone) -> pd.DataFrame:
    """The accuracy of each pair of models on the test rows that both forecast.

    `mcnemar_p` treats rows as independent; `clustered_p` tests the same wins and losses by day.
    """
    records = []
    for target in RETURN_TARGETS:
        calls = {}
        for model in predictions.models(target):
            grid = predictions.grid(model, target)
            calls[model] = grid.right, grid.scored & decisive(grid, target, dead_zone)
        for (first, (a, has_a)), (second, (b, has_b)) in combinations(calls.items(), 2):
            for rows, mask in subsets(has_a & has_b, news[predictions.span("test")]):
                lead = (a & mask).sum(axis=1) - (b & mask).sum(axis=1)
                tests = mcnemar(a[mask], b[mask]), mean_test(lead[mask.any(axis=1)])[1]
                scores = a[mask].mean(), b[mask].mean()
                records.append((target, rows, first, second, *scores, *tests, mask.sum()))
    columns = ["target", "rows", "model", "other", "accuracy", "other_accuracy"]
    return pd.DataFrame(records, columns=[*columns, "mcnemar_p", "clustered_p", "n"])


def subsets(scored: np.ndarray, news: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """The `scored` cells, then those with news, unless there is none."""
    for name, mask in ((ALL_ROWS, scored), (NEWS_DAYS, scored & news)):
        if mask.any():
            yield name, mask


def decisive(grid: Grid, target: str, dead_zone: DeadZone) -> np.ndarray:
    """The cells that count towards direction scores."""
    if dead_zone is None or target != "close_to_close":
        return np.ones(grid.actual.shape, bool)
    return (grid.actual <= dead_zone[0]) | (grid.actual > dead_zone[1])


def _measure(
    rows: Rows, target: str, naive: Grid | None, dead_zone: DeadZone
) -> Iterator[tuple[str, Measure]]:
    if target in SIZE_TARGETS:
        yield "r2", measures.r_squared(rows, naive)
    else:
        called = Rows(rows.grid, rows.mask & decisive(rows.grid, target, dead_zone))
        if len(called):
            yield from measures.direction_measures(called)
        yield from measures.return_measures(rows)
    yield from measures.interval_measures(rows)
