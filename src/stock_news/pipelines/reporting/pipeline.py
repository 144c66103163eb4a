"""Puts every result of the run on one page."""

from dataclasses import fields

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.reporting.nodes import announce, write_report
from stock_news.report.results import Results


def create_pipeline() -> Pipeline:
    inputs = {field.name: field.name for field in fields(Results)}
    figures = ["verdict_figure", "accuracy_figure", "calibration_figure"]
    return Pipeline(
        [
            Node(write_report, inputs, ["report", "closing_lines", *figures], name="write_report"),
            Node(announce, ["closing_lines", "report"], None, name="announce"),
        ]
    )
