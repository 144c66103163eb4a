"""Learns from the market's reaction to past sentences what a new one is likely to bring."""

import numpy as np
import pandas as pd

from stock_news.text.ngrams import BITS, phrase_matrix, read_sentences
from stock_news.text.token_array import OTHER, THIS, tokenize

SCORES = ("tone", "size", "next_tone", "next_volume")
"""The way and the size of the move on the day that a sentence came out; then the way of the move,
and the volume, on the first day that could use it."""

_STEPS = 14
_PENALTY = 20.0
_SHOWN_AS = {THIS: "[company]", OTHER: "[other company]", "xmoney": "[amount]"} | {
    f"xnumber{magnitude}": "[number]" for magnitude in range(6)
}


def fit_reactions(read: pd.DataFrame) -> pd.DataFrame:
    """Ridge regressions of each of `SCORES` on phrases, weighted by `<score>_weight`.

    Returns the `slot` and the weights of the phrases that occurred.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    phrases = phrase_matrix(read)
    labels = read[list(SCORES)].to_numpy("float32")
    weights = read[[f"{name}_weight" for name in SCORES]].to_numpy("float32")
    weights = np.ascontiguousarray(np.where(np.isnan(labels), 0, weights))
    weighted = np.nan_to_num(labels) * weights
    weighted -= weights * (weighted.sum(0) / (weights.sum(0) + 1e-9))
    shape = (2**BITS, len(SCORES))

    # The regressions share one solve, because passing over the phrases is all that costs time.
    def normal_equations(flat: np.ndarray) -> np.ndarray:
        guess = flat.reshape(shape).astype("float32")
        return (phrases.T @ (weights * (phrases @ guess)) + _PENALTY * guess).ravel()

    mass = phrases.T @ weights
    damping = ((0.2 * mass + _PENALTY) ** -0.5).ravel()
    square = (damping.size, damping.size)
    solution, _ = cg(
        LinearOperator(square, normal_equations, dtype="float32"),
        (phrases.T @ weighted).ravel().astype("float64"),
        maxiter=_STEPS,
        M=LinearOperator(square, lambda flat: damping * flat, dtype="float32"),
    )
    seen = np.flatnonzero(mass.any(axis=1)).astype("int32")
    return pd.DataFrame(solution.reshape(shape)[seen].astype("float32"), columns=SCORES).assign(
        slot=seen
    )


def score_sentences(read: pd.DataFrame, slots: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A column for each of `SCORES`, from a result of `fit_reactions`."""
    dense = np.zeros((2**BITS, len(SCORES)), "float32")
    dense[slots] = weights
    return phrase_matrix(read) @ dense


def strongest_phrases(
    titles: pd.Series, slots: np.ndarray, weights: np.ndarray, each: int = 20
) -> pd.DataFrame:
    """The common word pairs whose masked `titles` score highest and lowest, on average."""
    read = read_sentences(pd.DataFrame({"masked": titles, "is_title": True}))
    scores = score_sentences(read, slots, weights)
    tokens = tokenize(titles)
    second = np.flatnonzero(tokens.shifted(np.ones(len(tokens.ids), bool), 1))
    words = pd.Series(tokens.vocabulary, dtype="str").replace(_SHOWN_AS).array
    pairs = pd.DataFrame(scores[tokens.sentence[second]], columns=SCORES)
    grouped = pairs.groupby(words[tokens.ids[second - 1]] + " " + words[tokens.ids[second]])
    means = grouped.mean().assign(count=grouped.size()).rename_axis("phrase").reset_index()
    common = means[means["count"] >= max(len(titles) // 4000, 3)]
    tone, size = (common.assign(kind=name, weight=common[name]) for name in ("tone", "size"))
    chosen = [
        tone[tone["weight"] > 0].nlargest(each, "weight"),
        tone[tone["weight"] < 0].nsmallest(each, "weight"),
        size[size["weight"] > 0].nlargest(each, "weight"),
    ]
    return pd.concat(chosen, ignore_index=True)[["kind", "phrase", "weight", "count"]]
