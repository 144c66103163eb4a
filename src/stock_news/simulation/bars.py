"""Five-minute bars that agree with a simulated market's daily prices and news."""

import numpy as np
import pandas as pd

from stock_news.simulation.market import simulate
from stock_news.simulation.prices import STOCK_VOLATILITY

_BAR = pd.Timedelta(minutes=5)
_REACTION_BARS = 3


def simulate_bars(
    *,
    stocks: int = 4,
    start: str = "2023-01-03",
    days: int = 60,
    stories_per_stock_day: float = 4.0,
    effect: float = 1.0,
    body_share: float = 0.3,
    tagged: bool = True,
    seed: int = 0,
) -> dict[str, pd.DataFrame]:
    """Return the tables of ``simulate_market`` and ``bars``, from each day's open to its close.

    The reaction to a story out during the session is spread over the three bars that start after
    it, so it is complete 20 minutes after publication.
    """
    tables, events, hours = simulate(
        stocks, start, days, stories_per_stock_day, effect, body_share, tagged, seed
    )
    rng = np.random.default_rng([seed, 1])
    prices = tables["prices"]
    sessions = hours.loc[prices["date"]]
    count = ((sessions["close"] - sessions["open"]) // _BAR).to_numpy()
    row = np.repeat(np.arange(len(prices)), count)
    daily = prices.iloc[row].reset_index(drop=True)
    timestamp = sessions["open"].array.take(row) + daily.groupby(row).cumcount().to_numpy() * _BAR
    keys = pd.MultiIndex.from_arrays([timestamp, daily["ticker"]], names=["timestamp", "ticker"])

    events = events[~events["overnight"]]
    tickers = tables["companies"]["ticker"].array.take(events["stock"].to_numpy())
    first_bar = events["published_at"].dt.floor(_BAR) + _BAR
    step = events["move"] * effect * STOCK_VOLATILITY / _REACTION_BARS
    returns = rng.normal(0, STOCK_VOLATILITY / np.sqrt(78), len(row))
    for lag in range(_REACTION_BARS):
        reaction = step.groupby([first_bar + lag * _BAR, tickers]).sum()
        returns += reaction.reindex(keys, fill_value=0).to_numpy()
    shortfall = np.log(prices["close"] / prices["open"]).to_numpy() - np.bincount(row, returns)
    returns += (shortfall / count)[row]

    close = daily["open"] * np.exp(pd.Series(returns).groupby(row).cumsum())
    opening = close * np.exp(-returns)
    wick = np.exp(rng.exponential(0.0004, (2, len(row))))
    activity = rng.lognormal(0, 0.4, len(row)) * (1 + np.abs(returns) * 500)
    bars = keys.to_frame(index=False).assign(
        open=opening.round(4),
        high=(np.maximum(opening, close) * wick[0]).round(4),
        low=(np.minimum(opening, close) / wick[1]).round(4),
        close=close.round(4),
        volume=(daily["volume"] * activity / np.bincount(row, activity)[row]).astype("int64"),
    )
    extremes = bars.groupby(row).agg(high=("high", "max"), low=("low", "min"))
    return tables | {
        "prices": prices.assign(high=extremes["high"], low=extremes["low"]),
        "bars": bars,
    }
