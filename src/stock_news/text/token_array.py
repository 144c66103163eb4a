"""Many sentences as one array of tokens, without a Python loop over them."""

import re
from bisect import bisect
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

THIS, OTHER = "xthisco", "xotherco"
"""What the linker writes for the company in question, and for any other."""

_TOKEN = re.compile(r"[$€£¥]?\d[\d,]*(?:\.\d+)?|%|[^\W\d_]+| ")  # the space ends a word
_SPELLINGS = {"%": "percent", "pct": "percent", "mln": "million", "bln": "billion"}
_MAGNITUDES = (1, 3, 10, 30, 100)


@dataclass(frozen=True)
class Tokens:
    """The tokens of many sentences, end to end."""

    vocabulary: list[str]
    ids: np.ndarray
    """Each token's place in `vocabulary`."""
    values: np.ndarray
    """The figure that each token stands for, or NaN."""
    sentence: np.ndarray
    """Each token's sentence."""
    sentences: int

    def among(self, words: set[str] | frozenset[str]) -> np.ndarray:
        """Which tokens are one of `words`."""
        return np.array([word in words for word in self.vocabulary], bool)[self.ids]

    def hashes(self) -> np.ndarray:
        distinct = [xxhash.xxh32_intdigest(word.encode()) for word in self.vocabulary]
        return np.array(distinct, "uint32")[self.ids]

    def shifted(self, values: np.ndarray, steps: int) -> np.ndarray:
        """The value `steps` tokens earlier in the same sentence; zero past its ends."""
        inside = np.roll(self.sentence, steps) == self.sentence
        inside[slice(None, steps) if steps > 0 else slice(steps, None)] = False
        return np.where(inside, np.roll(values, steps), values.dtype.type(0))

    @cached_property
    def subject(self) -> tuple[np.ndarray, np.ndarray]:
        """For each token: is the last company named before it this one, and how far back is it?

        Tokens before any company's name have distance 0.
        """
        place = np.arange(len(self.ids))
        this = self.among({THIS})
        last = np.maximum.accumulate(np.where(this | self.among({OTHER}), place, -1))
        named = (last >= 0) & (self.sentence[last] == self.sentence)
        return named & this[last], np.where(named, place - last, 0)


def holds(texts: pd.Series, pattern: str) -> np.ndarray:
    """Which of `texts` hold the regular expression, in any letter case."""
    cells = pa.array(texts.astype("str"))
    return np.asarray(pc.match_substring_regex(cells, pattern, ignore_case=True))


def tokenize(sentences: pd.Series) -> Tokens:
    """Lower-case words, with each figure replaced by a token for its kind and magnitude."""
    text = pa.table({"text": sentences.astype("str")})["text"].combine_chunks()
    words = pc.utf8_split_whitespace(text)
    encoded = pc.dictionary_encode(words.flatten())
    # Only the distinct words pass through Python.
    spaced = " ".join([*pc.utf8_lower(encoded.dictionary).to_pylist(), ""])
    pieces = pa.array(_TOKEN.findall(spaced), pa.string())
    is_space = np.asarray(pc.equal(pieces, " "))
    offsets = np.append(0, np.cumsum(~is_space)[is_space])
    distinct = pc.dictionary_encode(pieces.filter(~is_space))
    forms = [_normal_form(piece) for piece in distinct.dictionary.to_pylist()]
    parts = pa.ListArray.from_arrays(offsets, distinct.indices).take(encoded.indices)
    piece = parts.flatten().to_numpy()
    return Tokens(
        vocabulary=[form for form, _ in forms],
        ids=piece,
        values=np.array([value for _, value in forms], "float32")[piece],
        sentence=pc.list_parent_indices(words).take(pc.list_parent_indices(parts)).to_numpy(),
        sentences=len(sentences),
    )


def _normal_form(token: str) -> tuple[str, float]:
    figure = token.lstrip("$€£¥")
    if not figure[0].isdecimal():
        return _SPELLINGS.get(token, token), np.nan
    value = min(float(figure.replace(",", "")), 1e15)
    return ("xmoney" if figure != token else f"xnumber{bisect(_MAGNITUDES, value)}"), value
