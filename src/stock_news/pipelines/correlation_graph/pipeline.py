"""Builds the correlation graph and spreads the DNN's forecasts along it."""

from kedro.pipeline import Node, Pipeline

from stock_news.graph.propagation import accuracy_by_coverage, list_edges
from stock_news.pipelines.wiring import model_nodes


def create_pipeline() -> Pipeline:
    return model_nodes("correlation_graph") + Pipeline(
        [
            Node(list_edges, "graph_model", "graph_edges", name="list_graph_edges"),
            Node(
                accuracy_by_coverage,
                ["panel", "split", "graph_predictions"],
                "graph_coverage",
                name="score_graph_coverage",
            ),
        ]
    )
