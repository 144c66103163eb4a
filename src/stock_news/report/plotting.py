"""Plotly figures as plain dictionaries. Its classes would spend seconds on validation."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stock_news.report.wording import label

Figure = dict[str, Any]
Trace = dict[str, Any]

BLUE, ORANGE, GREEN, RED, GREY, INK = (
    "#1f5fbf",
    "#d9822b",
    "#1a7f4b",
    "#c23b32",
    "#8a919c",
    "#39414d",
)
PALETTE = [
    BLUE,
    ORANGE,
    GREEN,
    RED,
    "#7a52b3",
    "#1597a5",
    "#c4569c",
    "#8c6d31",
    "#93a81b",
    INK,
    GREY,
]
_COLOURS = {
    "ensemble": BLUE,
    "ensemble_price_only": ORANGE,
    "dnn": PALETTE[4],
    "lstm": PALETTE[5],
    "graph": PALETTE[6],
    "svr": PALETTE[7],
    "market": INK,
    "good news": GREEN,
    "bad news": RED,
}


def plain(text: str) -> str:
    """Text that Plotly, which reads tags and links in labels, shows as it is."""
    return escape(text, quote=False)


def values(numbers: ArrayLike, decimals: int = 5) -> list[Any]:
    """Numbers or dates for JSON, with None where one is unknown."""
    array = np.asarray(numbers)
    if array.dtype.kind == "M":
        return np.datetime_as_string(array, "D").tolist()
    array = array.astype(float)
    return np.where(np.isfinite(array), array.round(decimals).astype(object), None).tolist()  # type: ignore[call-overload]


def colour(name: str) -> str:
    return _COLOURS.get(name, GREY)


def line(name: str, x: ArrayLike, y: ArrayLike, /, **more: Any) -> Trace:
    style = {
        "name": plain(label(name)),
        "mode": "lines",
        "line": {"color": colour(name), "width": 2},
    }
    return {"type": "scatter", "x": values(x), "y": values(y)} | style | more


def points(name: str, rows: pd.DataFrame, x: str) -> Trace:
    """The `value` of `rows` against their column `x`, with whiskers from `low` to `high`."""
    return line(name, rows[x], rows["value"], mode="lines+markers", error_y=whiskers(rows))


def bars(name: str, rows: pd.DataFrame, x: str) -> Trace:
    trace = {"type": "bar", "name": plain(label(name)), "marker": {"color": colour(name)}}
    spread = whiskers(rows) | {"color": INK}
    return trace | {"x": values(rows[x]), "y": values(rows["value"]), "error_y": spread}


def band(name: str, rows: pd.DataFrame, x: str) -> Trace:
    """The area from `low` to `high`."""
    rows = rows.dropna(subset="low")
    outline = np.r_[rows[x], rows[x][::-1]], np.r_[rows["low"], rows["high"][::-1]]
    style = {"fill": "toself", "fillcolor": colour(name) + "22", "hoverinfo": "skip"}
    return line(name, *outline, mode="none", showlegend=False, **style)


def whiskers(rows: pd.DataFrame) -> dict[str, Any]:
    above, below = values(rows["high"] - rows["value"]), values(rows["value"] - rows["low"])
    return {"array": above, "arrayminus": below, "symmetric": False, "thickness": 1, "width": 0}


def rule(**at: float) -> dict[str, Any]:
    """A dotted line across the chart, as in `rule(y=0.5)`."""
    ((axis, value),) = at.items()
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{other}0": 0, f"{other}1": 1}
    style = {"color": INK, "width": 1, "dash": "dot"}
    return {"type": "line", f"{other}ref": "paper", "line": style} | ends


def axis(title: str = "", numbers: str = "", **more: Any) -> dict[str, Any]:
    """`numbers` is a d3 format."""
    style = {"gridcolor": "#eceef2", "zerolinecolor": "#c5cad3", "automargin": True}
    heading = {"title": {"text": title, "standoff": 8}, "tickformat": numbers}
    # Zooming would trap the scrolling of the page on a phone.
    return style | heading | {"fixedrange": True} | more


def figure(traces: Iterable[Trace], x: dict[str, Any], y: dict[str, Any], **more: Any) -> Figure:
    layout = {
        "xaxis": x,
        "yaxis": y,
        "height": 300,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
        "showlegend": True,
    }
    return {"data": list(traces), "layout": layout | more}
