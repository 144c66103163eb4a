"""The input tables of a simulated market."""

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.simulation.companies import invent_companies
from stock_news.simulation.events import draw_events
from stock_news.simulation.prices import simulate_prices
from stock_news.simulation.templates import KINDS
from stock_news.simulation.writing import write_stories

SOURCE = "simulated"
_DUPLICATE_SHARE = 0.03


def simulate_market(
    *,
    stocks: int = 30,
    start: str = "2020-01-02",
    days: int = 1006,
    stories_per_stock_day: float = 0.27,
    effect: float = 1.0,
    body_share: float = 0.3,
    tagged: bool = False,
    seed: int = 0,
) -> dict[str, pd.DataFrame]:
    """Simulate the input tables prices, market, news, companies and earnings, in New York hours.

    A story moves its stock on its reaction day, the first close at or after publication, and
    raises that day's volatility and volume. Four fifths of the reaction to overnight news is in
    the gap, the rest in open-to-close. The news runs on to the morning after the last close.

    Args:
        stocks: Number of companies.
        start: The first day, or the first trading day after it.
        days: Number of trading days.
        stories_per_stock_day: Mean number of stories; 0 gives an empty news table.
        effect: The move after typical good or bad news, in the stock's daily standard deviations.
            At 0, prices are independent of the news. At 3, a small model finds it in little data.
        body_share: Share of the stories that have a body under the title.
        tagged: Whether news has a ticker column, with a row for each company in the title.
        seed: The same arguments give the same tables.
    """
    return simulate(stocks, start, days, stories_per_stock_day, effect, body_share, tagged, seed)[0]


def simulate(
    stocks: int,
    start: str,
    days: int,
    stories_per_stock_day: float,
    effect: float,
    body_share: float,
    tagged: bool,
    seed: int,
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame, pd.DataFrame]:
    """Return the tables of ``simulate_market``, the events behind them and the trading hours."""
    if days < 2 or min(stories_per_stock_day, seed) < 0:
        raise UserError("A simulation needs 2 days or more, and no negative seed or story rate.")
    for_companies, for_events, for_prices, for_text = np.random.default_rng(seed).spawn(4)
    hours = _trading_hours(start, days + 1)
    companies = invent_companies(stocks, days, for_companies)
    events = draw_events(companies, hours, stories_per_stock_day, for_events)
    reports = events[events["is_earnings"]]
    earnings = pd.DataFrame(
        {
            "ticker": companies["ticker"].array.take(reports["stock"].to_numpy()),
            # Earnings come out within hours of the session, so their UTC date is New York's too.
            "date": reports["published_at"].dt.tz_localize(None).dt.normalize().to_numpy(),
        }
    )
    if stories_per_stock_day == 0:
        events = events.iloc[:0]
    dates = pd.DatetimeIndex(hours.index[:days])
    prices, market = simulate_prices(companies, dates, events, effect, for_prices)
    tables = {
        "prices": prices,
        "market": market,
        "news": _publish(events, companies, body_share, tagged, for_text),
        "companies": companies[["ticker", "name", "sector"]],
        "earnings": earnings,
    }
    return tables, events, hours.iloc[:days]


def _trading_hours(start: str, days: int) -> pd.DataFrame:
    first = pd.Timestamp(start)
    margin = pd.Timedelta(days=14)
    hours = Clock().sessions(first - margin, first + pd.Timedelta(days=days * 3 // 2) + margin)
    hours = hours.assign(previous_close=hours["close"].shift())
    return hours.loc[first:].iloc[:days]


def _publish(
    events: pd.DataFrame,
    companies: pd.DataFrame,
    body_share: float,
    tagged: bool,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Write the stories, repeat a few within two hours as feeds do, and tag them if asked."""
    news = write_stories(events, companies, body_share, rng)
    repeated = np.flatnonzero(rng.random(len(events)) < _DUPLICATE_SHARE)
    delay = np.r_[np.zeros(len(events), int), rng.integers(60, 7200, len(repeated))]
    rows = events.iloc[np.r_[np.arange(len(events)), repeated]]
    rows = rows.assign(published_at=rows["published_at"] + delay.astype("timedelta64[s]"))
    if tagged:
        pairs = [
            (number, wording)
            for number, kind in enumerate(KINDS)
            for wording, title in enumerate(kind.titles)
            if "{other}" in title
        ]
        second = rows[pd.MultiIndex.from_frame(rows[["kind", "wording"]]).isin(pairs)]
        rows = pd.concat([rows, second.assign(stock=second["other"])])
    rows = rows.sort_values("published_at", kind="stable")
    news = news.iloc[rows.index].reset_index(drop=True)
    news.insert(0, "published_at", rows["published_at"].array)
    if tagged:
        stock = np.where(rows["market_wide"], -1, rows["stock"])
        news["ticker"] = companies["ticker"].array.take(stock, allow_fill=True)
    return news.assign(source=SOURCE)
