"""The test period's scores in finer grain, for the report's charts."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from stock_news.names import RETURN_TARGETS
from stock_news.parallel import thread_map
from stock_news.scoring import measures
from stock_news.scoring.grids import ENSEMBLE, TWIN, Predictions
from stock_news.scoring.measures import Rows
from stock_news.scoring.metrics import subsets
from stock_news.scoring.statistics import daily_rank_ic, estimate

_SHARES = (1, 0.8, 0.6, 0.4, 0.3, 0.2, 0.1, 0.05)
_FEWEST_ROWS = 20


def confidence_curves(predictions: Predictions, news: np.ndarray) -> pd.DataFrame:
    """The points of two curves for each model that states a probability.

    On `calibration`, `x` is a bin's mean probability and `value` the share of it that rose.
    On `confidence`, `value` is the accuracy on the surest share `x` of the rows.
    """

    def trace(case: tuple[str, str]) -> list[tuple[Any, ...]]:
        grid = predictions.grid(*case)
        scored = grid.scored & np.isfinite(grid.prob_up)
        return [
            (*case, name, *point)
            for name, mask in subsets(scored, news[predictions.span("test")])
            for point in _points(Rows(grid, mask))
        ]

    cases = [(model, target) for target in RETURN_TARGETS for model in predictions.models(target)]
    records = list(chain.from_iterable(thread_map(trace, cases, label="Tracing curves")))
    columns = ["model", "target", "rows", "curve", "x", "value", "low", "high", "n"]
    table = pd.DataFrame(records, columns=columns)
    return table[table["n"] >= _FEWEST_ROWS]


def ic_by_day(predictions: Predictions, days: pd.DatetimeIndex) -> pd.DataFrame:
    """The `rank_ic` of the ensemble and its twin on each test `date`."""
    tables = []
    for target in RETURN_TARGETS:
        for model in (name for name in predictions.models(target) if name in (ENSEMBLE, TWIN)):
            grid = predictions.grid(model, target)
            columns = {"date": days[predictions.span("test")], "model": model, "target": target}
            daily = daily_rank_ic(grid.forecast, grid.actual)
            tables.append(pd.DataFrame(columns | {"rank_ic": daily}))
    if not tables:
        return pd.DataFrame(columns=["date", "model", "target", "rank_ic"])
    return pd.concat(tables).dropna()


def _points(rows: Rows) -> Iterator[tuple[Any, ...]]:
    bins = measures.calibration_bins(rows)
    for number in np.flatnonzero(np.bincount(bins)):
        inside = bins == number
        rose = estimate(np.divide, rows.sum(rows.up & inside), rows.sum(inside))
        yield "calibration", rows.prob_up[inside].mean(), *rose, inside.sum()
    for share in _SHARES if np.ptp(rows.confidence) else ():
        measure = measures.accuracy_of_surest(rows, share)
        yield "confidence", share, *measure.estimate(), measure.rows
