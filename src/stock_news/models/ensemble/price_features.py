"""What the ensemble knows about prices. Every value is a ratio within a stock's own history."""

from collections.abc import Iterator
from itertools import chain

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.prices.history import VOLATILITY_FLOOR, History, slope
from stock_news.prices.panel import Panel, lag, rolling_max, rolling_mean
from stock_news.prices.targets import SIZE_FLOOR

Features = Iterator[tuple[str, np.ndarray]]
"""Named arrays that broadcast to day by stock."""

LOOKBACK = 330
"""Trading days of prices on which a row's features can depend."""

_SMALL = 0.0002


def price_features(history: History) -> list[Features]:
    """Row `t` uses prices up to the close of day `t - 1`, and the calendar of day `t`.

    The groups can be computed side by side. Only the last uses pandas, whose indexes are not safe
    to share between threads.
    """
    lagged: list[Features] = [
        ((name, lag(known_at_close)) for name, known_at_close in group(history))
        for group in (_returns, _candles, _activity)
    ]
    return [*lagged, chain(_seasons(history), _calendar(history.panel))]


def _returns(history: History) -> Features:
    scale = history.volatility
    parts = {"excess": history.excess, "gap": history.gap, "session": history.session}
    for name, values in parts.items():
        for days in (1, 5, 20, 60, 250):
            yield f"{name}_{days}", rolling_mean(values, days) * np.sqrt(days) / scale
    yield "excess_before", lag(history.excess) / scale
    yield "total_1", history.total / scale
    for days in (20, 120):
        yield f"gap_sign_{days}", rolling_mean(np.sign(np.round(history.gap, 8)), days)
    yield "excess_sign_250", rolling_mean(np.sign(np.round(history.excess, 8)), 250)
    market, beta = history.outcomes.market[:, :1], history.beta
    yield "beta", beta
    residual = history.excess - beta * market
    for days in (1, 5):
        yield f"residual_{days}", rolling_mean(residual, days) * np.sqrt(days) / scale
        yield f"beta_market_{days}", beta * rolling_mean(market, days) * np.sqrt(days) / scale
    yield "follows_market", slope(history.excess, lag(market), 250, least=60)
    yield "follows_itself", slope(history.excess, lag(history.excess), 250, least=60)
    heavy = np.clip(history.volume, 0, 1.5)
    for days in (5, 60):
        yield f"excess_on_volume_{days}", rolling_mean(history.excess * heavy, days) / scale


def _candles(history: History) -> Features:
    panel = history.panel
    span = np.log(panel.high / panel.low)
    usual = rolling_mean(span, 60) + VOLATILITY_FLOOR
    place = history.close_in_range / usual
    for days in (1, 5, 60):
        own = rolling_mean(place, days)
        yield f"close_in_range_{days}", own - history.market_part(own)
    yield "upper_shadow", np.log(panel.high / np.maximum(panel.open, panel.close)) / usual
    yield "lower_shadow", np.log(np.minimum(panel.open, panel.close) / panel.low) / usual
    for days in (1, 5, 20):
        yield f"range_{days}", np.log(rolling_mean(span, days) + SIZE_FLOOR)
    yield "range_surprise", span / usual
    for days in (10, 250):
        for name, sign in (("high", 1), ("low", -1)):
            distance = np.log(panel.close / (sign * rolling_max(sign * panel.close, days)))
            yield f"from_{name}_{days}", distance / history.volatility / np.sqrt(days)


def _activity(history: History) -> Features:
    size = history.outcomes.labels("move_size")
    for days in (5, 20, 60, 250):
        yield f"size_{days}", rolling_mean(size, days)
    for name, moves in (("total", history.total), ("gap", history.gap)):
        for days in (10, 60):
            yield f"{name}_size_{days}", np.log(rolling_mean(np.abs(moves), days) + _SMALL)
    for days in (5, 20, 60):
        swing = rolling_mean(np.abs(history.outcomes.market[:, :1]), days)
        yield f"market_swing_{days}", np.log(swing + _SMALL)
    yield "move_surprise", np.abs(history.excess) / history.volatility
    log_volume = history.panel.log_volume
    usual = rolling_mean(log_volume, 60, least=20)
    for days in (1, 2, 5, 20, 250):
        yield f"volume_{days}", rolling_mean(log_volume, days) - usual
    market_volume = history.market_part(history.volume)
    yield "own_volume_1", history.volume - market_volume
    yield "volume_spread", rolling_mean(np.abs(history.volume - market_volume), 120)
    yield "market_volume_1", market_volume
    yield "market_volume_10", rolling_mean(market_volume, 10)
    yield "market_1", history.outcomes.market[:, :1]
    yield "market_size_5", rolling_mean(history.across_stocks(size), 5)
    spikes = np.nan_to_num(np.round(history.volume - market_volume, 8), nan=-9)
    yield "days_since_busiest", bn.move_argmax(_padded(spikes, 70), 70, axis=0)[70:]


def _padded(values: np.ndarray, rows: int) -> np.ndarray:
    return np.pad(values, ((rows, 0), (0, 0)), constant_values=-9)


def _seasons(history: History) -> Features:
    """The same weekday a quarter and a year ago, which anticipates earnings and holidays."""
    days = history.panel.days
    market_volume = history.market_part(history.volume)
    own = history.volume - market_volume
    jolt = own - lag(rolling_mean(own, 5))

    def earlier(values: np.ndarray, weeks: int) -> np.ndarray:
        rows = days.get_indexer(days - pd.Timedelta(weeks=weeks))
        return np.where(rows[:, None] >= 0, values[rows], np.nan)

    for weeks in (13, 26, 52):
        yield f"volume_{weeks}_weeks_ago", earlier(jolt, weeks)
    yield "volume_near_13_weeks_ago", lag(rolling_mean(own, 7), 60)
    yield "volume_near_52_weeks_ago", lag(rolling_mean(own, 5), 249)
    yield (
        "excess_near_52_weeks_ago",
        lag(rolling_mean(history.excess, 21), 241) / lag(history.volatility),
    )
    yield "market_volume_52_weeks_ago", earlier(market_volume - lag(market_volume), 52)


def _calendar(panel: Panel) -> Features:
    """Nothing here looks at later sessions: an unscheduled closure was not known beforehand."""
    days = panel.days
    sessions = panel.clock.sessions(days[0], days[-1])
    hours = ((sessions["close"] - sessions["open"]) / pd.Timedelta(hours=1)).to_numpy()
    third_friday = (days.day_of_week == 4) & (days.day > 14) & (days.day < 22)
    expiry = third_friday * (1.0 + (days.month % 3 == 0))
    columns = {
        "monday": days.day_of_week == 0,
        "friday": days.day_of_week == 4,
        "days_shut": days.to_series().diff().dt.days,
        "session_hours": hours,
        "session_hours_before": lag(hours),
        "expiry": expiry,
        "expiry_before": lag(expiry),
        "month_end": (days + pd.offsets.BDay()).month != days.month,
        "year_end": (days.month == 12) * np.maximum(days.day - 19, 0),
    }
    for name, values in columns.items():
        yield f"calendar_{name}", np.asarray(values, float)[:, None]
