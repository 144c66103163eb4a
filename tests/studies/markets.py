"""Simulated input as the studies receive it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.prices.panel import build_panel
from stock_news.split import Split
from stock_news.text.linking import link

CLOCK = Clock()


def split_at(*dates):
    return Split(*map(pd.Timestamp, dates))


def prepare(tables):
    """The panel, the news and the mentions of tagged simulated tables."""
    news = tables["news"].sort_values("published_at", kind="stable", ignore_index=True)
    companies = tables["companies"].assign(aliases="", valid_from=pd.NaT, valid_to=pd.NaT)
    mentions = link(news, companies)
    mentions["date"] = CLOCK.first_usable_day(mentions["published_at"])
    panel = build_panel(tables["prices"], CLOCK, tables["market"])
    return SimpleNamespace(panel=panel, news=news, mentions=mentions)


def closing_reports(panel, moves):
    """Mentions that only report, after each close, which way each stock went that day."""
    table = panel.table(np.isfinite(moves), move=moves).astype({"ticker": "str"})
    times = (table["date"] + pd.Timedelta(hours=17)).dt.tz_localize(CLOCK.zone).dt.tz_convert("UTC")
    words = np.where(table["move"] > 0, "Shares closed higher", "Shares closed lower")
    table = table.assign(published_at=times, date=CLOCK.first_usable_day(times), sentence=words)
    return table.assign(story=table.index, position=0, body="").drop(columns="move")


def change_after(tables, time):
    """The tables with other prices and other news from `time` on."""
    rng = np.random.default_rng(1)
    changed = {name: table.copy() for name, table in tables.items()}
    for name in changed.keys() & {"prices", "market", "bars"}:
        table = changed[name]
        if name == "bars":
            later = table["timestamp"] >= time
        else:
            later = table["date"] >= time.tz_localize(None).normalize()
        for column in table.columns.intersection(["open", "close", "adj_close"]):
            table.loc[later, column] *= rng.uniform(0.97, 1.03, later.sum())
    news = changed["news"]
    later = news["published_at"] >= time
    others = news.loc[later, ["title", "body"]].sample(frac=1, random_state=0)
    news.loc[later, ["title", "body"]] = (others + " Unheard-of zebras stampede.").to_numpy()
    news.loc[later, "ticker"] = news["ticker"].value_counts().index[-1]
    return changed


def value(table, **keys):
    """The one row of a result table that matches `keys`."""
    [row] = table[(table[list(keys)] == pd.Series(keys)).all(axis=1)].itertuples()
    return row
