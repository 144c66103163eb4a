"""The ensemble's fitted parts and its features."""

import pandas as pd

from stock_news.models.ensemble import table
from stock_news.models.ensemble.peers import fit_graph
from stock_news.models.ensemble.schedule import refit_dates, warm_up_dates
from stock_news.models.ensemble.sentences import (
    fit_reaction_models,
    score_mentions,
    telling_phrases,
)
from stock_news.parallel import CachedMap
from stock_news.parameters.ensemble import EnsembleParameters
from stock_news.prices.history import History
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State


def fit_peer_graphs(panel: Panel, split: Split, settings: EnsembleParameters) -> State:
    history = History(panel, split)
    dates = warm_up_dates(split, 12, max(panel.days[0], split.train_start - pd.DateOffset(years=1)))
    dates += refit_dates(split, settings.refit_months, panel.forecast_day)
    return State(fits=[fit_graph(history, date) for date in dates])


def learn_reactions(
    sentences: pd.DataFrame,
    panel: Panel,
    split: Split,
    cache: CachedMap,
    settings: EnsembleParameters,
) -> State:
    if sentences.empty:
        return State(fits=[])
    warm_up = warm_up_dates(split, 3, split.train_start)
    refits = refit_dates(split, settings.refit_months, panel.forecast_day)
    learnable = sentences.iloc[sentences["date"].searchsorted(split.train_start) :]
    return State(fits=fit_reaction_models(learnable, History(panel, split), warm_up, refits, cache))


def score_sentences(sentences: pd.DataFrame, reactions: State) -> pd.DataFrame:
    return score_mentions(sentences, reactions["fits"])


def tabulate_prices(
    panel: Panel, split: Split, graphs: State, signals: pd.DataFrame
) -> table.FeatureTable:
    return table.price_table(panel, split, graphs, signals, split.train_start)


def tabulate_news(
    panel: Panel,
    split: Split,
    graphs: State,
    scored: pd.DataFrame,
    overnight: pd.DataFrame,
    feed: pd.DataFrame,
) -> table.FeatureTable:
    return table.news_table(panel, split, graphs, scored, overnight, feed, split.train_start)


def list_phrases(titles: pd.DataFrame, reactions: State) -> pd.DataFrame:
    return telling_phrases(titles, reactions["fits"])
