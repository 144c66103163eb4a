"""Fits the papers' models and the baselines, and stores their predictions."""

from kedro.pipeline import Pipeline

from stock_news.pipelines.wiring import model_nodes


def create_pipeline() -> Pipeline:
    return model_nodes("model_training")
