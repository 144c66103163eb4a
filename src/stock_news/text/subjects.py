"""Whether a company is the subject of a word, from spaCy's dependency parse."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

Span = tuple[int, int]

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass"}
_PRONOUNS = {"it", "its", "they", "their", "which", "that", "who", "whose"}
_LONG_WORD = re.compile(r"\b[A-Za-z]{4,}")
_NOT_NEEDED = ("tagger", "senter", "attribute_ruler", "lemmatizer", "ner")
_BATCH, _LONGEST = 64, 1000


def parse(sentences: Sequence[str], parser_model: Callable[[], Path]) -> Iterator[Any]:
    """A spaCy document for each sentence, with the same character offsets.

    Text that runs on past a thousand characters is no sentence, and its rest is left out.
    """
    if sentences:
        texts = (_sentence_case(text[:_LONGEST]) for text in sentences)
        yield from load_parser(parser_model(), _NOT_NEEDED).pipe(texts, batch_size=_BATCH)


def subject_of(document: Any, offset: int) -> Span | None:
    """The characters of the subject of the clause that holds the word at `offset`, if it has one.

    A pronoun passes the question to the clause above: in "Acme said it fell", Acme fell.
    """
    word = document.char_span(offset, offset + 1, alignment_mode="expand")
    if not word:
        return None
    pronoun = False
    for token in (word[0], *word[0].ancestors):
        for child in token.children:
            if child.dep_ in _SUBJECTS:
                pronoun = child.left_edge.lower_ in _PRONOUNS
                if not pronoun:
                    return child.left_edge.idx, child.right_edge.idx + len(child.right_edge)
        if pronoun and token.dep_ == "relcl":
            return token.head.left_edge.idx, token.head.idx + len(token.head)
    return None


def _sentence_case(text: str) -> str:
    """The parser reads Title Case and capitals as one long name."""
    words, lower = _LONG_WORD.findall(text), text.lower()
    capitalised = all(word[0].isupper() for word in words)
    return lower if capitalised and len(lower) == len(text) else text


@cache
def load_parser(folder: Path, exclude: tuple[str, ...]) -> Any:
    """The spaCy pipeline in `folder` without the components in `exclude`, loaded once."""
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # NumPy's own BLAS parses 1.7 times as fast.
    return spacy.load(folder, exclude=exclude)
