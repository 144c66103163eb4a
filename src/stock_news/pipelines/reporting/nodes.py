"""Writes the report, and says where it is."""

from pathlib import Path
from typing import Any

import click

from stock_news.report import charts
from stock_news.report.plotting import Figure
from stock_news.report.results import Results, select
from stock_news.report.summary import summarise


def write_report(**datasets: Any) -> tuple[str, list[str], Figure, Figure, Figure]:
    """The page, the run's closing lines, and three of the charts for `kedro viz`."""
    from stock_news.report.page import render

    results = Results(**datasets)
    summary = summarise(results)
    folder = Path(results.parameters["output_dir"])
    lines = [*summary.lines(), "", f"Report:   {folder / '08_reporting/report.html'}"]
    lines.append(f"Scores:   {folder / '08_reporting/metrics.csv'}")
    if results.forecast is not None and len(results.forecast):
        lines.append(f"Forecast: {folder / '07_model_output/forecast.csv'}")
    headline = {"target": results.split.headline_target, "rows": "all"}
    return (
        render(results, summary),
        lines,
        charts.gains(results.news_verdict),
        charts.scores(select(results.metrics, split="test", metric="accuracy", **headline)),
        charts.calibration(select(results.confidence_curves, curve="calibration", **headline)),
    )


def announce(lines: list[str], report: str) -> None:
    """Takes `report` so that it speaks only once the page is on disk."""
    click.echo("\n".join(["", *lines]))
