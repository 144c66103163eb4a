"""Tells a quiet day from a day on which the whole news feed was missing."""

import numpy as np
import pandas as pd

from stock_news.prices.panel import Panel

_WINDOW = 20
LOOKBACK = 2 * _WINDOW
"""Trading days of earlier news on which a day's judgement can depend."""
_BUSY = 8
_TRICKLE = 0.1


def judge_feed(news: pd.DataFrame, panel: Panel, until: pd.Timestamp | None = None) -> pd.DataFrame:
    """For each `date`: the `stories` since the last cutoff, and whether the feed was `missing`.

    It is missing when a busy feed falls under a tenth of its usual flow, over the whole day or
    since the close, or when any feed has been silent for 20 trading days. Only stories from before
    the day's cutoff count. Give `until` where the news ends before the last day's cutoff.
    """
    usable = panel.clock.first_usable_day(news["published_at"])
    overnight = usable == panel.clock.reaction_day(news["published_at"])
    stories, since_close = (
        dates.value_counts().reindex(panel.days, fill_value=0).reset_index(drop=True)
        for dates in (usable, usable[overnight])
    )
    silent = _usual(stories).isna() & (stories == 0)
    elapsed = np.ones(len(stories))  # the share of each night that the news covers
    if until is not None:
        last, today = panel.clock.sessions(panel.days[-2], panel.days[-1]).itertuples()
        night = today.cutoff - last.close + pd.Timedelta(seconds=1)
        elapsed[-1] = np.clip((until - last.close) / night, 0, 1) if until < today.cutoff else 1
    missing = silent | _trickling(stories, 1) | _trickling(since_close, elapsed)
    return pd.DataFrame({"date": panel.days, "stories": stories, "missing": missing})


def _usual(stories: pd.Series) -> pd.Series:
    # Held at its last value through a silence, which would otherwise erode it.
    flow = stories.rolling(_WINDOW, min_periods=1).mean()
    return flow.where(stories > 0).shift().ffill(limit=_WINDOW - 1)


def _trickling(stories: pd.Series, elapsed: np.ndarray | float) -> pd.Series:
    usual = _usual(stories) * elapsed
    return (usual >= _BUSY) & (stories < _TRICKLE * usual)
