"""The correlation graph as a picture."""

import numpy as np
import pandas as pd

from stock_news.graph.correlation import strongest_neighbours
from stock_news.report import plotting as plot
from stock_news.report.results import Results
from stock_news.report.wording import clip, number

_NEIGHBOURS = 3
_SHARED_DAYS = 60
_STEPS = 150
_ROOM_FOR_LABELS = 60


def network(results: Results, shown: np.ndarray) -> plot.Figure:
    """The `shown` stocks, coloured by sector, each joined to its strongest neighbours."""
    edges = _edges(results, shown)
    if edges.empty:
        return plot.figure([], {}, {})
    ends, tickers = pd.factorize(edges[["ticker", "neighbour"]].to_numpy().ravel())
    ends = ends.reshape(-1, 2)
    place = _lay_out(ends, len(tickers))
    path = np.concatenate([place[ends], np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)
    quiet = {"line": {"color": "#d3d7de", "width": 1}, "hoverinfo": "skip", "showlegend": False}
    traces = [plot.line("edges", *path.round(2).T, **quiet)]

    notes = {ticker: [f"{ticker} {clip(results.names.get(ticker), 40)}"] for ticker in tickers}
    for edge in edges.itertuples():
        notes[edge.ticker].append(f"{edge.neighbour}: {number(edge.correlation, '.2f')}")
    sectors = pd.Series(results.panel.sectors, results.panel.tickers)[tickers].to_numpy()
    common = (
        pd.Series(sectors[~np.isin(sectors, ["", "Other"])])
        .value_counts()
        .index[: len(plot.PALETTE) - 1]
    )
    groups = {name: sectors == name for name in common} | {"Other": ~np.isin(sectors, common)}
    few = len(tickers) <= _ROOM_FOR_LABELS
    for colour, (sector, members) in zip(plot.PALETTE, groups.items(), strict=False):
        names = tickers[members].tolist()
        style = {
            "name": plot.plain(clip(sector, 30)),
            "mode": "markers+text" if few else "markers",
            "marker": {"color": colour, "size": 10 if few else 6},
            "text": list(map(plot.plain, names)),
            "textposition": "top center",
            "cliponaxis": False,
            "customdata": names,
            "hovertext": ["<br>".join(map(plot.plain, notes[name])) for name in names],
            "hoverinfo": "text",
        }
        traces.append(plot.line(sector, *place[members].round(2).T, **style))
    hidden = plot.axis(visible=False)
    return plot.figure(
        traces, hidden, hidden, height=480 if few else 620, showlegend=len(common) > 0
    )


def _edges(results: Results, shown: np.ndarray) -> pd.DataFrame:
    panel, edges = results.panel, results.graph_edges
    tickers = panel.tickers[shown]
    if edges is None or edges.empty:
        returns = results.split.outcomes(panel).labels("close_to_close")
        training = returns[results.split.contains("train", panel.days)][:, shown]
        found = strongest_neighbours(training, _NEIGHBOURS, _SHARED_DAYS).tocoo()
        edges = pd.DataFrame(
            {
                "ticker": tickers[found.row],
                "neighbour": tickers[found.col],
                "correlation": found.data,
            }
        )
    edges = edges[edges["ticker"].isin(tickers) & edges["neighbour"].isin(tickers)]
    strongest = edges.sort_values("correlation", key=np.abs, ascending=False)
    return strongest.groupby("ticker", observed=True).head(_NEIGHBOURS)


def _lay_out(ends: np.ndarray, nodes: int) -> np.ndarray:
    """Places at which nodes repel, edges attract, and a pull to the centre keeps islands close."""
    pull = 1 if nodes > _ROOM_FOR_LABELS else 0.08  # slack edges leave room for labels
    linked = np.zeros((nodes, nodes), "float32")
    linked[ends[:, 0], ends[:, 1]] = linked[ends[:, 1], ends[:, 0]] = pull
    place = np.random.default_rng(0).normal(0, np.sqrt(nodes), (nodes, 2)).astype("float32")
    for reach in np.linspace(np.sqrt(nodes) / 2, 0.02, _STEPS).tolist():
        squares = (place**2).sum(axis=1)
        apart = np.maximum(squares + squares[:, None] - 2 * place @ place.T, 0.01)
        push = 1 / apart - linked
        force = place * push.sum(axis=1, keepdims=True) - push @ place - 0.2 * place
        place += (
            force * reach / np.maximum(np.linalg.norm(force, axis=1, keepdims=True) * 2, reach * 8)
        )
    return place.astype(float)
