"""The price series from which the papers' models cut their windows."""

from kedro.pipeline import Node, Pipeline

from stock_news.prices.features import daily_series


def create_pipeline() -> Pipeline:
    inputs = ["panel", "split", "params:price_features"]
    return Pipeline([Node(daily_series, inputs, "price_series", name="compute_price_series")])
