from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.download.nodes import order_downloads


def create_pipeline() -> Pipeline:
    inputs = ["params:download", "params:clock"]
    return Pipeline([Node(order_downloads, inputs, "downloads", name="order_downloads")])
