"""`ensemble` and its twin as daily models: the learners' scores, blended and calibrated."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from stock_news.digest import digest
from stock_news.errors import Skip
from stock_news.models.ensemble import calibration
from stock_news.models.ensemble.fitting import HEADS, fit_learners, scale_label
from stock_news.models.ensemble.learners import predict_smooth, predict_trees
from stock_news.models.ensemble.overnight import OVERNIGHT_MARKET
from stock_news.models.ensemble.schedule import refit_dates, served
from stock_news.models.ensemble.table import FEED_MISSING, FRESH_NEWS, FeatureTable
from stock_news.models.interface import DailyModel
from stock_news.names import RETURN_TARGETS, TARGETS
from stock_news.parallel import thread_map
from stock_news.parameters.ensemble import EnsembleParameters
from stock_news.prices.history import History
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

Fit = dict[str, Any]

_BATCH = 8000
_CALIBRATION_DAYS = 500
_CALIBRATION_ROWS_A_DAY = 150
_LEAST_TO_CALIBRATE = 10
_LEAST_DAYS_OF_NEWS = 20


def fit_price_only(
    panel: Panel,
    split: Split,
    prices: FeatureTable,
    graphs: State,
    settings: EnsembleParameters,
    seed: int,
) -> State:
    fits = _fit(prices, panel, split, settings, seed)
    return State(fits=fits, graphs=graphs, refit_months=settings.refit_months)


def fit_ensemble(
    panel: Panel,
    split: Split,
    prices: FeatureTable,
    news: FeatureTable,
    reactions: State,
    twin: State,
    settings: EnsembleParameters,
    seed: int,
) -> State:
    """The state holds all that a forecast needs, so no kill can leave parts of two runs."""
    if "skipped" in twin:
        raise Skip(twin["skipped"])
    with_feed = panel.days[np.unique(news.day[~news.flag(FEED_MISSING)])]
    fits = []
    if len(with_feed) > _LEAST_DAYS_OF_NEWS:
        fits = _fit(prices | news, panel, split, settings, seed)
        fits = [fit for fit in fits if pd.Timestamp(fit["date"]) > with_feed[_LEAST_DAYS_OF_NEWS]]
    # No forecast day comes before the test period, nor looks back half a year at news.
    earliest = f"{split.test_start - pd.DateOffset(months=6):%Y-%m-%d}"
    outdated = max(sum(fit["date"] <= earliest for fit in reactions["fits"]) - 1, 0)
    return State(fits=fits, reactions={"fits": reactions["fits"][outdated:]}, twin=twin)


def predict_price_only(
    state: State, panel: Panel, split: Split, prices: FeatureTable
) -> pd.DataFrame:
    return pd.concat(_predict(state["fits"], prices, panel, split))


def predict_ensemble(
    state: State,
    panel: Panel,
    split: Split,
    prices: FeatureTable,
    news: FeatureTable,
    twin: pd.DataFrame,
) -> pd.DataFrame:
    """The twin's prediction stands on days without a feed, and until a fit has seen some news."""
    own = _predict(state["fits"], prices | news, panel, split)
    covered = {date for block in own for date in block["date"].unique()}
    return pd.concat([*own, twin[~twin["date"].isin(covered)].astype(_categories(panel))])


def usable_fit(fits: list[Fit], day: pd.Timestamp) -> Fit | None:
    """The newest fit that has seen nothing of `day` or later."""
    usable = [fit for fit in fits if pd.Timestamp(fit["usable_from"]) <= day]
    return usable[-1] if usable else None


def forecast_rows(
    fit: Fit, table: FeatureTable, rows: np.ndarray
) -> dict[str, dict[str, np.ndarray]]:
    """For each target: `forecast`, `low`, `high` and, for a return, `prob_up`."""
    results = {}
    for target, scores in _scores(fit, table, rows).items():
        if target in fit["calibration"]:
            apply = calibration.apply_return if target in RETURN_TARGETS else calibration.apply_size
            columns = apply(fit["calibration"][target], scores)
            results[target] = {name: values.astype("float32") for name, values in columns.items()}
    return results


def _fit(
    table: FeatureTable, panel: Panel, split: Split, settings: EnsembleParameters, seed: int
) -> list[Fit]:
    history = History(panel, split)
    dates = refit_dates(split, settings.refit_months, panel.forecast_day)
    fits = fit_learners(table, history, dates, settings, seed)
    _calibrate(fits, table, history, split)
    for fit in fits:
        fit["id"] = f"{fit['date']}-{digest(fit)[:8]}"
    return fits


def _calibrate(fits: list[Fit], table: FeatureTable, history: History, split: Split) -> None:
    """Calibrate each fit on what its forerunners said before its first test day.

    The fits that serve the validation period share that period; no test row informs its own day.
    """
    days = history.panel.days
    for fit in fits:
        fit["usable_from"] = f"{max(pd.Timestamp(fit['date']), split.test_start):%Y-%m-%d}"
    training = table.day[table.day < days.searchsorted(split.validation_start)]
    stride = int(np.ceil(len(training) / len(np.unique(training)) / _CALIBRATION_ROWS_A_DAY))
    chosen = (np.arange(len(table.day)) % stride == 0) | table.flag(FRESH_NEWS)
    rows = np.flatnonzero(chosen & (table.day < days.searchsorted(fits[-1]["usable_from"])))

    said = defaultdict(list)
    for fit, stretch in served(fits, days[table.day[rows]]):
        for target, scores in _scores(fit, table, rows[stretch]).items():
            said[target].append((rows[stretch], *scores))
    for fit in fits:
        fit["calibration"] = {}
    for target, parts in said.items():
        at, *columns = map(np.concatenate, zip(*parts, strict=True))
        day, actual = table.day[at], history.outcomes.labels(target)[table.day[at], table.stock[at]]
        learn = (
            calibration.calibrate_return if target in RETURN_TARGETS else calibration.calibrate_size
        )
        for fit in fits:
            stop = days.searchsorted(fit["usable_from"])
            known = (day < stop) & (day >= stop - _CALIBRATION_DAYS) & np.isfinite(actual)
            if known.sum() >= _LEAST_TO_CALIBRATE:
                scores = calibration.Scores(*(column[known] for column in columns))
                fit["calibration"][target] = learn(scores, actual[known], day[known])
    if not fits[0]["calibration"]:
        raise Skip(f"it needs {_LEAST_TO_CALIBRATE} validation rows to calibrate on.")


def _scores(fit: Fit, table: FeatureTable, rows: np.ndarray) -> dict[str, calibration.Scores]:
    batches = np.array_split(rows, len(rows) // _BATCH + 1)
    parts = thread_map(_learned, batches, fit, table, label="Predicting")
    whole = {name: np.concatenate([part[name] for part in parts], dtype=float) for name in parts[0]}
    news, unit = table.flag(FRESH_NEWS)[rows], np.zeros(len(rows))
    market = unit
    if OVERNIGHT_MARKET in table.columns:
        market = np.nan_to_num(table.columns[OVERNIGHT_MARKET][rows].astype(float))
    return {
        target: calibration.Scores(
            whole[HEADS[target]], np.exp(whole.get(scale_label(target), unit)), news, market
        )
        for target in fit["targets"]
    }


def _learned(rows: np.ndarray, fit: Fit, table: FeatureTable) -> dict[str, np.ndarray]:
    """The blend of the learners, for each head and each scale."""
    learners = [*fit["trees"].values(), *fit["smooth"].values()]
    layouts = {tuple(learner["names"]) for learner in learners}
    features = {names: table.matrix(list(names), rows) for names in layouts}
    learned: dict[str, np.ndarray] = {}
    for smooth in fit["smooth"].values():
        learned |= predict_smooth(smooth, features[tuple(smooth["names"])])
    for head, trees in fit["trees"].items():
        grown = predict_trees(trees, features[tuple(trees["names"])])
        learned[head] = trees["share"] * grown + (1 - trees["share"]) * learned[head]
    if {"excess", "gap", "session"} <= learned.keys():
        # A day is its gap and its session, so each can be had twice; the mean is less noisy.
        day, gap, session = learned["excess"], learned["gap"], learned["session"]
        learned["excess"] = (day + 0.9 * session + 0.35 * gap) / 2
        learned["session"] = (session + (day - 0.35 * gap) / 0.9) / 2
    return {name: values.astype("float32") for name, values in learned.items()}


def _predict(
    fits: list[Fit], table: FeatureTable, panel: Panel, split: Split
) -> list[pd.DataFrame]:
    rows = np.flatnonzero(split.scored(panel.days)[table.day] & ~table.flag(FEED_MISSING))
    dates, kinds, blocks = panel.days[table.day[rows]], _categories(panel), []
    for fit, stretch in served(fits, dates):
        tickers = pd.Categorical.from_codes(table.stock[rows[stretch]], dtype=kinds["ticker"])
        for target, columns in forecast_rows(fit, table, rows[stretch]).items():
            codes = np.full(len(tickers), TARGETS.index(target), "int8")
            targets = pd.Categorical.from_codes(codes, dtype=kinds["target"])
            keys = {"date": dates[stretch], "ticker": tickers, "target": targets}
            blocks.append(pd.DataFrame(keys | columns))
    return blocks


def _categories(panel: Panel) -> dict[str, pd.CategoricalDtype]:
    return {"ticker": pd.CategoricalDtype(panel.tickers), "target": pd.CategoricalDtype(TARGETS)}


_SETTINGS = ("params:ensemble", "params:seed")
_TABLES = ("ensemble_price_features", "ensemble_news_features")

PRICE_ONLY = DailyModel(
    "ensemble_price_only",
    fit_price_only,
    predict_price_only,
    learns_from=(_TABLES[0], "peer_graphs", *_SETTINGS),
    predicts_from=_TABLES[:1],
    stage="ensemble",
    quick=True,
)
ENSEMBLE = DailyModel(
    "ensemble",
    fit_ensemble,
    predict_ensemble,
    learns_from=(*_TABLES, "reaction_models", "ensemble_price_only_model", *_SETTINGS),
    predicts_from=(*_TABLES, "ensemble_price_only_predictions"),
    stage="ensemble",
    quick=True,
)
