"""Peng's correlation graph: spreads the DNN's forecasts to the stocks without news that day."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.graph.correlation import strongest_neighbours
from stock_news.models.interface import DailyModel, as_predictions
from stock_news.models.rows import TARGET
from stock_news.parameters.papers import GraphParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_QUANTILES = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95)


def fit(panel: Panel, split: Split, dnn: State, settings: GraphParameters) -> State:
    """The edges among the stocks with enough training days, as the parts of a sparse matrix."""
    if "skipped" in dnn:
        raise Skip("it spreads the forecasts of dnn, which was skipped.")
    values = panel.close if settings.basis == "levels" else split.outcomes(panel).labels(TARGET)
    values = values[split.contains("train", panel.days)]
    nodes = np.isfinite(values).sum(axis=0) >= settings.min_overlap
    edges = strongest_neighbours(
        values[:, nodes], settings.neighbours, settings.min_overlap, settings.min_correlation
    )
    if not edges.nnz:
        raise Skip(
            f"no two stocks share {settings.min_overlap} training days with a correlation above "
            f"{settings.min_correlation:g}."
        )
    return State(
        tickers=panel.tickers[nodes].tolist(),
        edges=[edges.data, edges.indices, edges.indptr],
        steps=settings.steps,
        usual_move=dnn["usual_move"],
    )


def predict(state: State, panel: Panel, split: Split, dnn: pd.DataFrame) -> pd.DataFrame:
    """Rows for the stocks that have no forecast from `dnn` and that some signal reaches."""
    tickers = pd.Index(state["tickers"])
    day, node = (
        panel.days.get_indexer(dnn["date"]),
        tickers.get_indexer(dnn["ticker"].astype("str")),
    )
    known = np.full((len(tickers), len(panel.days)), np.nan)
    known[node[node >= 0], day[node >= 0]] = 2 * dnn["prob_up"].to_numpy(float)[node >= 0] - 1
    scored = split.scored(panel.days)
    spread = propagate(_matrix(state), known[:, scored], state["steps"])
    spread[np.isfinite(known[:, scored]) | (spread == 0)] = np.nan
    signal, column = np.full(panel.rows.shape, np.nan), panel.tickers.get_indexer(tickers)
    signal[np.ix_(scored, column[column >= 0])] = spread[column >= 0].T
    return as_predictions(
        panel, split, TARGET, forecast=signal * state["usual_move"], prob_up=(1 + signal) / 2
    )


def propagate(edges: "csr_array", known: np.ndarray, steps: int) -> np.ndarray:
    """Stock-by-day signals after `steps` rounds, from `known` ones (NaN for the rest).

    In a round, each stock without a signal of its own takes its neighbours' mean, weighted by
    correlation. Unlike repeated multiplication by the raw matrix, that stays between -1 and 1.
    """
    total = abs(edges).sum(axis=1).clip(min=1e-12)[:, None]
    signal = np.nan_to_num(known)
    for _ in range(steps):
        signal = np.where(np.isfinite(known), known, edges @ signal / total)
    return signal


def list_edges(state: State) -> pd.DataFrame:
    """Each `ticker` with each `neighbour` and their `correlation`; none if there is no graph."""
    if "skipped" in state:
        state = State(tickers=[], edges=[np.empty(0), np.empty(0, int), np.zeros(1, int)])
    edges, tickers = _matrix(state).tocoo(), pd.Index(state["tickers"], dtype="str")
    return pd.DataFrame(
        {"ticker": tickers[edges.row], "neighbour": tickers[edges.col], "correlation": edges.data}
    )


def strength(predictions: pd.DataFrame) -> np.ndarray:
    """How sure each prediction is, from 0 to 1."""
    return np.abs(2 * predictions["prob_up"].to_numpy() - 1)


def accuracy_by_coverage(panel: Panel, split: Split, graph: pd.DataFrame) -> pd.DataFrame:
    """The graph's accuracy on the rows whose `strength` reaches a threshold.

    `coverage` is their share of all the period's stock-days. Thresholds are quantiles of the
    validation period's signals.
    """
    columns = ["split", "threshold", "coverage", "accuracy", "always_up", "rows"]
    if graph.empty:
        return pd.DataFrame(columns=columns, dtype=float).astype({"split": "str", "rows": int})
    outcomes = split.outcomes(panel)[TARGET]
    actual, signal = outcomes[panel.locate(graph)], strength(graph)
    up, right = actual > 0, (actual > 0) == (graph["forecast"].to_numpy() > 0)
    early = signal[split.contains("validation", graph["date"])]
    thresholds = [0, *(np.quantile(early, _QUANTILES) if len(early) else [])]
    lines = []
    for period in ("validation", "test"):
        possible = (np.isfinite(outcomes) & panel.rows)[split.contains(period, panel.days)].sum()
        inside = split.contains(period, graph["date"]) & np.isfinite(actual)
        for threshold in np.unique(thresholds):
            if count := (kept := inside & (signal >= threshold)).sum():
                scores = count / possible, right[kept].mean(), up[kept].mean()
                lines.append((period, threshold, *scores, count))
    return pd.DataFrame(lines, columns=columns)


def _matrix(state: State) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array(tuple(state["edges"]), shape=(len(state["tickers"]),) * 2)


GRAPH = DailyModel(
    "graph",
    fit,
    predict,
    learns_from=("dnn_model", "params:graph"),
    predicts_from=("dnn_predictions",),
    stage="correlation_graph",
)
