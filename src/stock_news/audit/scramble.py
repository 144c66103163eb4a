"""Altered copies of the parsed input tables."""

import numpy as np
import pandas as pd

Tables = dict[str, pd.DataFrame]

_PRICES = ["open", "high", "low", "close", "adj_close"]
_DAYS_KEPT = pd.Timedelta(days=30)


def keep_stocks(tables: Tables, tickers: list[str]) -> Tables:
    """Only these stocks' prices. Other tables stay whole, so news links as it did."""
    return tables | {"prices": tables["prices"][tables["prices"]["ticker"].isin(tickers)]}


def scramble_future(
    tables: Tables, day: pd.Timestamp, cutoff: pd.Timestamp, random: np.random.Generator
) -> Tables:
    """Replace everything that was unknown at the `cutoff` of `day`, and restate the past.

    Later rows are thinned, cut off after a month and given new content. Each stock's whole history
    is also rescaled by powers of two, as a vendor does after a split.
    """
    changed = {name: _new_bars(tables[name], day, random) for name in ("prices", "market")}
    for name, time in (("news", "published_at"), ("signals", "available_at")):
        table = tables[name]
        known = table[time] < cutoff
        later = table[~known & (table[time] < cutoff + _DAYS_KEPT)].sample(
            frac=0.8, random_state=random
        )
        others = table.sample(len(later), random_state=random).assign(**{time: later[time].array})
        changed[name] = pd.concat([table[known], others], ignore_index=True)
    universe = tables["universe"]
    changed["universe"] = universe.assign(
        start=universe["start"].mask(universe["start"] > day, universe["start"] + _DAYS_KEPT),
        end=universe["end"].mask(universe["end"] >= day, day),
    )
    changed["companies"] = tables["companies"][~(tables["companies"]["valid_from"] > day)]
    if "earnings" in tables:  # only where a model reads them
        changed["earnings"] = tables["earnings"][tables["earnings"]["date"] < day]
    return tables | changed


def _new_bars(bars: pd.DataFrame, day: pd.Timestamp, random: np.random.Generator) -> pd.DataFrame:
    first_of_day = bars["date"].eq(day) & ~bars["date"].duplicated()
    spared = (random.random(len(bars)) < 0.9) & (bars["date"] < day + _DAYS_KEPT)
    bars = bars[(bars["date"] < day) | spared | first_of_day].copy()
    later = (bars["date"] >= day).to_numpy()

    def noise(spread: float) -> np.ndarray:
        return np.where(later, np.exp(random.normal(0, spread, len(bars))), 1.0)

    stock, tickers = pd.factorize(bars["ticker"])
    price, volume = 2.0 ** random.integers(-3, 4, (2, len(tickers)))[:, stock]
    move = noise(0.04)
    bars[_PRICES] = bars[_PRICES].mul(price * move, axis=0)
    bars["open"] *= noise(0.02)
    bars.loc[later, "high"] = bars[["open", "high", "close"]].max(axis=1)
    bars.loc[later, "low"] = bars[["open", "low", "close"]].min(axis=1)
    bars["volume"] *= volume * noise(0.7)
    bars["total_return"] += move - 1
    return bars


def shuffle_directions(bars: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Validated bars in which a coin has set the direction of every gap and every session."""
    bars = bars.sort_values(["ticker", "date"])
    logs = np.log(bars[_PRICES])
    move = logs["adj_close"].groupby(bars["ticker"]).diff().fillna(0)
    session = (logs["close"] - logs["open"]).fillna(0)
    gap = (move - session) * random.choice([-1, 1], len(bars))
    session *= random.choice([-1, 1], len(bars))
    close = np.exp((gap + session).groupby(bars["ticker"]).cumsum())
    opening = (close / np.exp(session)).where(bars["open"].notna())
    ends = pd.concat([opening, close], axis=1)
    reach = (bars["high"] / bars[["open", "close"]].max(axis=1)).clip(lower=1)
    return bars.drop(columns=["suspect", "copied_open"]).assign(
        open=opening,
        high=ends.max(axis=1) * reach,
        low=ends.min(axis=1) / reach,
        close=close,
        adj_close=close,
        split=np.nan,
        total_return=np.nan,
    )
