"""`input_<table>` is parsed to `parsed_<table>` and then cleaned to `<table>`.

Parsing settles formats, and may look at a whole file to do so. Cleaning is bound by the clock.
The `audit` and `forecast` jobs cut in between the two, by the nodes' tags.
"""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.ingestion import nodes
from stock_news.pipelines.ingestion.timeline import timeline_nodes
from stock_news.pipelines.wiring import bound

TABLES = ("prices", "market", "news", "companies", "earnings", "universe", "signals", "bars")


def create_pipeline() -> Pipeline:
    steps = [step(table) for table in TABLES for step in (_parse_node, _clean_node)]
    notes = [step.outputs[1] for step in steps]
    quality = Node(nodes.gather_notes, notes, "data_quality", name="gather_notes", tags="clean")
    return Pipeline([*steps, quality]) + timeline_nodes()


def _parse_node(table: str) -> Node:
    function, others = (
        (nodes.parse_stories, ["parsed_prices"]) if table == "news" else (nodes.parse, [])
    )
    inputs = [f"input_{table}", *others, "params:input", "params:clock"]
    outputs = [f"parsed_{table}", f"{table}_parse_notes"]
    return Node(function, inputs, outputs, name=f"parse_{table}", tags="parse")


def _clean_node(table: str) -> Node:
    step, other = bound(nodes.clean, table), "parsed_prices"
    outputs = [table, f"{table}_clean_notes"]
    if table in ("prices", "market"):
        step, other = bound(nodes.clean_daily, table), "params:clock"
    elif table == "news":
        step, outputs = nodes.clean_stories, [*outputs, "headlines"]
    return Node(step, [f"parsed_{table}", other], outputs, name=f"clean_{table}", tags="clean")
