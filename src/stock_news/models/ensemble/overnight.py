"""What the night's headlines say about the whole market, ahead of each day."""

import numpy as np
import pandas as pd

from stock_news.models.ensemble.price_features import Features
from stock_news.prices.history import History, slope
from stock_news.prices.panel import Panel, lag, rolling_mean
from stock_news.text.market_reports import market_direction

OVERNIGHT_MARKET = "market_overnight"

_FADE_HOURS = 3


def read_overnight_market(news: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """For each `date`, the `move` that reports from the previous close to its cutoff describe.

    It is about 1 for a clear rise. Later reports count for more, as do those of index futures.
    """
    reports = market_direction(news["title"]).join(news[["published_at", "title"]])
    reports = reports.drop_duplicates(["published_at", "title"])  # a story has a row for each tag
    times = reports["published_at"]
    date = panel.clock.first_usable_day(times)
    day = panel.days.get_indexer(date)
    fresh = (day >= 0) & (date == panel.clock.reaction_day(times)).to_numpy()
    reports, day = reports[fresh], day[fresh]
    weight = np.exp(-panel.hours_to_cutoff(day, reports["published_at"]) / _FADE_HOURS)
    weight *= np.where(reports["futures"], 1, 0.5)
    total, mass = (
        np.bincount(day, values, len(panel.days))
        for values in (weight * reports["direction"].to_numpy(), weight)
    )
    return pd.DataFrame({"date": panel.days, "move": total / np.sqrt(mass + 0.2)})


def overnight_features(move: np.ndarray, history: History) -> Features:
    """When futures point up, the stocks that amplify the market open ahead of it."""
    market, way = history.outcomes.market, np.tanh(move[:, None])
    yield OVERNIGHT_MARKET, way
    yield "market_overnight_size", np.abs(move[:, None])

    def relative(beta: np.ndarray) -> np.ndarray:
        beta = np.clip(lag(beta), -1, 2)
        return beta - history.market_part(beta)

    swing = rolling_mean(np.abs(market[:, :1]), 20)
    dispersion = rolling_mean(history.across_stocks(np.abs(history.excess)), 20)
    exposure = way * relative(history.beta)
    yield "quoted_market", exposure
    yield "quoted_market_swing", exposure * lag(np.minimum(swing / dispersion, 3))
    yield "quoted_market_gap", way * relative(slope(history.gap, market[:, 1:2], 250, least=10))
