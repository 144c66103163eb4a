"""What an account's daily returns add up to."""

from collections.abc import Iterator

import numpy as np

from stock_news.scoring.statistics import Estimate, daily_mean, estimate
from stock_news.trading.portfolios import Account

SWEEP_BP = (0, 1, 2, 3, 5, 7.5, 10, 15, 20)


def summarise(account: Account, cost_bp: float, year: float) -> Iterator[tuple[str, Estimate]]:
    """Returns are daily means times `year`, the trading days in one. Cash earns nothing."""
    net = account.net(cost_bp)
    yield "annual_return", daily_mean(net * year)
    yield "annual_return_before_costs", daily_mean(account.gross * year)
    yield "total_return", Estimate(float(np.prod(1 + net) - 1))
    yield "volatility", Estimate(float(net.std() * np.sqrt(year)))
    yield "sharpe", sharpe(net, year)
    yield "sharpe_before_costs", sharpe(account.gross, year)
    yield "max_drawdown", Estimate(float(drawdown(net).min()))
    yield "daily_turnover", Estimate(float(account.turnover.mean()))


def sharpe(returns: np.ndarray, year: float) -> Estimate:
    def ratio(days: np.ndarray, total: np.ndarray, squares: np.ndarray) -> np.ndarray:
        return total / np.sqrt((days * squares - total**2) * days / (days - 1) / year)

    return estimate(ratio, np.ones(len(returns)), returns, returns**2)


def drawdown(returns: np.ndarray) -> np.ndarray:
    """The loss from the highest capital so far, the starting capital included."""
    capital = np.cumprod(1 + returns)
    return capital / np.maximum(np.maximum.accumulate(capital), 1) - 1


def break_even(account: Account, benchmark: Account | None) -> Estimate:
    """The cost in basis points at which the mean return falls to `benchmark`'s, or to zero."""
    gross, turnover = account if benchmark is None else np.subtract(account, benchmark)
    if turnover.sum() <= 0:
        return Estimate(np.nan)
    return estimate(np.divide, gross * 1e4, turnover)
