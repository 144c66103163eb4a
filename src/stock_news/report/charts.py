"""The charts of scores and of the backtest. Each has no data where its table has no rows."""

import pandas as pd

from stock_news.report import plotting as plot
from stock_news.report.plotting import Figure, axis, figure, line, rule, values
from stock_news.report.results import select
from stock_news.report.wording import label
from stock_news.scoring.verdict import YES

_BASIS_POINTS = 1e4
_IC_WINDOW = 63


def gains(verdict: pd.DataFrame) -> Figure:
    """What the news adds to each target's score, with its interval."""
    rows = verdict.dropna(subset="gain").rename(columns={"gain": "value"})
    colours = ["#7cc49b" if answer == YES else "#c5cad3" for answer in rows["answer"]]
    trace = {"type": "bar", "orientation": "h", "name": "", "marker": {"color": colours}}
    trace |= {"x": values(rows["value"]), "y": list(map(label, rows["target"]))}
    trace |= {"error_x": plot.whiskers(rows) | {"color": plot.INK}}
    x, y = axis("Gain over prices only"), axis(autorange="reversed", ticksuffix=" ")
    return figure([trace] if len(rows) else [], x, y, showlegend=False, bargap=0.45, height=330)


def scores(rows: pd.DataFrame) -> Figure:
    """One metric of each model, with its interval and its baseline."""
    if rows.empty:
        return figure([], {}, {})
    metric = rows["metric"].iloc[0]
    shared = {"mode": "markers", "y": [plot.plain(label(model)) for model in rows["model"]]}
    marker = {"size": 9, "color": [plot.colour(model) for model in rows["model"]]}
    spread = plot.whiskers(rows) | {"color": plot.INK}
    tick = {"symbol": "line-ns-open", "size": 16, "color": plot.RED}
    traces = [
        shared | {"name": "Model", "x": values(rows["value"]), "marker": marker, "error_x": spread},
        shared
        | {"name": "Baseline on the same rows", "x": values(rows["baseline"]), "marker": tick},
    ]
    x = axis(label(metric), ".1~%" if metric == "accuracy" else "")
    return figure(traces, x, axis(type="category", autorange="reversed"))


def calibration(rows: pd.DataFrame) -> Figure:
    traces = [plot.points(model, own, "x") for model, own in rows.groupby("model", sort=False)]
    if traces:
        ends = [rows["x"].min(), rows["x"].max()]
        traces.append(line("perfect", ends, ends) | {"line": rule(y=0)["line"]})
    return figure(traces, axis("Stated chance of a rise", ".1~%"), axis("Share that rose", ".0%"))


def confidence(rows: pd.DataFrame) -> Figure:
    traces = [plot.points(model, own, "x") for model, own in rows.groupby("model", sort=False)]
    x = axis("Share of forecasts kept, surest first", ".0%", autorange="reversed")
    return figure(traces, x, axis("Accuracy", ".1~%"), shapes=[rule(y=0.5)])


def ic_through_time(rows: pd.DataFrame) -> Figure:
    window = max(min(_IC_WINDOW, rows["date"].nunique() // 4), 1)
    traces = [
        line(model, own["date"], own["rank_ic"].rolling(window).mean())
        for model, own in rows.groupby("model", sort=False)
    ]
    return figure(
        traces,
        axis(),
        axis(f"Rank IC, mean of {window} days", hoverformat=".3f", rangemode="tozero"),
    )


def equity(daily: pd.DataFrame) -> Figure:
    traces = [
        line(model, own["date"], own["equity"] - 1)
        for model, own in daily.groupby("model", sort=False)
    ]
    return figure(traces, axis(), axis("Return after costs", ",.1~%"), hovermode="x unified")


def drawdown(daily: pd.DataFrame) -> Figure:
    traces = [
        line(model, own["date"], own["drawdown"])
        for model, own in daily.groupby("model", sort=False)
    ]
    return figure(traces, axis(), axis("Below the peak", ".1~%"), hovermode="x unified")


def cost_sweep(sweep: pd.DataFrame, cost_bp: float) -> Figure:
    traces = []
    for model, own in sweep.groupby("model", sort=False):
        if own["portfolio"].iloc[0] != "buy_and_hold":
            traces.append(plot.band(model, own, "cost_bp"))
        traces.append(line(model, own["cost_bp"], own["sharpe"]))
    y = axis("Sharpe ratio", hoverformat=".2f")
    return figure(traces, axis("Cost of a trade, bp"), y, shapes=[rule(x=cost_bp)])


def quantiles(table: pd.DataFrame) -> Figure:
    groups = _in_basis_points(table).groupby("model", sort=False)
    traces = [plot.bars(model, own, "quantile") for model, own in groups]
    y = axis("Over the mean, bp a day", hoverformat=".1f")
    return figure(traces, axis("Forecast quantile, lowest first", dtick=1), y)


def ic_decay(table: pd.DataFrame) -> Figure:
    groups = table.groupby("model", sort=False)
    traces = [plot.bars(model, own, "days_later") for model, own in groups]
    x = axis("Trading days after the day forecast", type="category")
    return figure(traces, x, axis("Rank IC", hoverformat=".3f"))


def event_study(table: pd.DataFrame) -> Figure:
    traces = []
    for group, own in _in_basis_points(table).groupby("group", sort=False):
        name = f"{label(group)} ({own['n'].iloc[0]:,})"
        traces += [plot.band(group, own, "day"), line(group, own["day"], own["value"], name=name)]
    y = axis("Cumulative return, bp", hoverformat=".1f")
    return figure(traces, axis("Trading days from the forecast", dtick=2), y, shapes=[rule(x=-0.5)])


def graph_coverage(table: pd.DataFrame) -> Figure:
    rows = select(table, split="test").sort_values("coverage")
    traces = [
        line(name, rows["coverage"], rows[column], mode="lines+markers")
        for name, column in (("graph", "accuracy"), ("always_up", "always_up"))
        if len(rows)
    ]
    return figure(traces, axis("Share of stock-days covered", ".0%"), axis("Accuracy", ".1~%"))


def _in_basis_points(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: table[name] * _BASIS_POINTS for name in ("value", "low", "high")})
