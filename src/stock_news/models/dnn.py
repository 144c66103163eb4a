"""Peng's network: prices and news to the chance of a rise, on the stock-days that have news."""

from functools import partial
from typing import TYPE_CHECKING, Any

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.errors import Skip, UserError
from stock_news.models.interface import DailyModel
from stock_news.models.rows import TARGET, draw_for_network, row_predictions
from stock_news.parameters.papers import DnnParameters
from stock_news.prices.features import clip, peng_features
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State
from stock_news.text.news_features import terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PRICE_WEIGHT = 0.3
"""Prices identify the day, so at full weight the network memorises the market's past moves."""


def fit(
    panel: Panel,
    split: Split,
    series: State,
    counts: State,
    text: State,
    settings: DnnParameters,
    seed: int,
) -> State:
    """The weights, with the scalers and the fitted `text` parts that they were trained with."""
    if not text["keywords"]:
        raise Skip("the training period has no news about the stocks, or too little.")
    returns = split.outcomes(panel).labels(TARGET)[counts["day"], counts["stock"]]
    known, dates = np.isfinite(returns), panel.days[counts["day"]]
    training, validation = draw_for_network(
        known & split.contains("train", dates),
        known & split.contains("validation", dates),
        settings.max_rows,
        seed,
        "stock-days with news",
    )
    from stock_news.models.networks import Dnn
    from stock_news.models.training import train

    state = State(text=dict(text), features=settings.features, window=settings.window)
    rows = np.r_[training, validation]
    dense, sparse = _features(state, series, counts, rows)
    state["scalers"] = _scalers(dense, sparse, len(training))
    inputs = _scaled(dense, sparse, state["scalers"])
    state["shape"] = [inputs[0].shape[1], inputs[1].shape[1], settings.layers]
    state["usual_move"] = float(np.abs(returns[training]).mean())
    state["weights"] = train(
        partial(Dnn, *state["shape"]),
        partial(batch, *inputs),
        returns[rows, None] > 0,
        (np.arange(len(training)), np.arange(len(training), len(rows))),
        settings,
        seed,
        mixed_precision=True,
    )
    return state


def predict(state: State, panel: Panel, split: Split, series: State, counts: State) -> pd.DataFrame:
    """The forecast is the usual size of a move, times how much likelier a rise is than a fall."""
    from scipy.special import expit

    from stock_news.models.networks import Dnn
    from stock_news.models.training import infer

    if any(state["text"][part] != words for part, words in counts["vocabulary"].items()):
        raise UserError("The saved dnn was trained on other keywords. Run model_training again.")
    rows = np.flatnonzero(split.scored(panel.days)[counts["day"]])
    inputs = partial(batch, *_scaled(*_features(state, series, counts, rows), state["scalers"]))
    logits = infer(partial(Dnn, *state["shape"]), state["weights"], inputs, np.arange(len(rows)))
    prob_up = expit(logits[:, 0])
    forecast = (2 * prob_up - 1) * state["usual_move"]
    day, stock = counts["day"][rows], counts["stock"][rows]
    return row_predictions(panel, split, day, stock, forecast=forecast, prob_up=prob_up)


def batch(dense: np.ndarray, sparse: "csr_array", rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """The arguments of the network for `rows`."""
    words = sparse[rows]
    return dense[rows], words.indices.astype(int), words.indptr.astype(int), words.data


def _features(
    state: State, series: State, counts: State, rows: np.ndarray
) -> tuple[dict[str, np.ndarray], dict[str, "csr_array"]]:
    """The dense and the sparse blocks of the chosen feature groups, not yet standardised."""
    from scipy.sparse import csr_array

    def tf_idf(kind: str) -> "csr_array":
        counted = terms(counts, kind)[rows]
        # Damped, because a large company can be in a hundred sentences a day.
        return counted.sign().multiply(abs(counted).log1p()).multiply(state["text"]["idf"]).tocsr()

    groups, dense, sparse = state["features"], {}, {}
    if "price" in groups:
        day, stock = counts["day"][rows], counts["stock"][rows]
        dense["price"] = peng_features(series, day, stock, state["window"])
    if "categories" in groups:
        dense["categories"] = terms(counts, "categories")[rows].log1p().toarray()
    if "tone" in groups:
        dense["tone"] = terms(counts, "tone")[rows].toarray()
        dense["sentences"] = np.log(terms(counts, "sentences")[rows].toarray())
    if "keywords" in groups:
        sparse["keywords"] = tf_idf("keywords")
    if "polarity" in groups:
        sparse["polarity"] = tf_idf("signed").multiply(state["text"]["polarity"]).tocsr()
    nothing = csr_array((len(rows), 1))
    return dense or {"nothing": nothing.toarray()}, sparse or {"nothing": nothing}


def _scalers(
    dense: dict[str, np.ndarray], sparse: dict[str, "csr_array"], training: int
) -> dict[str, Any]:
    """Scales, from the first `training` rows, that give a wide block no more say than a narrow one.

    Otherwise a hundred noisy price columns would drown the few words of a headline. Keywords share
    one scale, since a scale for each would undo their IDF and polarity.
    """
    scalers: dict[str, Any] = {}
    for name, block in dense.items():
        known = block[:training].astype(float)
        spread = bn.nanstd(known, axis=0)
        scalers[name] = {
            "mean": bn.nanmean(known, axis=0),
            "std": np.where(spread > 0, spread, np.inf),
            "weight": (_PRICE_WEIGHT if name == "price" else 1) / block.shape[1] ** 0.5,
        }
    for name, words in sparse.items():
        scalers[name] = float(np.sqrt(np.square(words[:training].data).sum() / training)) or 1.0
    return scalers


def _scaled(
    dense: dict[str, np.ndarray], sparse: dict[str, "csr_array"], scalers: dict[str, Any]
) -> tuple[np.ndarray, "csr_array"]:
    from scipy.sparse import hstack

    columns = np.hstack(
        [
            clip((block - scalers[name]["mean"]) / scalers[name]["std"]) * scalers[name]["weight"]
            for name, block in dense.items()
        ]
    )
    words = [block / scalers[name] for name, block in sparse.items()]
    return columns, hstack(words, "csr", "float32")


DNN = DailyModel(
    "dnn",
    fit,
    predict,
    learns_from=("price_series", "news_counts", "text_model", "params:dnn", "params:seed"),
    predicts_from=("price_series", "news_counts"),
)
