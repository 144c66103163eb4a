"""What the ensemble knows from the news, for each stock-day."""

import numpy as np
import pandas as pd

from stock_news import feed
from stock_news.models.ensemble.overnight import overnight_features
from stock_news.models.ensemble.peers import Peers
from stock_news.models.ensemble.price_features import Features
from stock_news.models.ensemble.sentences import NOVELTY_DAYS
from stock_news.prices.history import History
from stock_news.prices.panel import lag, rolling_max, rolling_mean
from stock_news.text.cues import EVENTS

_DAYS = 60
LOOKBACK = _DAYS + max(feed.LOOKBACK, NOVELTY_DAYS) + 5
"""Trading days of news on which a row's features can depend, with room to spot duplicates."""
_POOLED, _LARGEST = ("tone", "next_tone", "wording"), ("size", "next_volume")
_READ_WHEN_PRICED = ["day", "stock", "relevance", *_POOLED, *_LARGEST]


class _Cells:
    """Sums and extremes of some sentences for each stock-day."""

    def __init__(self, sentences: pd.DataFrame, shape: tuple[int, ...]) -> None:
        self._sentences, self._shape = sentences, shape
        self._cell = (sentences["day"] * shape[1] + sentences["stock"]).to_numpy()
        self._weight = sentences["relevance"].to_numpy()
        self.attention = self._sum(self._weight)
        self._damping = np.sqrt(self.attention + 0.5)

    def __getitem__(self, name: str) -> np.ndarray:
        return np.nan_to_num(self._sentences[name].to_numpy(float))

    def pooled(self, values: np.ndarray) -> np.ndarray:
        """Between a sum and a mean: ten stories that agree count for about three."""
        return self._sum(self._weight * values) / self._damping

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self._sum(self._weight * values) / (self.attention + 1e-9)

    def most(self, values: np.ndarray) -> np.ndarray:
        """The largest value, and at least zero."""
        largest = np.zeros(self.attention.size)
        np.maximum.at(largest, self._cell, values)
        return largest.reshape(self._shape)

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._cell, values, np.prod(self._shape)).reshape(self._shape)


def news_features(
    scored: pd.DataFrame,
    overnight: np.ndarray,
    missing: np.ndarray,
    history: History,
    peers: Peers,
) -> Features:
    """Row `t` uses news from before day `t`'s cutoff.

    For each day, `overnight` is the market's reported move, and `missing` says if it had no feed.
    """
    shape = history.panel.rows.shape
    own = scored["stock"] >= 0
    fresh = _Cells(scored[own & scored["fresh"]], shape)
    priced = _Cells(scored.loc[own & ~scored["fresh"], _READ_WHEN_PRICED], shape)
    present = np.where(missing, np.nan, 1.0)[:, None]

    def lately(values: np.ndarray, days: int) -> np.ndarray:
        return lag(rolling_mean(values * present, days))

    now = {}
    for when, cells in (("fresh", fresh), ("priced", priced)):
        now[f"{when}_attention"] = np.log1p(cells.attention)
        for name in _POOLED:
            now[f"{when}_{name}"] = cells.pooled(cells[name])
        for name in _LARGEST:
            now[f"{when}_{name}"] = cells.most(cells[name])
    yield from now.items()
    attention = np.log1p(fresh.attention + priced.attention)
    # Each is a day-by-stock array, and with thousands of stocks they set the run's peak of memory.
    del priced, cells, now["fresh_attention"], now["priced_attention"]
    del now["fresh_next_tone"], now["priced_next_tone"], now["priced_next_volume"]
    yield from _closer_reading(fresh)
    recency = (fresh["quote"] != 0) * np.exp(-fresh["hours_old"] / 12)
    percent = fresh.mean(recency * fresh["quote"]) / (fresh.mean(recency) + 1e-9)
    now["quoted_move"] = np.tanh(percent / 300 / lag(history.volatility))
    yield "quoted_move", now["quoted_move"]
    yield "size_of_quoted_move", np.abs(now["quoted_move"])
    yield "shares_wording", fresh.pooled(fresh["shares"] * fresh["wording"] * fresh["is_title"])
    yield "surprise_wording", fresh.pooled(fresh["surprise"] * fresh["wording"])
    yield "outlook_wording", fresh.pooled(fresh["outlook"] * fresh["wording"])
    yield "analyst_wording", fresh.pooled(fresh["analyst"] * fresh["wording"])
    del fresh, recency, percent

    usual = lately(attention, _DAYS)
    yield "usual_attention", usual
    yield "unusual_attention", attention - usual
    yield "unusual_attention_5", lately(attention, 5) - usual
    yield "unusual_size", now["fresh_size"] - lately(now["fresh_size"], _DAYS)
    # Results are a quarter's biggest news, so a story that tops the last ten weeks may be them.
    for name in ("size", "next_volume"):
        yield f"{name}_over_peak", now[f"fresh_{name}"] - lag(rolling_max(now[f"fresh_{name}"], 50))
    yield "recent_peak_volume", lag(rolling_max(now["fresh_next_volume"], 20))
    for name in ("tone", "wording"):
        for days in (1, 5, _DAYS):
            yield f"{name}_{days}", lately(now[f"fresh_{name}"] + now[f"priced_{name}"], days)
    yield "size_yesterday", lately(now["fresh_size"], 1)
    yield "size_this_week", lately(now["fresh_size"], 5)

    # A move on real news tends to hold, and a move on none to reverse.
    explained = np.nan_to_num(lately(now["fresh_size"], 1)) + now["priced_size"]
    move = np.tanh(lag(history.excess / lag(history.volatility)) / 3)
    yield "move_on_news", move * explained
    yield "move_before_news", move * now["fresh_size"]

    shared = {
        name: now[name] for name in ("fresh_tone", "fresh_size", "priced_tone", "quoted_move")
    }
    for kind, mean in peers.kinds().items():
        for name, values in shared.items():
            yield f"{kind}_{name}", mean(values)

    yield from overnight_features(overnight, history)
    market = _Cells(scored[scored["stock"] < 0].assign(stock=0), (shape[0], 1))
    yield "market_wording", market.pooled(market["wording"])
    listed = np.where(history.panel.rows, 1.0, np.nan)
    yield "market_attention", history.across_stocks((attention - usual) * listed)
    yield "market_tone", history.across_stocks(now["fresh_tone"] * listed)


def _closer_reading(fresh: _Cells) -> Features:
    """More about the news that the price has not answered yet."""
    tone, size = fresh["tone"], np.maximum(fresh["size"], 0)
    prominence = np.sqrt(fresh["relevance"])
    yield "best_tone", fresh.most(tone * prominence)
    yield "worst_tone", fresh.most(-tone * prominence)
    yield "headline_tone", fresh.pooled(tone * fresh["is_title"])
    yield "headline_wording", fresh.pooled(fresh["wording"] * fresh["is_title"])
    yield "novel_tone", fresh.pooled(tone * fresh["novelty"])
    yield "weighty_tone", fresh.pooled(tone * size)
    yield "weighty_wording", fresh.pooled(fresh["wording"] * size)
    # The later the story, the more of the first reaction it can report.
    yield "late_tone", fresh.pooled(tone * np.exp(-fresh["hours_old"] / 4))
    yield "figure", fresh.pooled(fresh["figure"])
    yield "pooled_size", fresh.pooled(fresh["size"])
    yield "pooled_volume", fresh.pooled(fresh["next_volume"])
    yield "mean_volume", fresh.mean(fresh["next_volume"])
    yield "novelty", fresh.mean(fresh["novelty"])
    yield "novel_size", fresh.most(size * fresh["novelty"])
    yield "late_size", fresh.most(size * np.exp(-fresh["hours_old"] / 4))
    yield "relevance", fresh.most(fresh["relevance"])
    for event in EVENTS:
        yield f"event_{event}", fresh.pooled(fresh[event])
