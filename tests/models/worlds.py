"""Small markets with everything that the papers' models read."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.parallel import parallel_map
from stock_news.pipelines.news_nlp.nodes import count_news_terms
from stock_news.prices.features import daily_series
from stock_news.prices.panel import build_panel
from stock_news.split import Split
from stock_news.text.news_features import weigh_keywords
from tests.support import parameters

SMALL = parameters(
    dnn={"layers": [64, 64], "learning_rate": 0.003, "epochs": 8},
    lstm={"size": 8, "steps": 5, "epochs": 4, "learning_rate": 0.02},
    graph={"min_overlap": 50, "neighbours": 3},
)
DAYS = Clock().days(pd.Timestamp("2021-01-04"), pd.Timestamp("2022-03-11"))
SPLIT = Split(DAYS[0], DAYS[160], DAYS[200], DAYS[-1])


def prices_from(returns):
    closes = pd.DataFrame(50 * np.cumprod(1 + returns, axis=0), DAYS[: len(returns)])
    closes = closes.rename(columns="S{}".format).rename_axis(columns="ticker")
    prices = closes.stack().dropna().rename("close").reset_index()
    return prices.assign(adj_close=prices["close"])


def mentions_from(rows):
    """Tagged stories from (date, ticker, sentence). They name no company, so nothing is parsed."""
    table = pd.DataFrame(rows, columns=["date", "ticker", "sentence"])
    table = table.astype({"date": "datetime64[us]", "ticker": "str", "sentence": "str"})
    return table.assign(
        published_at=table["date"].dt.tz_localize("UTC"),
        masked=table["sentence"],
        position=0,
        start=-1,
        end=-1,
    )


def market(effect, stocks=8, seed=0):
    """Prices and mentions. A story's verb moves its stock by `effect` standard deviations."""
    random = np.random.default_rng(seed)
    shape = len(DAYS), stocks
    news = random.choice([-1, 0, 1], shape, p=[0.25, 0.5, 0.25])
    returns = 0.01 * (
        random.normal(size=shape) + random.normal(0, 0.5, (shape[0], 1)) + effect * news
    )
    verbs = {1: ["rise", "win", "recover"], -1: ["fall", "lose", "stall"]}
    nouns, places = ["Orders", "Sales", "Exports", "Bookings"], ["Peru", "Japan", "Spain", "Kenya"]
    stories = []
    for day, stock in zip(*np.nonzero(news), strict=True):
        noun, verb, place = map(random.choice, (nouns, verbs[news[day, stock]], places))
        stories.append((DAYS[day], f"S{stock}", f"{noun} {verb} in {place}"))
    return prices_from(returns), mentions_from(stories)


def world(prices, mentions, settings=SMALL, split=SPLIT, cached_map=parallel_map, parser=None):
    panel = build_panel(prices, Clock())
    counts = count_news_terms(mentions, panel, split, settings.news_nlp, 0, cached_map, parser)
    return SimpleNamespace(
        panel=panel,
        split=split,
        mentions=mentions,
        series=daily_series(panel, split, settings.price_features),
        counts=counts,
        text=weigh_keywords(counts, panel, split),
    )
