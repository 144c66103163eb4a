"""The `ensemble` stage: our own forecaster and its price-only twin."""

from collections.abc import Callable
from typing import Any

from kedro.pipeline import Node, Pipeline

from stock_news.models.ensemble.overnight import read_overnight_market
from stock_news.models.ensemble.sentences import read_mentions, recent_titles
from stock_news.pipelines.ensemble import nodes
from stock_news.pipelines.wiring import model_nodes


def create_pipeline() -> Pipeline:
    steps: list[tuple[Callable[..., Any], list[str], str]] = [
        (nodes.fit_peer_graphs, ["panel", "split", "params:ensemble"], "peer_graphs"),
        (
            nodes.tabulate_prices,
            ["panel", "split", "peer_graphs", "signals"],
            "ensemble_price_features",
        ),
        (read_mentions, ["mentions", "panel", "text_cache"], "sentences"),
        (read_overnight_market, ["headlines", "panel"], "overnight_market"),
        (
            nodes.learn_reactions,
            ["sentences", "panel", "split", "text_cache", "params:ensemble"],
            "reaction_models",
        ),
        (
            nodes.tabulate_news,
            [
                "panel",
                "split",
                "peer_graphs",
                "scored_sentences",
                "overnight_market",
                "feed",
            ],
            "ensemble_news_features",
        ),
        (nodes.score_sentences, ["sentences", "reaction_models"], "scored_sentences"),
        # A node of its own, so that the mentions are not loaded again beside the features.
        (recent_titles, ["mentions"], "recent_titles"),
        (nodes.list_phrases, ["recent_titles", "reaction_models"], "learned_phrases"),
    ]
    parts = [Node(step, inputs, output, name=step.__name__) for step, inputs, output in steps]
    return Pipeline(parts) + model_nodes("ensemble")
