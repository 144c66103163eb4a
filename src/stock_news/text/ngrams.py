"""Sentences as hashed phrases. There is no vocabulary, so nothing here is fitted.

Saved models hold weights for these hashes: changing them needs a new format version.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from stock_news.text.cues import classify, read_cues
from stock_news.text.quotes import quoted_moves
from stock_news.text.token_array import Tokens, tokenize

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BITS = 18
SIGNATURES = ("signature_0", "signature_1", "signature_2", "signature_3")
_NEAR = 4
_MIX = np.uint32(0x9E3779B1)


def read_sentences(sentences: pd.DataFrame) -> pd.DataFrame:
    """From `masked` and `is_title` to the cues, the `quote`, hashed `phrases` and `SIGNATURES`.

    Two sentences share a signature with the probability that a word of either is in both.
    """
    tokens = tokenize(sentences["masked"])
    words = tokens.hashes()
    table = read_cues(tokens)
    table["quote"] = quoted_moves(sentences["masked"])
    table["length"] = np.bincount(tokens.sentence, minlength=len(table)).astype("int32")
    for number, name in enumerate(SIGNATURES):
        least = np.full(len(table), 2**32 - 1, "uint32")
        np.minimum.at(least, tokens.sentence, words * np.uint32(2 * number + 1) * _MIX)
        table[name] = least

    parts = _phrases(tokens, words, sentences["is_title"].to_numpy(bool))
    owner = np.concatenate([sentence for sentence, _ in parts])
    hashes = np.concatenate([hashed for _, hashed in parts])[np.argsort(owner, kind="stable")]
    ends = np.r_[0, np.bincount(owner, minlength=len(table)).cumsum()].astype("int64")
    # Each sentence's int32 slots are packed as bytes, which store and slice at no cost.
    buffers = [None, pa.py_buffer(4 * ends), pa.py_buffer(_slot(hashes))]
    packed = pa.Array.from_buffers(pa.large_binary(), len(table), buffers)
    return table.assign(phrases=pd.arrays.ArrowExtensionArray(packed))


def phrase_matrix(read: pd.DataFrame) -> "csr_array":
    """A row for each sentence of `read_sentences`, scaled so that length counts for little."""
    from scipy.sparse import csr_array

    packed = pa.table({"phrases": read["phrases"]})["phrases"].combine_chunks()
    _, offsets, data = packed.buffers()
    ends = np.frombuffer(offsets, "int64")[packed.offset :][: len(read) + 1] // 4
    slots = np.frombuffer(data, "int32", ends[-1])[ends[0] :]
    scale = (read["length"].to_numpy("float32") + 4) ** -0.5
    values = np.repeat(scale, np.diff(ends))
    return csr_array((values, slots, (ends - ends[0]).astype("int32")), shape=(len(read), 2**BITS))


def _slot(hashes: np.ndarray) -> np.ndarray:
    """The column of each hash."""
    return ((hashes * _MIX) >> np.uint32(32 - BITS)).astype("int32")


def _phrases(
    tokens: Tokens, words: np.ndarray, is_title: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The sentence and the hash of every phrase, kind by kind."""
    sentence = tokens.sentence.astype("int32")
    own, distance = tokens.subject
    before = tokens.shifted(words, 1)
    follows = before > 0
    near = own & (distance > 0) & (distance <= _NEAR)
    headlined = is_title[sentence] & (own | (distance == 0))

    # With every other word left out, "raises its full-year outlook" reads "up outlook".
    classes = classify(tokens)
    kept = classes >= 0
    kind, where = classes[kept].astype("uint32") + 1, sentence[kept]
    context = (own[kept] + 2 * is_title[where]).astype("uint32")
    runs, run = [], context
    for back in range(3):
        earlier = np.where(np.roll(where, back) == where, np.roll(kind, back), 0)
        earlier[:back] = 0
        run = run * np.uint32(64) + earlier
        runs.append((where, run + np.uint32(back + 1 << 24)))
    return [
        (sentence, words),
        (sentence[follows], (before * np.uint32(31337) + words)[follows]),
        (sentence[near], words[near] + np.uint32(1)),
        (sentence[headlined], words[headlined] + np.uint32(2)),
        *runs,
        *runs,  # counted twice, so that ridge regression shrinks them less
    ]
