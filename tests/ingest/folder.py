"""Runs the ingestion nodes on a folder, without Kedro's session."""

from functools import cache

from stock_news.datasets.input_table import InputTableDataset
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.input import InputParameters
from stock_news.pipelines.ingestion.pipeline import TABLES, create_pipeline
from tests.support import parameters


@cache
def _setup():
    return parameters().input.model_dump(), create_pipeline().only_nodes_with_tags("parse", "clean")


def ingest(folder, table=None, exchange="XNYS", **settings):
    """All the datasets of ingestion, or only `table` and what it needs, with `data_quality`."""
    defaults, pipeline = _setup()
    data = {f"input_{name}": InputTableDataset(str(folder), name).load() for name in TABLES}
    data["params:input"] = InputParameters(**defaults | settings)
    data["params:clock"] = ClockParameters(exchange=exchange, cutoff="pre_open")
    for node in (pipeline.to_outputs(table) if table else pipeline).nodes:
        data |= node.run({name: data[name] for name in node.inputs})
    return data
