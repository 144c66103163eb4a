"""The training, validation and test periods, and what is settled on the first of them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd

from stock_news.errors import UserError
from stock_news.parameters.core import SplitParameters
from stock_news.prices.panel import Panel
from stock_news.prices.targets import FEW_STOCKS, Outcomes, open_lags

Period = Literal["train", "validation", "test"]

_DATES = ("train_start", "validation_start", "test_start", "test_end")
_YEAR = 252
_SHORT_FEED = 100
_DAY = pd.Timedelta(days=1)


@dataclass(frozen=True)
class Split:
    """Each period runs up to the start of the next; `test_end` is included."""

    train_start: pd.Timestamp
    validation_start: pd.Timestamp
    test_start: pd.Timestamp
    test_end: pd.Timestamp
    headline_target: str = "excess_return"
    lagging_open: bool = False
    attrs: dict[str, Any] = field(default_factory=dict, compare=False)

    def contains(self, period: Period, dates: pd.DatetimeIndex | pd.Series) -> np.ndarray:
        """Which of `dates` fall in `period`."""
        start, stop = {
            "train": (self.train_start, self.validation_start),
            "validation": (self.validation_start, self.test_start),
            "test": (self.test_start, self.test_end + _DAY),
        }[period]
        return np.asarray((dates >= start) & (dates < stop))

    def scored(self, dates: pd.DatetimeIndex | pd.Series) -> np.ndarray:
        """Which of `dates` get a prediction: the validation and test periods."""
        return self.contains("validation", dates) | self.contains("test", dates)

    def outcomes(self, panel: Panel) -> Outcomes:
        return Outcomes(panel, self.lagging_open)

    def to_state(self) -> dict[str, Any]:
        dates = {name: f"{getattr(self, name):%Y-%m-%d}" for name in _DATES}
        return dates | {"headline_target": self.headline_target, "lagging_open": self.lagging_open}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Split":
        return cls(**(state | {name: pd.Timestamp(state[name]) for name in _DATES}))


def resolve_split(given: SplitParameters, panel: Panel, feed: pd.DataFrame) -> Split:
    """Fill in the dates not given, sharing out the span of dense news 60 : 20 : 20."""
    dates = {name: pd.Timestamp(date) for name, date in given if date is not None}
    stories = feed.set_index("date")["stories"].iloc[:-1]
    span = _dense_span(stories.loc[dates.get("train_start") : dates.get("test_end")])
    if span.empty:
        span = stories.index
    if "test_start" not in dates:
        later = span[span >= dates.get("validation_start", span[0])]
        share = 0.5 if "validation_start" in dates else 0.8
        dates["test_start"] = _share_out(later, share) if len(later) else panel.forecast_day
        dates.setdefault("test_end", span[-1] if len(later) else panel.days[-2])
    dates.setdefault("test_end", panel.days[-2])
    if "validation_start" not in dates:
        earlier = _dense_span(stories.loc[dates.get("train_start") : dates["test_start"] - _DAY])
        dates["validation_start"] = _share_out(earlier, 0.75) if len(earlier) else panel.days[0]
    # Judged on the training period alone, so that later news cannot move it.
    before = _dense_span(stories.loc[: dates["validation_start"] - _DAY])
    dates.setdefault("train_start", before[0] if len(before) else panel.days[0])

    split = Split(*(dates[name] for name in _DATES))
    if any(date is not None for _, date in given):
        _check(split, panel)
    training = split.contains("train", panel.days)
    few = panel.rows[training].any(axis=0).sum() < FEW_STOCKS
    no_market = np.isnan(panel.index_returns[training, 0]).all()
    return replace(
        split,
        headline_target="close_to_close" if few and no_market else "excess_return",
        lagging_open=open_lags(panel, training),
    )


def _dense_span(stories: pd.Series) -> pd.DatetimeIndex:
    """The days from the first to the last with a tenth of the flow that a typical story sees."""
    if not stories.any():
        return stories.index
    flow = stories.rolling(21, center=True, min_periods=1).mean()
    typical = np.quantile(flow, 0.5, weights=stories, method="inverted_cdf")
    dense = stories.index[(flow >= 0.1 * typical) & (stories > 0)]
    span = stories.loc[dense[0] : dense[-1]].index
    # A feed that has only just begun must not cost the price models their years of history.
    return stories.index if len(span) < _SHORT_FEED and len(stories) > 3 * len(span) else span


def _share_out(days: pd.DatetimeIndex, share: float) -> pd.Timestamp:
    day = days[int(share * len(days))]
    # On a month's start, the split stays put (and the cache stays valid) as days are added.
    return day.replace(day=1) if len(days) > _YEAR else day


def _check(split: Split, panel: Panel) -> None:
    days = panel.days[:-1][panel.rows[:-1].any(axis=1)]
    periods: tuple[Period, ...] = ("train", "validation", "test")
    for period, (start, stop) in zip(periods, pairwise(_DATES), strict=True):
        if not split.contains(period, days).any():
            raise UserError(
                f"The {period} period is empty: split.{start} is {getattr(split, start):%Y-%m-%d} "
                f"and split.{stop} is {getattr(split, stop):%Y-%m-%d}, while prices run from "
                f"{panel.days[0]:%Y-%m-%d} to {panel.days[-2]:%Y-%m-%d}. "
                "Choose dates in that range and in order, or leave them unset."
            )
