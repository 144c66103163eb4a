"""The table that every study returns, and the scores that fill it."""

import logging
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stock_news.errors import Skip
from stock_news.scoring.statistics import day_interval, mcc, ratio_interval
from stock_news.studies.protocols import Protocol

logger = logging.getLogger(__name__)
Inputs = ParamSpec("Inputs")

ALWAYS_UP = "baseline_always_up"
NO_CHANGE = "baseline_no_change"


class Score(NamedTuple):
    """A value, its 95% interval, and the number of cases behind it."""

    value: float
    low: float = np.nan
    high: float = np.nan
    samples: int | None = None


class Row(NamedTuple):
    """A line of `08_reporting/studies/<name>.csv`. docs/papers.md describes the columns."""

    experiment: str
    variant: str
    protocol: str
    metric: str
    value: float = np.nan
    paper_value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    samples: int | None = None
    looks_ahead: bool = False
    note: str = ""


def study(run: Callable[Inputs, Iterator[Row]]) -> Callable[Inputs, pd.DataFrame]:
    """Make a generator of rows return the result table. A `Skip` becomes a row with its reason."""

    @wraps(run)
    def tabulate(*args: Inputs.args, **kwargs: Inputs.kwargs) -> pd.DataFrame:
        found: list[Row] = []
        try:
            found += run(*args, **kwargs)
        except Skip as reason:
            found.append(skipped("all", str(reason)))
        for what, why in {
            (row.experiment, row.note): 0 for row in found if row.metric == "skipped"
        }:
            logger.warning("Skipped %s of %s: %s", what, run.__name__, why)
        types: dict[str, Any] = Row.__annotations__ | {"samples": "Int64"}
        return pd.DataFrame(found, columns=Row._fields).astype(types)

    return tabulate


def rows(
    experiment: str,
    variant: str,
    protocol: Protocol,
    scores: Mapping[str, Score],
    paper: Mapping[str, float] | None = None,
    *,
    looks_ahead: str = "",
    note: str = "",
) -> Iterator[Row]:
    """A row for each metric. `looks_ahead` says how the rows do so, and is empty if they do not."""
    for metric, score in scores.items():
        yield Row(
            experiment,
            variant,
            protocol,
            metric,
            paper_value=(paper or {}).get(metric, np.nan),
            looks_ahead=bool(looks_ahead),
            note=f"{looks_ahead} {note}".strip(),
            **score._asdict(),
        )


def skipped(experiment: str, reason: str, protocol: Protocol | None = None) -> Row:
    """The row that stands for an experiment that the input cannot support."""
    return Row(experiment, "", protocol or "", "skipped", note=reason)


def ratio(dates: ArrayLike, numerator: ArrayLike, denominator: ArrayLike) -> Score:
    """The ratio of two sums over cases, with an interval that resamples their `dates`."""
    return Score(*ratio_interval(dates, numerator, denominator), samples=np.size(dates))


def mean(dates: ArrayLike, values: ArrayLike) -> Score:
    """The mean over cases, with an interval that resamples their `dates`."""
    return ratio(dates, values, 1)


def direction(dates: ArrayLike, called_up: ArrayLike, went_up: ArrayLike) -> dict[str, Score]:
    """The accuracy and the MCC of calls. For `ALWAYS_UP`, pass `called_up=True`."""
    called, went = np.broadcast_arrays(np.asarray(called_up, bool), np.asarray(went_up, bool))
    return {
        "accuracy": mean(dates, called == went),
        "mcc": Score(*day_interval(mcc, dates, called, went), samples=len(went)),
    }
