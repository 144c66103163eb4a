"""Tipirisetty's two classifiers of headlines: VADER with an SVM, and the CNN-LSTM."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.models.rows import draw_for_network
from stock_news.parameters.papers import TrainingParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.studies.learning import fit
from stock_news.studies.protocols import AS_PUBLISHED, Fold, Protocol, align, by_time, shuffled
from stock_news.text.keywords import WORD
from stock_news.text.vader import tone

WORDS, LENGTH = 2000, 100


def label_headlines(
    headlines: pd.DataFrame,
    returns: np.ndarray,
    panel: Panel,
    protocol: Protocol,
    lag: int,
    per_day: int,
    seed: int,
) -> pd.DataFrame:
    """Up to `per_day` random headlines a day, with their `tone` and whether the day was `up`.

    `returns` has one value for each day of the panel. No change counts as up.
    """
    cases = align(headlines, panel, protocol, lag)
    cases = cases[np.isfinite(returns[cases["day"]])].drop_duplicates(["day", "sentence"])
    # By a hash, so that no day's choice depends on another day's news.
    lot = pd.util.hash_pandas_object(cases["sentence"], index=False, hash_key=f"{seed:016}")
    cases = cases.assign(lot=lot).sort_values(["day", "lot"]).groupby("day").head(per_day)
    return cases.assign(up=returns[cases["day"]] >= 0, tone=tone(cases["sentence"]))


def fold_of(cases: pd.DataFrame, split: Split, protocol: Protocol, seed: int) -> Fold:
    """As published, two thirds of the rows at random, whatever their dates; else the past."""
    dates = cases["date"]
    fold = (
        shuffled(dates, split, 3, seed)[0] if protocol == AS_PUBLISHED else by_time(dates, split)[0]
    )
    if not fold.train.any() or not fold.test.any():
        raise Skip("the training or the test period has no such news")
    return fold


def vader_svm(cases: pd.DataFrame, fold: Fold) -> np.ndarray:
    """Whether a linear SVM on `tone` calls each case up."""
    from sklearn.svm import LinearSVC

    tones, up = cases[["tone"]].to_numpy(), cases["up"].to_numpy()
    return fit(LinearSVC(random_state=0), tones[fold.train], up[fold.train]).predict(tones)


def cnn_lstm(
    cases: pd.DataFrame,
    training: np.ndarray,
    stopping: np.ndarray,
    settings: TrainingParameters,
    seed: int,
) -> np.ndarray:
    """The logit of a rise for each case, from a network fitted on the `training` ones."""
    drawn = draw_for_network(training, stopping, settings.max_rows, seed, "headlines")
    from stock_news.models.networks import CnnLstm
    from stock_news.models.training import infer, train

    tokens = encode(cases["sentence"], drawn[0])
    build, up = partial(CnnLstm, WORDS + 1), cases[["up"]].to_numpy()

    def inputs(rows: np.ndarray) -> tuple[np.ndarray]:
        return (tokens[rows],)

    weights = train(build, inputs, up, drawn, settings, seed)
    return infer(build, weights, inputs, np.arange(len(cases)))[:, 0]


def encode(texts: pd.Series, training: np.ndarray) -> np.ndarray:
    """Word numbers by frequency in the `training` texts; 0 for padding and for any other word.

    Padding is in front, and no wider than the longest training text needs.
    """
    words = [WORD.findall(text.lower())[:LENGTH] for text in texts]
    common = Counter(word for row in training for word in words[row]).most_common(WORDS)
    number = {word: rank for rank, (word, _) in enumerate(common, 1)}
    width = max(2, *(len(words[row]) for row in training))
    tokens = np.zeros((len(words), width), int)
    for row, text in zip(tokens, words, strict=True):
        row[max(width - len(text), 0) :] = [number.get(word, 0) for word in text[:width]]
    return tokens
