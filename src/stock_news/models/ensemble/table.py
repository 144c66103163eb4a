"""Features as one table. History and the morning's forecast both come through here."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from stock_news.errors import UserError
from stock_news.models.ensemble.news_features import news_features
from stock_news.models.ensemble.peers import Peers, peer_features
from stock_news.models.ensemble.price_features import Features, price_features
from stock_news.models.ensemble.signals import signal_features
from stock_news.parallel import thread_map
from stock_news.prices.history import History
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

DAY_WIDE = ("market_", "calendar_")
"""How the names begin of features that all stocks share. They inform sizes, never directions."""
FRESH_NEWS = "fresh_attention"
FEED_MISSING = "market_feed_missing"

_LIMIT = 1000
_BATCH = 4000  # rows that transpose within the cache; a power of two is three times slower


@dataclass(frozen=True)
class FeatureTable:
    """Features of the stock-days at the places `day` and `stock` of a panel, in order of day.

    Half precision is ample for ratios. It halves the memory, and it rounds away the last-digit
    differences between a running sum over years and one over the last few months.
    """

    day: np.ndarray
    stock: np.ndarray
    columns: dict[str, np.ndarray]
    attrs: dict[str, Any] = field(default_factory=dict)

    def __or__(self, other: "FeatureTable") -> "FeatureTable":
        return FeatureTable(self.day, self.stock, self.columns | other.columns)

    def subset(self, rows: np.ndarray) -> "FeatureTable":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return FeatureTable(self.day[rows], self.stock[rows], columns)

    def take(self, values: np.ndarray) -> np.ndarray:
        """The cells of a day-by-stock array that belong to the table's rows."""
        return values[self.day, self.stock].astype("float32")

    def matrix(self, names: list[str], rows: np.ndarray) -> np.ndarray:
        """The named features of `rows`, a row each."""
        matrix = np.empty((len(rows), len(names)), "float32")
        if absent := [name for name in names if name not in self.columns]:
            raise UserError(
                f"The saved model uses the feature `{absent[0]}`, which this input does not give. "
                "Restore the table that it came from, or refit with `--pipelines quick`."
            )
        columns = [self.columns[name] for name in names]
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            matrix[start : start + _BATCH] = np.array([column[batch] for column in columns]).T
        return matrix

    def flag(self, name: str) -> np.ndarray:
        """Where a feature is above zero; nowhere, if the table lacks it."""
        return self.columns[name] > 0 if name in self.columns else np.zeros(len(self.day), bool)


def price_table(
    panel: Panel, split: Split, graphs: State, signals: pd.DataFrame, start: pd.Timestamp
) -> FeatureTable:
    """What both twins know, for the rows from `start` on."""
    history = History(panel, split)
    peers = Peers(panel, graphs["fits"])
    *groups, last = price_features(history)
    last = chain(last, peer_features(history, peers), signal_features(signals, history))
    return _gather([*groups, last], panel, start)


def news_table(
    panel: Panel,
    split: Split,
    graphs: State,
    scored: pd.DataFrame,
    overnight: pd.DataFrame,
    feed: pd.DataFrame,
    start: pd.Timestamp,
) -> FeatureTable:
    """What only `ensemble` knows. On a day without a feed, that is NaN and not zero."""
    missing = feed["missing"].to_numpy()
    features: Features = iter(())
    if not missing.all():
        history, peers = History(panel, split), Peers(panel, graphs["fits"])
        features = news_features(scored, overnight["move"].to_numpy(), missing, history, peers)
    table = _gather([features], panel, start)
    without_feed = missing[table.day]
    for values in table.columns.values():
        values[without_feed] = np.nan
    table.columns[FEED_MISSING] = without_feed.astype("float16")
    return table


def _gather(groups: list[Features], panel: Panel, start: pd.Timestamp) -> FeatureTable:
    first = panel.days.searchsorted(start)
    mask = panel.rows[first:]
    day, stock = (places.astype("int32") for places in np.nonzero(mask))

    def compute(features: Features) -> dict[str, np.ndarray]:
        columns = {}
        with np.errstate(invalid="ignore", divide="ignore"):
            for name, values in features:
                values = np.clip(values[first:], -_LIMIT, _LIMIT).astype("float16")
                columns[name] = np.broadcast_to(values, mask.shape)[mask]
        return columns

    parts = thread_map(compute, groups, label="Computing groups of features")
    columns = {name: values for part in parts for name, values in part.items()}
    return FeatureTable(day + np.int32(first), stock, columns)
