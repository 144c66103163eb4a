"""From mentions to Peng's text features."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from stock_news.parallel import CachedMap
from stock_news.parameters.papers import NewsNlpParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State
from stock_news.text.keywords import learn_vocabulary
from stock_news.text.news_features import count_terms


def count_news_terms(
    mentions: pd.DataFrame,
    panel: Panel,
    split: Split,
    settings: NewsNlpParameters,
    seed: int,
    cached_map: CachedMap,
    parser_model: Callable[[], Path],
) -> State:
    """Learn the vocabulary on the training period, and count its words in every period."""
    training = mentions[split.contains("train", mentions["date"])]
    vocabulary = learn_vocabulary(training, settings, seed, cached_map)
    return count_terms(
        mentions, panel, split, vocabulary, settings.parsed_per_row, cached_map, parser_model
    )


def list_words(text: State) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The keywords in the order in which they were found, and the words of each category."""
    words = pd.Series(text["keywords"], dtype="str")
    tagged = [(name, word) for name, members in text["categories"].items() for word in members]
    return (
        pd.DataFrame({"word": words, "polarity": text["polarity"], "idf": text["idf"]}),
        pd.DataFrame(tagged, columns=["category", "word"], dtype="str"),
    )
