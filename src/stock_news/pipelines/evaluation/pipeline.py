"""Gathers the predictions and scores them."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.evaluation.collection import collection_nodes
from stock_news.pipelines.evaluation.nodes import score_predictions
from stock_news.scoring.grids import count_mentions


def create_pipeline() -> Pipeline:
    return collection_nodes() + Pipeline(
        [
            Node(count_mentions, ["mentions", "panel"], "news_days", name="find_news_days"),
            Node(
                score_predictions,
                ["predictions", "news_days", "feed", "panel", "split", "params:evaluation"],
                ["metrics", "model_comparisons", "news_verdict", "confidence_curves", "daily_ic"],
                name="score_predictions",
            ),
        ]
    )
