"""A node for each daily study, tagged with the name under which it runs alone."""

from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from stock_news.studies.li import li_study
from stock_news.studies.ma import ma_study
from stock_news.studies.peng import peng_study
from stock_news.studies.tipirisetty import tipirisetty_study

_SHARED = ["panel", "split", "mentions"]
STUDIES: dict[str, tuple[Callable[..., object], list[str]]] = {
    "ma": (ma_study, [*_SHARED, "news", "params:studies"]),
    "li": (li_study, [*_SHARED, "earnings", "params:studies", "params:seed"]),
    "peng": (
        peng_study,
        [
            *_SHARED,
            *("price_series", "text_model", "dnn_model", "dnn_predictions"),
            *("params:studies", "params:news_nlp", "params:dnn", "params:graph", "params:seed"),
            *("text_cache", "parser_model"),
        ],
    ),
    "tipirisetty": (
        tipirisetty_study,
        [
            *(*_SHARED, "news", "price_series"),
            *("params:studies", "params:svr", "params:lstm", "params:seed"),
        ],
    ),
}


def create_pipeline() -> Pipeline:
    return Pipeline(
        Node(run, inputs, f"study_{name}", name=f"run_{name}", tags=name)
        for name, (run, inputs) in STUDIES.items()
    )
