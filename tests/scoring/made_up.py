"""Markets and predictions made from arrays, so that no model has to be trained."""

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.models.collector import collect
from stock_news.models.interface import as_predictions
from stock_news.prices.panel import build_panel
from stock_news.split import Split


def market(opens, closes, test_from, cutoff="pre_open", tickers=None, **tables):
    """A panel and a split from day-by-stock prices. Validation is the ten days before the test."""
    closes = np.asarray(closes, float)
    clock = Clock(cutoff=cutoff)
    days = clock.days(pd.Timestamp("2015-01-02"), pd.Timestamp("2025-01-01"))[: len(closes)]
    tickers = tickers or [f"S{number:03}" for number in range(closes.shape[1])]
    prices = pd.DataFrame(
        {
            "date": days.repeat(len(tickers)),
            "ticker": np.tile(tickers, len(days)),
            "open": np.ravel(opens),
            "close": closes.ravel(),
            "adj_close": closes.ravel(),
            "volume": np.random.default_rng(0).lognormal(10, 0.4, closes.size),
        }
    )
    split = Split(days[0], days[max(test_from - 10, 1)], days[test_from], days[-1])
    return build_panel(prices.dropna(subset="close"), clock, **tables), split


def random_prices(days, stocks, seed=0):
    """Opens and closes of stocks that move together."""
    rng = np.random.default_rng(seed)
    steps = rng.normal(0, 0.01, (2 * days, stocks)) + rng.normal(0, 0.005, (2 * days, 1))
    path = 100 * np.exp(steps.cumsum(axis=0))
    return path[0::2], path[1::2]


def gather(panel, split, models):
    """The predictions table for `{model: {target: {"forecast": array, ...}}}`."""
    tables = {
        model: pd.concat(as_predictions(panel, split, name, **own) for name, own in targets.items())
        for model, targets in models.items()
    }
    return collect(panel, split, tables)


def peeking(actual, skill, seed):
    """A model's arrays whose forecast is noise plus `skill` times what happened."""
    spread = np.nanstd(actual) or 1
    noise = np.random.default_rng(seed).normal(size=actual.shape)
    score = (noise + skill * np.nan_to_num(actual - np.nanmean(actual)) / spread).round(2)
    forecast = np.nanmean(actual) + 0.1 * spread * score
    interval = {"low": forecast - 1.28 * spread, "high": forecast + 1.28 * spread}
    return {"forecast": forecast, "prob_up": 1 / (1 + np.exp(-0.2 * score))} | interval
