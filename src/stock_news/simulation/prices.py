"""Daily prices from market, sector and stock factors, plus the planted reaction to news.

Arrays are days by stocks. Log returns are symmetric about zero apart from the news, so nothing
else forecasts direction.
"""

import numpy as np
import pandas as pd

from stock_news.simulation.events import QUARTER_DAYS

MARKET_TICKER = "SIMIDX"
STOCK_VOLATILITY = 0.012
_GAP_VARIANCE = 0.3
_GAP_SHARE_OF_REACTION = 0.8


def simulate_prices(
    companies: pd.DataFrame,
    dates: pd.DatetimeIndex,
    events: pd.DataFrame,
    effect: float,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the ``prices`` and ``market`` tables."""
    days, stocks = len(dates), len(companies)
    sector = pd.factorize(companies["sector"])[0]
    market_volatility = 0.008 * _clustered(days, 1, rng)
    volatility = STOCK_VOLATILITY * rng.uniform(0.7, 1.4, stocks) * _clustered(days, stocks, rng)
    beta = rng.uniform(0.7, 1.3, stocks)
    overnight, daytime, attention = _reactions(events, days, stocks, effect)

    def part(variance: float, reaction: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        market = market_volatility * _shocks(variance, days, 1, rng)
        sectors = 0.8 * market_volatility * _shocks(variance, days, sector.max() + 1, rng)
        own = _shocks(variance, days, stocks, rng) * (1 + 0.3 * attention) + reaction
        return market, beta * market + sectors[:, sector] + volatility * own

    market_gap, gap = part(_GAP_VARIANCE, _GAP_SHARE_OF_REACTION * overnight)
    market_session, session = part(
        1 - _GAP_VARIANCE, (1 - _GAP_SHARE_OF_REACTION) * overnight + daytime
    )

    fields = _candles(gap, session, volatility, attention, rng)
    unadjust = _corporate_actions(days, stocks, rng)
    for name in ("open", "high", "low", "close"):
        fields[name] *= unadjust
    day = np.arange(days)[:, None]
    listed = (day >= companies["first_day"].to_numpy()) & (day <= companies["last_day"].to_numpy())
    index = _candles(market_gap, market_session, market_volatility, np.zeros((days, 1)), rng)
    return (
        _table(fields, dates, companies["ticker"], listed),
        _table(index, dates, pd.Series([MARKET_TICKER]), np.ones((days, 1), bool)),
    )


def _reactions(
    events: pd.DataFrame, days: int, stocks: int, effect: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the moves due to overnight and to daytime news, and the attention that they draw."""
    events = events[events["day"] < days]
    moves, size = np.zeros((2, days, stocks)), np.zeros((days, stocks))
    day, daytime = events["day"].to_numpy(), 1 - events["overnight"].to_numpy(int)
    for who, move in (("stock", "move"), ("other", "other_move")):
        stock, amount = events[who].to_numpy(), effect * events[move].to_numpy()
        np.add.at(moves, (daytime, day, stock), amount)
        np.add.at(size, (day, stock), np.abs(amount))
    return moves[0], moves[1], np.log1p(size)


def _shocks(variance: float, days: int, columns: int, rng: np.random.Generator) -> np.ndarray:
    """Fat-tailed noise: Student's t with 6 degrees of freedom, whose own variance is 1.5."""
    return rng.standard_t(6, (days, columns)) * np.sqrt(variance / 1.5)


def _clustered(days: int, columns: int, rng: np.random.Generator) -> np.ndarray:
    """A multiplier around 1 whose logarithm decays by 3% a day and has a deviation of 0.3."""
    level = rng.normal(0, 0.3, (days, columns))
    for day in range(1, days):
        level[day] = 0.97 * level[day - 1] + np.sqrt(1 - 0.97**2) * level[day]
    return np.exp(level)


def _candles(
    gap: np.ndarray,
    session: np.ndarray,
    volatility: np.ndarray,
    attention: np.ndarray,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    """Turn log returns into adjusted prices, and volume that follows moves and news."""
    days, columns = gap.shape
    close = rng.uniform(30, 150, columns) * np.exp(np.cumsum(gap + session, axis=0))
    opening = close * np.exp(-session)
    activity = 0.15 * np.log1p(np.abs(gap + session) / volatility) + 0.5 * attention
    typical = (
        rng.lognormal(14, 0.8, columns) * _clustered(days, columns, rng) * np.sqrt(volatility * 100)
    )
    return {
        "open": opening,
        "high": np.maximum(opening, close) * np.exp(rng.exponential(0.4 * volatility)),
        "low": np.minimum(opening, close) * np.exp(-rng.exponential(0.4 * volatility)),
        "close": close,
        "adj_close": close.copy(),
        "volume": np.round(typical * rng.lognormal(activity, 0.2), -2).astype("int64"),
    }


def _corporate_actions(days: int, stocks: int, rng: np.random.Generator) -> np.ndarray:
    """Return traded over adjusted price. Half the stocks pay dividends; one in 15 splits 2 for 1.

    Volume is left as vendors give it, restated for the split.
    """
    day, stock = np.arange(days)[:, None], np.arange(stocks)
    dividends_to_come = (days - 1 - day + rng.integers(QUARTER_DAYS, size=stocks)) // QUARTER_DAYS
    before_split = (day < rng.uniform(0.2, 0.9, stocks) * days) & (stock % 15 == 1)
    return np.where(stock % 2 == 0, 1.005, 1.0) ** dividends_to_come * np.where(before_split, 2, 1)


def _table(
    fields: dict[str, np.ndarray], dates: pd.DatetimeIndex, tickers: pd.Series, listed: np.ndarray
) -> pd.DataFrame:
    day, stock = np.nonzero(listed)
    columns = {name: values[listed].round(4) for name, values in fields.items()}
    return pd.DataFrame({"date": dates[day], "ticker": tickers.array.take(stock), **columns})
