"""From forecasts to orders, and from orders to daily returns."""

from typing import NamedTuple

import bottleneck as bn
import numpy as np

from stock_news.prices.panel import daily_ranks
from stock_news.trading.venue import CLOSE, OPEN, Venue

LONG_SHORT, LONG_ONLY, BUY_AND_HOLD = "long_short", "long_only", "buy_and_hold"


class Account(NamedTuple):
    """Each day's results, as shares of the capital at the previous close."""

    gross: np.ndarray
    turnover: np.ndarray
    """Purchases plus sales."""

    def net(self, cost_bp: float) -> np.ndarray:
        return np.maximum(self.gross - self.turnover * cost_bp / 1e4, -1)


def quantile_of(signal: np.ndarray, quantiles: int) -> np.ndarray:
    """Each stock's quantile on its day, from 1 (lowest) up; 0 where it has no signal.

    Equal signals share a quantile. A day on which all are equal ranks nothing.
    """
    others = np.isfinite(signal).sum(axis=1, keepdims=True) - 1
    place = (daily_ranks(signal) - 1) * quantiles / np.maximum(others, 1)
    varies = (bn.nanmax(signal, axis=1) > bn.nanmin(signal, axis=1))[:, None]
    return np.nan_to_num(np.maximum(np.ceil(place), 1)).astype("int8") * varies


def target_weights(signal: np.ndarray, quantiles: int) -> dict[str, np.ndarray]:
    """Equal weights in the top quantile, alone or against the bottom one with half on each side.

    A lone stock cannot be ranked, so it is bought or sold on the sign of its forecast.
    """
    if signal.shape[1] == 1:
        side = np.sign(np.nan_to_num(signal))
        return {LONG_SHORT: side, LONG_ONLY: np.maximum(side, 0)}
    quantile = quantile_of(signal, quantiles)
    long, short = _equally(quantile == quantiles), _equally(quantile == 1)
    both_sides = long.any(axis=1, keepdims=True) & short.any(axis=1, keepdims=True)
    return {LONG_SHORT: (long - short) / 2 * both_sides, LONG_ONLY: long}


def rebalance(venue: Venue, weights: np.ndarray, hold_overnight: bool) -> Account:
    """Trade to `weights` at each day's entry."""
    orders = {(day, venue.entry): wanted for day, wanted in enumerate(weights)}
    if venue.entry == OPEN and not hold_overnight:
        orders |= {(day, CLOSE): np.zeros(weights.shape[1]) for day in range(len(weights))}
    return _trade(venue, orders)


def buy_and_hold(venue: Venue) -> Account:
    """Equal amounts of every stock on the first day, and no trade after it."""
    first = int(venue.eligible.any(axis=1).argmax())
    return _trade(venue, {(first, venue.entry): _equally(venue.eligible)[first]})


def _equally(chosen: np.ndarray) -> np.ndarray:
    return chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)


def _trade(venue: Venue, orders: dict[tuple[int, int], np.ndarray]) -> Account:
    """Follow `orders`, the weights wanted at each (day, open or close).

    An order for a stock with no price does not fill: its share stays in cash, and a position in
    it stays open and takes the whole move when trading resumes.
    """
    days, _, stocks = venue.moves.shape
    gross, turnover, held = np.zeros(days), np.zeros(days), np.zeros(stocks)
    for day in range(days):
        capital = 1.0
        for moment in (OPEN, CLOSE):
            capital += held @ venue.moves[day, moment]
            held = held * (1 + venue.moves[day, moment])
            if capital > 0 and (day, moment) in orders:
                filled = np.where(venue.quoted[day, moment], orders[day, moment] * capital, held)
                turnover[day] += np.abs(filled - held).sum()
                held = filled
        gross[day] = max(capital, 0) - 1
        if capital <= 0:
            break
        held /= capital
    return Account(gross, turnover)
