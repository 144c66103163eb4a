"""Gathers the predictions and scores them."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.evaluation.collection import collection_nodes
from stock_news.pipelines.evaluation.nodes import score_predictions


def create_pipeline() -> Pipeline:
    return collection_nodes() + Pipeline(
        [
            Node(
                score_predictions,
                ["predictions", "news_days", "feed", "panel", "split", "params:evaluation"],
                ["metrics", "model_comparisons", "news_verdict", "confidence_curves", "daily_ic"],
                name="score_predictions",
            ),
        ]
    )
