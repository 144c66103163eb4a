"""Fits the learners for each refit date on the rows before it."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.models.ensemble.learners import Job, fit_smooth, fit_trees
from stock_news.models.ensemble.table import DAY_WIDE, FRESH_NEWS, FeatureTable
from stock_news.names import RETURN_TARGETS, SIZE_TARGETS
from stock_news.parallel import cores, parallel_map
from stock_news.parameters.ensemble import EnsembleParameters
from stock_news.prices.history import History
from stock_news.prices.panel import daily_ranks, lag
from stock_news.prices.targets import FEW_STOCKS

HEADS = {
    "close_to_close": "excess",
    "excess_return": "excess",
    "excess_gap": "gap",
    "excess_open_to_close": "session",
    "move_size": "move_size",
    "abnormal_volume": "abnormal_volume",
}
"""The learned score behind each target. Calibration adds the market's own direction."""

_LEAST_ROWS, _LEAST_DAYS = 100, 30
_SCALE_FLOOR = 0.0005
# Each head's share of `ensemble.rounds`, and its learning rate. The faintest signal goes slowest.
_PACE = {"session": (1, 0.05), "excess": (0.65, 0.075), "gap": (0.65, 0.075)}
_PACE_OF_SIZES = (0.7, 0.1)


def scale_label(target: str) -> str:
    """The name of the learned log size of a return, which sets the width of its interval."""
    return f"{target}_scale"


def fit_learners(
    table: FeatureTable,
    history: History,
    dates: list[pd.Timestamp],
    settings: EnsembleParameters,
    seed: int,
) -> list[dict[str, Any]]:
    """For each date: `targets`, the `trees` of each head, and the `smooth` models."""
    outcomes = {name: table.take(history.outcomes.labels(name)) for name in settings.targets}
    heads = {HEADS[name] for name in outcomes}
    directions = {head: _directions(table, history, head) for head in heads - set(SIZE_TARGETS)}
    traded = np.isfinite(table.take(history.total))
    threads = max(cores() // (len(dates) * len(heads)), 1)  # more than 1 where forests are few

    fits: list[dict[str, Any]] = []
    work = []
    for date in dates:
        stop = np.searchsorted(table.day, history.panel.days.searchsorted(date))
        rows = _sample(table, np.flatnonzero(traded[:stop]), settings.max_rows, seed)
        days = len(np.unique(table.day[rows]))
        known = {
            name: values[rows] for name, values in outcomes.items() if _learnable(values[rows])
        }
        if days < _LEAST_DAYS or not known:
            raise Skip(
                f"it needs {_LEAST_DAYS} training days and {_LEAST_ROWS} outcomes of one of "
                f"ensemble.targets; there are {days} days and {len(rows)} rows."
            )
        ranked = history.has_market and len(rows) / days >= FEW_STOCKS
        ways = {HEADS[t]: directions[HEADS[t]][ranked][rows] for t in known if t in RETURN_TARGETS}
        fits.append({"date": f"{date:%Y-%m-%d}", "targets": list(known), "trees": {}, "smooth": {}})
        tasks = _tasks(table.subset(rows), known, ways, settings.rounds, threads, seed)
        work += [(fits[-1][kind], name, task) for kind, name, task in tasks]

    results = parallel_map(
        operator.call, [task for *_, task in work], label="Fitting", threads=True
    )
    for (learners, name, _), result in zip(work, results, strict=True):
        learners[name] = result
    return fits


def _tasks(
    sample: FeatureTable,
    outcomes: dict[str, np.ndarray],
    ways: dict[str, np.ndarray],
    rounds: int,
    threads: int,
    seed: int,
) -> Iterator[tuple[str, str, Callable[[], dict[str, Any]]]]:
    """The kind and the name of each learner of one fit, with a call that fits it."""
    names = [name for name, values in sample.columns.items() if _varies(values)]
    # With one value a day, a feature would let the trees memorise which days were good.
    own = [name for name in names if not name.startswith(DAY_WIDE)]
    sizes = {name: values for name, values in outcomes.items() if name in SIZE_TARGETS}
    scales = {
        scale_label(name): np.log(np.abs(values) + _SCALE_FLOOR)
        for name, values in outcomes.items()
        if name in RETURN_TARGETS
    }
    for head, labels in (ways | sizes).items():
        own_seed = (seed + list(HEADS.values()).index(head)) % 2**31
        job = Job(sample, own if head in ways else names, {head: labels}, head in ways, own_seed)
        share, rate = _PACE.get(head, _PACE_OF_SIZES)
        yield "trees", head, partial(fit_trees, job, int(np.ceil(share * rounds)), rate, threads)
    for name, group in {"ways": ways, "sizes": sizes, "scales": scales}.items():
        if group:
            job = Job(sample, own if group is ways else names, group, group is ways, seed)
            yield "smooth", name, partial(fit_smooth, job, network=group is sizes)


def _directions(table: FeatureTable, history: History, head: str) -> dict[bool, np.ndarray]:
    """A return as a label of unit variance that no outlier can dominate.

    Under True, its rank among the day's stocks; under False, for few stocks, a squashed z-score.
    """
    moves = np.where(history.panel.rows, getattr(history, head), np.nan)
    stocks = np.maximum(np.isfinite(moves).sum(axis=1, keepdims=True), 1)
    rank = (daily_ranks(moves.astype("float32")) - 0.5) / stocks - 0.5
    squashed = np.tanh(moves / lag(history.volatility))
    return {True: table.take(rank * np.sqrt(12)), False: table.take(1.5 * squashed)}


def _sample(table: FeatureTable, rows: np.ndarray, most: int, seed: int) -> np.ndarray:
    """At most `most` of `rows`, at random; those with fresh news are four times as likely."""
    if len(rows) <= most:
        return rows
    luck = np.random.default_rng(seed).random(len(rows))
    luck[table.flag(FRESH_NEWS)[rows]] /= 4
    return rows[np.sort(np.argpartition(luck, most)[:most])]


def _learnable(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).sum() >= _LEAST_ROWS and np.nanstd(values) > 1e-7)


def _varies(values: np.ndarray) -> bool:
    parts = (part.astype("float32") for part in (values[::100], values))  # a few usually tell
    return any(bn.nanmax(part) > bn.nanmin(part) for part in parts)
