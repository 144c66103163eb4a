"""The rows that the papers' models learn from, and the table of what they forecast."""

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.models.interface import as_predictions
from stock_news.prices.panel import Panel
from stock_news.split import Period, Split

TARGET = "close_to_close"
LEAST_ROWS = 50
_LEAST_VALIDATION_ROWS, _MOST_VALIDATION_ROWS = 10, 20_000


def period_labels(panel: Panel, split: Split, period: Period) -> np.ndarray:
    """The returns that may be learned in `period`, and NaN everywhere else."""
    inside = panel.rows & split.contains(period, panel.days)[:, None]
    return np.where(inside, split.outcomes(panel).labels(TARGET), np.nan)


def draw(usable: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The positions that are `usable`, in order, or a random `most` of them."""
    positions = np.flatnonzero(usable)
    if len(positions) <= most:
        return positions
    return positions[np.sort(np.random.default_rng(seed).choice(len(positions), most, False))]


def draw_for_network(
    training: np.ndarray, validation: np.ndarray, most: int, seed: int, what: str
) -> tuple[np.ndarray, np.ndarray]:
    """The positions to train on and to stop on, or a `Skip` that speaks of `what` they are."""
    if training.sum() < LEAST_ROWS or validation.sum() < _LEAST_VALIDATION_ROWS:
        raise Skip(
            f"it needs {LEAST_ROWS} {what} for training and {_LEAST_VALIDATION_ROWS} for "
            f"validation, and has {training.sum()} and {validation.sum()}."
        )
    return draw(training, most, seed), draw(validation, _MOST_VALIDATION_ROWS, seed)


def scored_rows(panel: Panel, split: Split) -> tuple[np.ndarray, ...]:
    """The day and the stock of each row that gets a prediction."""
    return np.nonzero(panel.rows & split.scored(panel.days)[:, None])


def row_predictions(
    panel: Panel, split: Split, day: np.ndarray, stock: np.ndarray, **columns: np.ndarray
) -> pd.DataFrame:
    """Predictions from a `forecast` and a `prob_up` for each row."""
    arrays = {name: np.full(panel.rows.shape, np.nan, "float32") for name in columns}
    for name, values in columns.items():
        arrays[name][day, stock] = values
    return as_predictions(panel, split, TARGET, **arrays)


def from_standardised(forecast: np.ndarray, unit: np.ndarray) -> dict[str, np.ndarray]:
    """The columns for a return forecast in standard deviations, if its error is normal."""
    from scipy.special import ndtr

    return {"forecast": forecast * unit, "prob_up": ndtr(forecast)}
