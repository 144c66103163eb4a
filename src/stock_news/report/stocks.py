"""The data behind the view of one stock: its price, and the headlines of its busiest days."""

from typing import Any

import numpy as np
import pandas as pd

from stock_news.report import plotting as plot
from stock_news.report.results import Results
from stock_news.report.wording import clip

# These two bound the size of the page.
_DAYS = 400
_HEADLINES = 10_000
_HEADLINES_A_STOCK = 40


def shown_stocks(results: Results) -> np.ndarray:
    """The panel's columns for the stocks that the page has room for, those with most news first."""
    panel = results.panel
    columns = panel.columns(results.mentions["ticker"])
    mentions = np.bincount(columns[columns >= 0], minlength=len(panel.tickers))
    order = np.lexsort((-panel.rows.sum(axis=0), -mentions))
    return order[: results.parameters["report"].stocks]


def stock_view(results: Results, shown: np.ndarray) -> dict[str, Any]:
    """Up to the end of the test period: each stock's `close`, from 100, and its `news`.

    A piece of news is the number of the day on which the market answered it, and its headline.
    """
    panel = results.panel
    stop = max(panel.days[:-1].searchsorted(results.split.test_end, side="right"), 1)
    window = slice(max(stop - _DAYS, 0), stop)
    days, close = panel.days[window], panel.close[window][:, shown]
    close = 100 * close / close[np.isfinite(close).argmax(axis=0), np.arange(len(shown))]
    news = _headlines(results, days, min(_HEADLINES_A_STOCK, _HEADLINES // len(shown)))
    stocks = [
        {"ticker": ticker, "name": clip(results.names.get(ticker), 60)}
        | {"close": plot.values(prices, 1), "news": news.get(ticker, [])}
        for ticker, prices in zip(panel.tickers[shown], close.T, strict=True)
        if np.isfinite(prices).any()
    ]
    layout = plot.figure([], plot.axis(), plot.axis("Adjusted close, from 100"), showlegend=False)
    return {"days": plot.values(days), "stocks": stocks, "layout": layout["layout"]}


def _headlines(results: Results, days: pd.DatetimeIndex, most: int) -> dict[str, list[Any]]:
    mentions = results.mentions
    wanted = (mentions["position"] == 0) & (mentions["date"] >= days[0])
    titles = mentions.loc[wanted, ["published_at", "ticker"]]
    day = days.get_indexer(results.panel.clock.reaction_day(titles["published_at"]))
    titles = titles.assign(day=day, row=np.flatnonzero(wanted))[day >= 0]
    busiest = titles.groupby(["ticker", "day"], observed=True)["row"].agg(["size", "first"])
    busiest = busiest.sort_values("size", ascending=False).groupby("ticker").head(most).sort_index()
    news: dict[str, list[Any]] = {}
    texts = mentions["sentence"].iloc[busiest["first"]]
    for (ticker, number), text in zip(busiest.index, texts, strict=True):
        news.setdefault(ticker, []).append([int(number), clip(text, 140)])
    return news
