"""The study that needs intraday bars."""

from kedro.pipeline import Node, Pipeline

from stock_news.studies.schumaker import schumaker_study


def create_pipeline() -> Pipeline:
    inputs = ["panel", "split", "mentions", "news", "bars", "text_cache", "parser_model"]
    inputs += ["params:intraday", "params:seed"]
    node = Node(schumaker_study, inputs, "study_schumaker", name="run_schumaker", tags="schumaker")
    return Pipeline([node])
