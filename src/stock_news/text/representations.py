"""A text as the terms of each of five parts-of-speech views."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from stock_news.text.subjects import load_parser

REPRESENTATIONS = ("bag_of_words", "noun_phrases", "named_entities", "proper_nouns", "verbs")
# The seven classes of MUC-7, whose "location" spaCy divides into GPE and LOC.
_MUC7 = {"DATE", "GPE", "LOC", "MONEY", "ORG", "PERCENT", "PERSON", "TIME"}
_LONGEST = 20_000
"""Characters read of a text. The parser's memory grows with the length."""


def represent(texts: list[str], parser_model: Callable[[], Path]) -> pd.DataFrame:
    """For each text and representation, its lower-case terms in order, repeats included."""
    parser = load_parser(parser_model(), ("lemmatizer",))
    documents = parser.pipe((text[:_LONGEST] for text in texts), batch_size=32)
    return pd.DataFrame(map(_terms, documents), columns=REPRESENTATIONS)


def _terms(document: Any) -> tuple[list[str], ...]:
    phrases = (
        " ".join(
            word.lower_ for word in chunk if not (word.is_stop or word.is_punct or word.is_space)
        )
        for chunk in document.noun_chunks
    )
    return (
        [word.lower_ for word in document if word.is_alpha and not word.is_stop],
        [phrase for phrase in phrases if phrase],
        [entity.text.lower() for entity in document.ents if entity.label_ in _MUC7],
        [word.lower_ for word in document if word.pos_ == "PROPN"],
        [word.lower_ for word in document if word.pos_ in ("VERB", "ADV")],
    )
