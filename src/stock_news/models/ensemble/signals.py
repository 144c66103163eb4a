"""The user's own factors, each from the first day that could know it."""

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.models.ensemble.price_features import Features
from stock_news.prices.history import History
from stock_news.prices.panel import daily_ranks, rolling_mean

_DAYS = 250


def signal_features(signals: pd.DataFrame, history: History) -> Features:
    """Each factor's latest value, as a rank among the day's stocks and against the past year."""
    panel = history.panel
    signals = signals.sort_values("available_at", kind="stable")
    usable = panel.clock.first_usable_day(signals["available_at"])
    day, stock = panel.days.searchsorted(usable), panel.columns(signals["ticker"])
    placed = usable.notna().to_numpy() & (day < len(panel.days)) & (stock >= 0)
    cell = pd.Series(day * len(panel.tickers) + stock)
    for name in signals.columns.difference(["available_at", "ticker"]):
        given = signals[name].to_numpy(float)
        latest = cell[placed & np.isfinite(given)].drop_duplicates(keep="last")
        values = np.full(panel.rows.shape, np.nan)
        values.flat[latest] = given[latest.index]
        values = np.where(panel.rows, bn.push(values, axis=0), np.nan)

        stocks = np.isfinite(values).sum(axis=1, keepdims=True)
        rank = (daily_ranks(values) - 0.5) / np.maximum(stocks, 1) - 0.5
        yield f"signal {name} rank", rank
        centre = rolling_mean(history.across_stocks(values), _DAYS)
        square = rolling_mean(history.across_stocks(values**2), _DAYS)
        spread = np.sqrt(np.maximum(square - centre**2, 1e-12 * square) + 1e-300)
        yield f"signal {name}", (values - centre) / spread
