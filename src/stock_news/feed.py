"""Tells a quiet day from a day on which the whole news feed was missing."""

import numpy as np
import pandas as pd

from stock_news.prices.panel import Panel

_WINDOW = 20
LOOKBACK = 2 * _WINDOW
"""Trading days of earlier news on which a day's judgement can depend."""
_BUSY = 8
_TRICKLE = 0.1


def judge_feed(news: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """For each `date`: the `stories` since the last cutoff, and whether the feed was `missing`.

    It is missing when a busy feed falls under a tenth of its usual flow, or when any feed has
    been silent for 20 trading days. Only stories from before the day's cutoff count.
    """
    day = panel.days.get_indexer(panel.clock.first_usable_day(news["published_at"]))
    stories = pd.Series(np.bincount(day[day >= 0], minlength=len(panel.days)))
    flow = stories.rolling(_WINDOW, min_periods=1).mean()
    # The usual flow is held at its last value through a silence, which would otherwise erode it.
    usual = flow.where(stories > 0).shift().ffill(limit=_WINDOW - 1)
    silent = usual.isna() & (stories == 0)
    trickling = (usual >= _BUSY) & (stories < _TRICKLE * usual)
    return pd.DataFrame({"date": panel.days, "stories": stories, "missing": silent | trickling})
