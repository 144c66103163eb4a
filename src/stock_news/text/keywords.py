"""Peng's keywords and category tags, grown from seed words through word2vec."""

import logging
import re

import numpy as np
import pandas as pd

from stock_news.parallel import CachedMap
from stock_news.parameters.papers import NewsNlpParameters
from stock_news.state import State
from stock_news.text.token_array import OTHER, THIS

logger = logging.getLogger(__name__)

WORD = re.compile(r"[^\W\d_]{2,}")

_VOCABULARY, _MIN_COUNT, _DIMENSIONS, _ADDED_PER_ROUND = 10_000, 3, 100, 10
_TELLING_STOP_WORDS = {"up", "down", "above", "below", "over", "under", "less", "more", "top"}


def learn_vocabulary(
    mentions: pd.DataFrame, settings: NewsNlpParameters, seed: int, cached_map: CachedMap
) -> State:
    """The `keywords`, and the words of each of the `categories`, from training `mentions`.

    Company names are masked, so that a name never becomes a keyword.
    """
    ordered = mentions[["published_at", "sentence", "masked"]]
    ordered = ordered.sort_values(list(ordered)).drop_duplicates("sentence")
    drawn = np.random.default_rng(seed).permutation(len(ordered))[: settings.word2vec_sentences]
    sentences = ordered["masked"].iloc[drawn]
    (table,) = cached_map(embed, [sentences], settings.word2vec_epochs, seed, label="Word vectors")
    if table.empty:
        return State(keywords=[], categories={})
    words, vectors = pd.Index(table["word"]), np.stack(table["vector"].tolist())
    # Vectors from a small corpus share one strong direction, which hides their differences.
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)

    def known(seeds: list[str]) -> list[int]:
        return [words.get_loc(word) for word in dict.fromkeys(seeds) if word in words]

    def grown(seeds: list[int], size: int, step: int) -> list[str]:
        return words[grow(vectors, seeds, size, step)].tolist() if seeds else []

    seeds = known(settings.seed_words)
    if not seeds:
        logger.warning(
            "The training news holds none of news_nlp.seed_words, so the keywords grow from its "
            "most frequent words instead."
        )
        seeds = list(range(min(len(words), _ADDED_PER_ROUND)))
    return State(
        keywords=grown(seeds, settings.keywords, _ADDED_PER_ROUND),
        categories={
            name: grown(known(given), settings.category_words, settings.category_words)
            for name, given in settings.categories.items()
        },
    )


def embed(sentences: pd.Series, epochs: int, seed: int) -> pd.DataFrame:
    """Each content `word` with its word2vec `vector`, the most frequent first."""
    empty = pd.DataFrame({"word": pd.Series(dtype="str")})
    if sentences.empty:
        return empty
    from gensim.models import Word2Vec
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    one_copy: dict[str, str] = {}
    corpus = [
        [one_copy.setdefault(word, word) for word in WORD.findall(text.lower())]
        for text in sentences
    ]
    # With more than one worker, the result would depend on timing.
    model = Word2Vec(vector_size=_DIMENSIONS, min_count=_MIN_COUNT, seed=seed, workers=1)
    model.build_vocab(corpus)
    ignored = (ENGLISH_STOP_WORDS - _TELLING_STOP_WORDS) | {THIS, OTHER}
    words = [word for word in model.wv.index_to_key if word not in ignored][:_VOCABULARY]
    if not words:
        return empty
    model.train(corpus, total_examples=len(corpus), epochs=epochs)
    return pd.DataFrame({"word": words, "vector": list(model.wv[words])})


def grow(vectors: np.ndarray, seeds: list[int], size: int, step: int) -> list[int]:
    """Rows of unit `vectors`: the seeds, then `step` at a time the nearest to any chosen so far.

    Nearness to the seeds counts as much, or the chain wanders off into surnames and diseases.
    """
    size = min(size, len(vectors))
    chosen, newest = list(seeds), seeds
    to_seeds = closeness = (vectors @ vectors[seeds].T).max(axis=1)
    while len(chosen) < size:
        closeness = np.maximum(closeness, (vectors @ vectors[newest].T).max(axis=1))
        closeness[chosen] = -np.inf
        newest = np.argsort(-closeness - to_seeds, kind="stable")[:step].tolist()
        chosen += newest
    return chosen[:size]
