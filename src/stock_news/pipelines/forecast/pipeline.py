"""The forecast day, after the stages or as a job of its own."""

from kedro.pipeline import Node, Pipeline

from stock_news.framework.lineage import SERVES_NEW_INPUT
from stock_news.pipelines.forecast.nodes import forecast_next_day, keep_recent_news
from stock_news.pipelines.wiring import bound

_TABLES = ("panel", "headlines", "mentions", "signals", "market")


def create_pipeline() -> Pipeline:
    """From what the stages stored."""
    return Pipeline([_forecast_node(required=False)])


def create_job(reading: Pipeline) -> Pipeline:
    """From the input folder and the saved model alone.

    `reading` is the ingestion and linking stages. It runs in memory here, on recent news only, and
    leaves the stored tables as the last full run made them.
    """
    clean_news = reading.only_nodes_with_outputs("news")
    steps: list[Node | Pipeline] = [
        reading.to_outputs("panel", "links", "signals") - clean_news,
        Node(keep_recent_news, ["parsed_news", "panel"], "recent_news", name="keep_recent_news"),
        Pipeline(clean_news, inputs={"parsed_news": "recent_news"}),
        Pipeline([_forecast_node(required=True)], inputs={"mentions": "links"}),
    ]
    job = Pipeline(steps)
    parameters = {name for name in job.inputs() if name.startswith("params:")}
    return Pipeline(
        job,
        namespace="morning",
        inputs=job.inputs() - parameters,
        outputs={"forecast", "forecast_history"},
        parameters=parameters,
    )


def _forecast_node(*, required: bool) -> Node:
    return Node(
        bound(forecast_next_day, required),
        ["ensemble_model", *_TABLES, "text_cache", "params:forecast"],
        ["forecast", "forecast_history"],
        name="forecast_next_day",
        tags=SERVES_NEW_INPUT if required else None,
    )
