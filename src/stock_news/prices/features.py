"""Peng's price features and Tipirisetty's windows, from ratios within each stock's own history."""

import numpy as np
import pandas as pd

from stock_news.parameters.papers import PriceFeaturesParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

_LEVELS = ("close", "open", "high", "low")
_CHANGES = ("volume", "return", "market", "stock_mean")
_USUAL_VOLATILITY, _LEAST_VOLATILITY, _VOLATILITY_DAYS = 0.02, 0.001, 10
_WILD = 5
"""In standard deviations. Inputs and labels are clipped here, so one bad print cannot dominate."""


def daily_series(panel: Panel, split: Split, settings: PriceFeaturesParameters) -> State:
    """Day-by-stock series from which the windows are cut. Row `t` is known at the close of `t`.

    Prices and their averages are logs; a day without a trade repeats the last close. `volatility`
    is the trailing root mean square of daily log returns.
    """
    outcomes = split.outcomes(panel)
    close = pd.DataFrame(panel.close).ffill()
    prices = {name: pd.DataFrame(getattr(panel, name)).fillna(close) for name in _LEVELS}
    returns, change = np.log(close / close.shift()), close.diff()
    up, down = (move.clip(lower=0).ewm(span=settings.rsi_span).mean() for move in (change, -change))
    variance = (returns**2).ewm(span=settings.volatility_span, min_periods=_VOLATILITY_DAYS).mean()
    series = {
        "return": returns,
        "volume": outcomes["abnormal_volume"],
        "market": outcomes.market[:, :1],
        "stock_mean": outcomes.stock_mean[:, :1],
        "rsi": up / (up + down),
        "volatility": np.sqrt(variance).fillna(_USUAL_VOLATILITY).clip(lower=_LEAST_VOLATILITY),
    }
    state = State({name: np.array(values, "float32") for name, values in series.items()})
    for name, values in prices.items():
        state[name] = np.log(values).to_numpy("float32")
    for name in ("close", "open"):
        average = prices[name].ewm(span=settings.ema_span).mean()
        state[f"ema_{name}"] = np.log(average).to_numpy("float32")
    return state


def peng_features(series: State, day: np.ndarray, stock: np.ndarray, window: int) -> np.ndarray:
    """For each row, the fields of the `window` days before it, their two differences, EMA and RSI.

    Prices are relative to the previous close. A value is NaN where the input lacks it.
    """

    def recent(name: str) -> np.ndarray:
        return _before(series[name], day, stock, window)

    last, unit = recent("close")[:, -1:], recent("volatility")[:, -1:]
    fields = [(recent(name) - last) / unit for name in _LEVELS]
    fields += [recent(name) / (unit if name == "return" else 1) for name in _CHANGES]
    differences = [np.diff(field, order) for order in (1, 2) for field in fields]
    averages = [(recent(name) - last) / unit for name in ("ema_close", "ema_open")]
    return np.hstack([*fields, *differences, *averages, recent("rsi")])


def price_windows(
    series: State, day: np.ndarray, stock: np.ndarray, steps: int, size: int
) -> np.ndarray:
    """The `steps` windows of `size` closes before each row, as a (row, step, size) array.

    Each window is relative to the last close of the one before, in units of `window_unit`.
    """
    closes = _before(series["close"], day, stock, steps * size + 1)
    windows = closes[:, 1:].reshape(len(day), steps, size) - closes[:, :-1:size, None]
    return clip(windows / window_unit(series, day, stock, size)[:, :, None])


def window_unit(series: State, day: np.ndarray, stock: np.ndarray, size: int = 1) -> np.ndarray:
    """A column with the stock's usual move over `size` days, as known before each row."""
    return _before(series["volatility"], day, stock, 1) * size**0.5


def next_window(returns: np.ndarray, day: np.ndarray, stock: np.ndarray, size: int) -> np.ndarray:
    """The returns from the close before each row to each of the next `size` closes."""
    return np.cumprod(1 + _before(returns, day + size, stock, size), axis=1) - 1


def clip(standardised: np.ndarray) -> np.ndarray:
    """Standardised values with the wild ones reined in, and the unknown ones at zero."""
    return np.nan_to_num(standardised).clip(-_WILD, _WILD).astype("float32", copy=False)


def _before(values: np.ndarray, day: np.ndarray, stock: np.ndarray, length: int) -> np.ndarray:
    days = day[:, None] + np.arange(-length, 0)
    # A market-wide series has one column for all stocks.
    picked = values[days.clip(0, len(values) - 1), stock[:, None] % values.shape[1]]
    return np.where((days >= 0) & (days < len(values)), picked, np.nan)
