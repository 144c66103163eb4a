"""What every daily model is: a fit that returns a state, and a prediction from that state."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State


@dataclass(frozen=True)
class DailyModel:
    """A model, with the catalog names of what it needs.

    `fit(panel, split, *learns_from)` returns a `State`, or raises `Skip` with the reason.
    `predict(state, panel, split, *predicts_from)` returns `date`, `ticker`, `target`, `forecast`
    and `prob_up` for the validation and test periods, and may add `low` and `high`.
    """

    name: str
    fit: Callable[..., State]
    predict: Callable[..., pd.DataFrame]
    learns_from: tuple[str, ...] = ()
    predicts_from: tuple[str, ...] = ()
    stage: str = "model_training"
    quick: bool = False
    """Whether the `quick` job runs it."""


def as_predictions(panel: Panel, split: Split, target: str, **arrays: np.ndarray) -> pd.DataFrame:
    """Day-by-stock arrays, `forecast` among them, as predictions for the rows that are scored."""
    mask = panel.rows & split.scored(panel.days)[:, None] & np.isfinite(arrays["forecast"])
    table = panel.table(mask, **arrays)
    table.insert(2, "target", pd.Categorical.from_codes(np.zeros(len(table), "int8"), [target]))
    return table
