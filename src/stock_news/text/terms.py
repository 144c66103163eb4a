"""Texts as sparse counts of terms."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

_WORD = re.compile(r"\w+")
_NUMBER = r"\d+(?:[.,]\d+)*"
_SCALE = r"(?:\s?(?:[kmb]|[mb]l?n|thousand|[mb]illion|trillion)\b)?"
_PLACEHOLDERS = (
    (re.compile(rf"[$€£¥]\s?{_NUMBER}{_SCALE}|\b{_NUMBER}{_SCALE} (?:dollar|cent)s?\b"), " MONEY "),
    (re.compile(rf"\b{_NUMBER}[ -]?(?:%|per ?cent\b|pct\b)"), " PERCENT "),
    (re.compile(rf"\b{_NUMBER}\b"), " NUMBER "),
)


def words_without_numbers(text: str, bigrams: bool = False) -> list[str]:
    """Lower-case words, split at anything that is not a letter or a digit."""
    words = [word for word in _WORD.findall(text.lower()) if not word.isdigit()]
    return words + [" ".join(pair) for pair in pairwise(words)] if bigrams else words


def words_with_placeholders(text: str) -> list[str]:
    """Lower-case words, with MONEY, PERCENT and NUMBER in place of the figures."""
    text = text.lower()
    for pattern, placeholder in _PLACEHOLDERS:
        text = pattern.sub(placeholder, text)
    return _WORD.findall(text.replace("'", "").replace("’", ""))


def count_terms(documents: Iterable[Iterable[str]]) -> tuple[Any, np.ndarray]:
    """A sparse document-by-term matrix of counts, and its terms in alphabetical order.

    Nothing is fitted here: a model keeps only the columns that its training rows hold.
    """
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import CountVectorizer

    terms = [list(document) for document in documents]
    if not any(terms):
        return csr_matrix((len(terms), 0)), np.array([], object)
    vectorizer = CountVectorizer(analyzer=list, dtype=np.float64)
    return vectorizer.fit_transform(terms).sorted_indices(), vectorizer.get_feature_names_out()
