"""Trades a model's test forecasts beside the twin's and beside buy-and-hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from stock_news.parameters.backtest import BacktestParameters
from stock_news.prices.panel import Panel
from stock_news.scoring.grids import ENSEMBLE, TWIN, Predictions
from stock_news.scoring.statistics import daily_mean
from stock_news.split import Split
from stock_news.trading import diagnostics, performance, portfolios
from stock_news.trading.portfolios import BUY_AND_HOLD, LONG_ONLY, Account
from stock_news.trading.venue import CLOSE, OPEN, Venue, open_venue

ALL_STOCKS, MARKET = "all_stocks", "market"

Accounts = dict[tuple[str, str], Account]

_FEWEST_DAYS = 5
_FEWEST_LEAVERS_A_YEAR = 0.01


class Backtest(NamedTuple):
    """`summary.attrs` has the settings, the `target` and `entry` traded, and `warnings`."""

    summary: pd.DataFrame
    daily: pd.DataFrame
    cost_sweep: pd.DataFrame
    quantile_returns: pd.DataFrame
    ic_decay: pd.DataFrame
    event_study: pd.DataFrame


def backtest(
    predictions: Predictions,
    news: np.ndarray,
    panel: Panel,
    split: Split,
    settings: BacktestParameters,
) -> Backtest:
    """All tables are empty, with the reason in `summary.attrs["skipped"]`, if nothing can trade."""
    # Excess returns mean nothing for a lone stock without a market, and gaps cannot be traded.
    targets = ["excess_open_to_close", split.headline_target, "excess_return", "close_to_close"]
    targets = targets[1:] if len(panel.tickers) == 1 else targets
    target = next((name for name in targets if settings.model in predictions.models(name)), None)
    span = predictions.span("test")
    if target is None or span.stop - span.start < _FEWEST_DAYS:
        nothing = Backtest(*(pd.DataFrame() for _ in Backtest._fields))
        nothing.summary.attrs["skipped"] = (
            f"The test period has fewer than {_FEWEST_DAYS} days."
            if target
            else f"The model {settings.model} has no forecast of a return that can be traded."
        )
        return nothing

    venue = open_venue(panel, span, settings.delisting_return)
    signals = {
        model: np.where(venue.eligible, predictions.grid(model, target).forecast, np.nan)
        for model in (settings.model, TWIN)
        if model in predictions.models(target)
    }
    accounts = {
        (model, portfolio): portfolios.rebalance(venue, weights, settings.hold_overnight)
        for model, signal in signals.items()
        for portfolio, weights in portfolios.target_weights(signal, settings.quantiles).items()
    }
    accounts[ALL_STOCKS, BUY_AND_HOLD] = portfolios.buy_and_hold(venue)
    outcomes = split.outcomes(panel)
    if np.isfinite(panel.index_returns[span, 0]).any():
        accounts[MARKET, BUY_AND_HOLD] = _hold_market(outcomes.market[span], venue)

    years = (panel.days[-1] - panel.days[0]).days / 365.25
    year = (len(panel.days) - 1) / years
    summary = _summary(accounts, settings.cost_bp, year)
    survivors = _survivors_only(panel, years)
    summary.attrs = settings.model_dump() | {
        "target": target,
        "survivors_only": bool(survivors),
        "entry": "open" if venue.entry == OPEN else "close",
        "warnings": [*survivors, *_warnings(panel, span, venue, settings.delisting_return)],
    }
    excess = split.headline_target == "excess_return"
    returns = outcomes[split.headline_target]
    gaps = outcomes["excess_gap"] if excess else outcomes.returns[1]
    events = _events(predictions, news[span] & panel.rows[span], [split.headline_target, target])
    ranked = signals if len(panel.tickers) > 1 else {}
    return Backtest(
        summary,
        _daily(accounts, panel.days[span], settings.cost_bp),
        _sweep(accounts, settings.cost_bp, year),
        diagnostics.quantile_returns(ranked, venue, settings.quantiles),
        diagnostics.ic_decay(ranked, venue),
        diagnostics.event_study(returns, gaps, span, events),
    )


def _hold_market(market: np.ndarray, venue: Venue) -> Account:
    """The index from close to close, since its opens may lag."""
    gross = np.nan_to_num(market[:, 0])
    gross[0] = np.nan_to_num(market[0, 2]) if venue.entry == OPEN else 0
    return Account(gross, np.eye(1, len(gross))[0])


def _summary(accounts: Accounts, cost_bp: float, year: float) -> pd.DataFrame:
    records = []
    for (model, portfolio), account in accounts.items():
        found = dict(performance.summarise(account, cost_bp, year))
        if portfolio != BUY_AND_HOLD:
            benchmark = accounts[ALL_STOCKS, BUY_AND_HOLD] if portfolio == LONG_ONLY else None
            found["break_even_bp"] = performance.break_even(account, benchmark)
            twin = accounts.get((TWIN, portfolio)) if model != TWIN else None
            for name, other in (("buy_and_hold", benchmark), ("twin", twin)):
                if other:
                    lead = account.net(cost_bp) - other.net(cost_bp)
                    found[f"annual_return_over_{name}"] = daily_mean(lead * year)
        records += [(model, portfolio, metric, *value) for metric, value in found.items()]
    return pd.DataFrame(records, columns=["model", "portfolio", "metric", "value", "low", "high"])


def _daily(accounts: Accounts, days: pd.DatetimeIndex, cost_bp: float) -> pd.DataFrame:
    tables = []
    for (model, portfolio), account in accounts.items():
        net = account.net(cost_bp)
        keys = {"date": days, "model": model, "portfolio": portfolio}
        path = {"net": net, "equity": np.cumprod(1 + net), "drawdown": performance.drawdown(net)}
        tables.append(pd.DataFrame(keys | account._asdict() | path))
    return pd.concat(tables)


def _sweep(accounts: Accounts, cost_bp: float, year: float) -> pd.DataFrame:
    records = [
        (*key, cost, net.mean() * year, *performance.sharpe(net, year))
        for key, account in accounts.items()
        for cost in sorted({*performance.SWEEP_BP, cost_bp})
        for net in [account.net(cost)]
    ]
    columns = ["model", "portfolio", "cost_bp", "annual_return", "sharpe", "low", "high"]
    return pd.DataFrame(records, columns=columns)


def _events(
    predictions: Predictions, news: np.ndarray, targets: list[str]
) -> dict[str, np.ndarray]:
    """The news days, and those on which the news raised or lowered the forecast."""
    events = {"all news": news}
    for target in targets:
        if {ENSEMBLE, TWIN} <= set(predictions.models(target)):
            ours, twins = (predictions.grid(model, target).forecast for model in (ENSEMBLE, TWIN))
            return events | {"good news": news & (ours > twins), "bad news": news & (ours < twins)}
    return events


def _survivors_only(panel: Panel, years: float) -> list[str]:
    """A warning, if far fewer stocks leave than the several in a hundred that do each year."""
    listed = panel.rows.any(axis=0)
    leavers = (listed & ~panel.rows[-5:].any(axis=0)).sum()
    if leavers >= _FEWEST_LEAVERS_A_YEAR * listed.sum() * years:
        return []
    return [
        f"The input looks like survivors only: {leavers} of {listed.sum()} stocks stop trading "
        f"or leave the universe in {years:.1f} years. Leaving out the failures flatters "
        "buy-and-hold, and any rule that buys losers."
    ]


def _warnings(panel: Panel, span: slice, venue: Venue, delisting_return: float) -> Iterator[str]:
    if venue.entry == CLOSE:
        yield (
            "Opening prices are missing, copied from closes, or not after the cutoff. Orders "
            "therefore fill at the close of the day forecast, and earn the next day's return."
        )
    if stopped := (venue.delisted[1:] & venue.eligible[:-1]).sum():
        yield (
            f"Stocks that stop trading in the test period: {stopped}. Positions in them end at the "
            f"last price and a further {delisting_return:.0%} (backtest.delisting_return)."
        )
    if suspect := (panel.suspect & panel.rows)[span].sum():
        yield f"Moves in the test period that may be errors, and are traded as given: {suspect}."
