"""Tipirisetty's LSTM: past windows of closes to the next one, with one network for all stocks."""

from functools import partial

import numpy as np
import pandas as pd

from stock_news.models.interface import DailyModel
from stock_news.models.rows import (
    draw_for_network,
    from_standardised,
    period_labels,
    row_predictions,
    scored_rows,
)
from stock_news.parameters.papers import LstmParameters
from stock_news.prices.features import clip, next_window, price_windows, window_unit
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State


def fit(panel: Panel, split: Split, series: State, settings: LstmParameters, seed: int) -> State:
    """A row is used only if the whole of its next window lies within its own period."""
    size = settings.input_size
    labels = [period_labels(panel, split, period) for period in ("train", "validation")]
    complete = [_whole_window(np.isfinite(returns), size) for returns in labels]
    drawn = draw_for_network(complete[0], complete[1], settings.max_rows, seed, "stock-days")
    from stock_news.models.networks import Lstm
    from stock_news.models.training import train

    day, stock = np.unravel_index(np.concatenate(drawn), panel.rows.shape)
    windows = price_windows(series, day, stock, settings.steps, size)
    following = next_window(np.fmax(*labels), day, stock, size)
    weights = train(
        partial(Lstm, size, settings.size),
        lambda rows: (windows[rows],),
        clip(following / window_unit(series, day, stock, size)),
        (np.arange(len(drawn[0])), np.arange(len(drawn[0]), len(day))),
        settings,
        seed,
    )
    return State(weights=weights, input_size=size, size=settings.size, steps=settings.steps)


def forecast_window(state: State, series: State, day: np.ndarray, stock: np.ndarray) -> np.ndarray:
    """For each row, the returns expected from the previous close to each close of the window."""
    from stock_news.models.networks import Lstm
    from stock_news.models.training import infer

    size = state["input_size"]
    outputs = infer(
        partial(Lstm, size, state["size"]),
        state["weights"],
        lambda rows: (price_windows(series, day[rows], stock[rows], state["steps"], size),),
        np.arange(len(day)),
    )
    return outputs * window_unit(series, day, stock, size)


def predict(state: State, panel: Panel, split: Split, series: State) -> pd.DataFrame:
    day, stock = scored_rows(panel, split)
    unit = window_unit(series, day, stock)[:, 0]
    columns = from_standardised(forecast_window(state, series, day, stock)[:, 0] / unit, unit)
    return row_predictions(panel, split, day, stock, **columns)


def _whole_window(known: np.ndarray, size: int) -> np.ndarray:
    whole = known.copy()
    for ahead in range(1, size):
        whole[:-ahead] &= known[ahead:]
        whole[-ahead:] = False
    return whole


LSTM = DailyModel(
    "lstm",
    fit,
    predict,
    learns_from=("price_series", "params:lstm", "params:seed"),
    predicts_from=("price_series",),
)
