"""What a stock's sector and its graph neighbours did."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from stock_news.graph.correlation import strongest_neighbours
from stock_news.models.ensemble.price_features import Features
from stock_news.models.ensemble.schedule import served
from stock_news.prices.history import History
from stock_news.prices.panel import Panel, lag, rolling_mean

_NEIGHBOURS = 10
_DAYS = 250
_LEAST_DAYS = 60


def fit_graph(history: History, date: pd.Timestamp) -> dict[str, Any]:
    """Each stock's strongest neighbours over the year before `date`."""
    stop = history.panel.days.searchsorted(date)
    days = slice(max(stop - _DAYS, 0), stop)
    returns = np.clip(history.excess[days] / history.volatility[days], -4, 4)
    traded = np.isfinite(returns).any(axis=0)
    edges = strongest_neighbours(returns[:, traded], _NEIGHBOURS, _LEAST_DAYS).tocoo()
    return {
        "date": f"{date:%Y-%m-%d}",
        "tickers": history.panel.tickers[traded].tolist(),
        "edges": np.array(edges.coords, "int32"),
        "correlations": edges.data.astype("float32"),
    }


class Peers:
    """Means over a stock's peers, never counting the stock itself."""

    def __init__(self, panel: Panel, graphs: list[dict[str, Any]]) -> None:
        from scipy import sparse

        self._rows = panel.rows
        stocks = len(panel.tickers)
        self._sector, names = pd.factorize(np.array(panel.sectors, object))
        self._has_sector = names[self._sector] != ""
        self._members = sparse.csr_array((np.ones(stocks), (np.arange(stocks), self._sector)))
        self._graphs = []
        for graph, days in served(graphs, panel.days):
            ends = panel.tickers.get_indexer(graph["tickers"])[graph["edges"]]
            here = (ends >= 0).all(axis=0)
            strength = graph["correlations"][here].astype(float)
            weights = (strength * np.abs(strength), tuple(ends[:, here]))
            self._graphs.append((days, sparse.csr_array(weights, shape=(stocks, stocks))))

    def kinds(self) -> dict[str, Callable[[np.ndarray], np.ndarray]]:
        return {"sector": self.sector, "neighbours": self.neighbours}

    def sector(self, values: np.ndarray) -> np.ndarray:
        known, filled = self._known(values)
        total, count = ((part @ self._members)[:, self._sector] - part for part in (filled, known))
        return total / np.where(self._has_sector & (count > 0), count, np.nan)

    def neighbours(self, values: np.ndarray) -> np.ndarray:
        known, filled = self._known(values)
        means = np.full(values.shape, np.nan)
        for days, weights in self._graphs:
            mass = known[days] @ abs(weights).T
            means[days] = filled[days] @ weights.T / np.where(mass > 0, mass, np.nan)
        return means

    def _known(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        known = self._rows & np.isfinite(values)
        return known.astype(float), np.where(known, values, 0.0)


def peer_features(history: History, peers: Peers) -> Features:
    scale = lag(history.volatility)
    moves = {
        f"excess_{days}": lag(rolling_mean(history.excess, days)) * np.sqrt(days)
        for days in (1, 5, 20)
    }
    closing = lag(history.close_in_range - history.market_part(history.close_in_range))
    for kind, mean in peers.kinds().items():
        for name, own in moves.items():
            theirs = mean(own)
            yield f"{kind}_{name}", theirs / scale
            yield f"{name}_over_{kind}", (own - theirs) / scale
        yield f"{kind}_gap", mean(lag(history.gap)) / scale
        yield f"{kind}_close_in_range", mean(closing) / scale
        yield f"{kind}_volume", mean(lag(history.volume))
