"""Runs the ingestion nodes on a folder, without Kedro's session."""

from functools import cache

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.datasets.input_table import InputTableDataset
from stock_news.parameters.core import ClockParameters
from stock_news.parameters.input import InputParameters
from stock_news.pipelines.ingestion.pipeline import create_pipeline
from tests.support import parameters

ONE_PRICE = "date,ticker,close\n2020-04-03,AAA,10\n"


@cache
def _setup(table=None):
    pipeline = create_pipeline().only_nodes_with_tags("parse", "clean")
    return _defaults(), (pipeline.to_outputs(table) if table else pipeline).nodes


@cache
def _defaults():
    return parameters().input.model_dump()


def ingest(folder, table=None, exchange="XNYS", **settings):
    """All the datasets of ingestion, or only those that `table` needs."""
    defaults, nodes = _setup(table)
    data = {
        "params:input": InputParameters(**defaults | settings),
        "params:clock": ClockParameters(exchange=exchange, cutoff="pre_open"),
    }
    for node in nodes:
        if (name := node.inputs[0]).startswith("input_"):
            data[name] = InputTableDataset(str(folder), name.removeprefix("input_")).load()
        results = node.func(*(data[name] for name in node.inputs))
        data |= zip(node.outputs, results if len(node.outputs) > 1 else [results], strict=True)
    return data


def read(folder, table, files, **settings):
    """Write `files`, and return the stored `table` with its notes as `attrs["notes"]`."""
    if not any(name.lower().startswith("prices") for name in files):
        files = files | {"prices.csv": ONE_PRICE}
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_parquet()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    data = ingest(folder, table, **settings)
    notes = pd.concat([data[f"{table}_parse_notes"], data[f"{table}_clean_notes"]])
    data[table].attrs["notes"] = notes.values.tolist()
    return data[table]


def noted(table, words):
    """The action and the row count of each note whose issue holds `words`."""
    return [(action, rows) for _, issue, action, rows, _ in table.attrs["notes"] if words in issue]


def walk(days=60, seed=0, ticker="AAA", exchange="XNYS"):
    """An ordinary stock's unadjusted daily bars from the start of 2019."""
    random = np.random.default_rng(seed)
    dates = Clock(exchange).days(pd.Timestamp("2019-01-01"), pd.Timestamp("2022-01-01"))[:days]
    path = 80 * np.exp(random.normal(0, 0.007, 2 * days).cumsum())
    opens, closes = path[0::2], path[1::2]
    return pd.DataFrame(
        {
            "date": dates,
            "ticker": ticker,
            "open": opens,
            "high": np.maximum(opens, closes) * 1.004,
            "low": np.minimum(opens, closes) * 0.996,
            "close": closes,
            "volume": random.integers(900, 1100, days) * 1000.0,
        }
    )
