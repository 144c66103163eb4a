"""Does the news add anything? The ensemble against its price-only twin, on the test period."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from stock_news.names import SIZE_TARGETS, TARGETS
from stock_news.scoring import measures
from stock_news.scoring.grids import ENSEMBLE, TWIN, Grid, Predictions
from stock_news.scoring.statistics import mean_test

FALSE_YES_RATE = 0.05
"""The most often that useless news may get a "yes" for any target at all."""
YES, NO, NO_NEWS, TOO_FEW, NOT_FORECAST = "yes", "no", "no news given", "too few days", "not run"

FEWEST_DAYS = 20
STOCKS_TO_RANK = 20
_MEASURES: dict[str, Callable[[measures.Rows], measures.Measure]] = {
    "rank_ic": measures.rank_ic,
    "rank_corr": measures.rank_corr,
    "r2": measures.r_squared,
}
_NUMBERS = ["with_news", "prices_only", "gain", "low", "high", "p_value", "days"]


def judge_news(predictions: Predictions, has_news: bool) -> pd.DataFrame:
    """For each target: the `answer`, and the `gain` in `metric` that it rests on."""
    records: list[dict[str, Any]] = [{"target": target} for target in TARGETS]
    for record, target in zip(records, TARGETS, strict=True):
        if {ENSEMBLE, TWIN} <= set(predictions.models(target)):
            ours, twins = (predictions.grid(model, target) for model in (ENSEMBLE, TWIN))
            record |= compare_twins(ours, twins, target)
    table = pd.DataFrame(records, columns=["target", "metric", *_NUMBERS])
    return answer(table.astype({"metric": "str"} | dict.fromkeys(_NUMBERS, float)), has_news)


def compare_twins(with_news: Grid, prices_only: Grid, target: str) -> dict[str, Any]:
    """The gain on the rows that both forecast, tested as one number a day.

    Returns are judged by ranks. A score of errors would say yes whenever one fit happened to be
    better shrunk than the other, and would hang on a few wild days.
    """
    mask = with_news.scored & prices_only.scored
    # Where the twin stood in, as on a day without a feed, the news was not put to the test.
    mask &= (mask & (with_news.forecast != prices_only.forecast)).any(axis=1, keepdims=True)
    stocks = mask.sum(axis=1)
    days = np.count_nonzero(stocks)
    if days < FEWEST_DAYS:
        return {"days": days}
    metric = "rank_ic" if np.median(stocks[stocks > 0]) >= STOCKS_TO_RANK else "rank_corr"
    metric = "r2" if target in SIZE_TARGETS else metric
    measure = _MEASURES[metric]
    ours, twins = (measure(measures.Rows(grid, mask)).by_day() for grid in (with_news, prices_only))
    gain, p_value = mean_test(ours - twins)
    numbers = ours.mean(), twins.mean(), *gain, p_value, days
    return {"metric": metric} | dict(zip(_NUMBERS, numbers, strict=True))


def answer(table: pd.DataFrame, has_news: bool) -> pd.DataFrame:
    """Add `p_adjusted`, by Holm's correction for asking several times, and the `answer`."""
    ranked = table["p_value"].dropna().sort_values()
    adjusted = (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(table.index)
    answers = {
        NO_NEWS: np.full(len(table), not has_news),
        NOT_FORECAST: table["days"].isna(),
        TOO_FEW: table["days"] < FEWEST_DAYS,
        YES: (adjusted < FALSE_YES_RATE) & (table["gain"] > 0),
    }
    table = table.assign(p_adjusted=adjusted)
    table.insert(1, "answer", np.select(list(answers.values()), list(answers), NO))
    return table
