"""Tipirisetty's base model: for each stock, an RBF support vector regression on recent closes."""

from typing import Any

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.models.interface import DailyModel
from stock_news.models.rows import (
    LEAST_ROWS,
    draw,
    from_standardised,
    period_labels,
    row_predictions,
    scored_rows,
)
from stock_news.parallel import parallel_map
from stock_news.parameters.papers import SvrParameters
from stock_news.prices.features import clip, price_windows, window_unit
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

Machine = dict[str, Any]


def fit(panel: Panel, split: Split, series: State, settings: SvrParameters, seed: int) -> State:
    """A machine for each stock from its latest training days, and a pooled one for newcomers."""
    returns = period_labels(panel, split, "train")
    known = np.isfinite(returns)
    if known.sum() < LEAST_ROWS:
        raise Skip(f"it needs {LEAST_ROWS} stock-days for training, and has {known.sum()}.")

    def examples(day: np.ndarray, stock: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels = clip(returns[day, stock] / window_unit(series, day, stock)[:, 0])
        return _windows(series, day, stock, settings.window), labels

    stocks = np.flatnonzero(known.sum(axis=0) >= LEAST_ROWS)
    items = [examples(*np.unravel_index(draw(known, settings.max_rows, seed), known.shape))]
    for stock in stocks:
        day = np.flatnonzero(known[:, stock])[-settings.max_rows :]
        items.append(examples(day, np.full(len(day), stock)))
    pooled, *own = parallel_map(fit_machine, items, settings, label="Fitting SVRs", threads=True)
    machines = dict(zip(panel.tickers[stocks], own, strict=True))
    return State(window=settings.window, pooled=pooled, machines=machines)


def predict(state: State, panel: Panel, split: Split, series: State) -> pd.DataFrame:
    day, stock = scored_rows(panel, split)
    groups = pd.Series(day).groupby(stock).indices
    items = [
        (
            state["machines"].get(panel.tickers[column], state["pooled"]),
            _windows(series, day[rows], stock[rows], state["window"]),
        )
        for column, rows in groups.items()
    ]
    outputs = parallel_map(apply_machine, items, label="Applying SVRs", threads=True)
    forecast = np.empty(len(day))
    for rows, output in zip(groups.values(), outputs, strict=True):
        forecast[rows] = output
    columns = from_standardised(forecast, window_unit(series, day, stock)[:, 0])
    return row_predictions(panel, split, day, stock, **columns)


def fit_machine(examples: tuple[np.ndarray, np.ndarray], settings: SvrParameters) -> Machine:
    """An SVR of standardised labels on inputs, as plain arrays."""
    from sklearn.svm import SVR

    inputs, labels = examples
    gamma = 1 / (float(inputs.var(axis=0).sum()) or 1)
    model = SVR(C=settings.penalty, epsilon=settings.epsilon, gamma=gamma).fit(inputs, labels)
    return {
        "vectors": inputs[model.support_],
        "weights": model.dual_coef_[0],
        "intercept": float(model.intercept_[0]),
        "gamma": gamma,
    }


def apply_machine(item: tuple[Machine, np.ndarray]) -> np.ndarray:
    """The machine's output for each row of inputs, which no other row can change by a bit."""
    from scipy.spatial.distance import cdist

    machine, inputs = item
    kernel = np.exp(-machine["gamma"] * cdist(inputs, machine["vectors"], "sqeuclidean"))
    return (kernel * machine["weights"]).sum(axis=1) + machine["intercept"]


def _windows(series: State, day: np.ndarray, stock: np.ndarray, window: int) -> np.ndarray:
    return price_windows(series, day, stock, 1, window)[:, 0]


SVR = DailyModel(
    "svr",
    fit,
    predict,
    learns_from=("price_series", "params:svr", "params:seed"),
    predicts_from=("price_series",),
)
