"""Gathers the predictions and scores them."""

from kedro.pipeline import Pipeline

from stock_news.pipelines.evaluation.collection import collection_nodes


def create_pipeline() -> Pipeline:
    return collection_nodes()
