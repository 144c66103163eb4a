"""Each mention as numbers: what it says, how much it counts, and how its like was received."""

from typing import Any

import numpy as np
import pandas as pd

from stock_news.models.ensemble.schedule import served
from stock_news.names import MARKET
from stock_news.parallel import CachedMap, month_slices, thread_map
from stock_news.prices.history import History
from stock_news.prices.panel import Panel, lag, rolling_mean
from stock_news.tables import rows_where
from stock_news.text.ngrams import SIGNATURES, read_sentences
from stock_news.text.quotes import is_outside_hours
from stock_news.text.reactions import SCORES, fit_reactions, score_sentences, strongest_phrases

NOVELTY_DAYS = 5
_READ = ["published_at", "date", "ticker", "story", "position", "masked", "companies"]
_PER_STORY = 6
_LEAST_TO_FIT = 100
_MOST_TO_FIT = 1_000_000
_GROWTH = 1.35
_BATCH = 200_000
_MENTIONS_SHOWN = 100_000


def read_mentions(mentions: pd.DataFrame, panel: Panel, cache: CachedMap) -> pd.DataFrame:
    """The mentions that some row may use, in order of time, with what can be read off each.

    `day`, `reaction_day` and `stock` are places in the panel; market-wide news has stock -1.
    `fresh` news came after the previous close, so the price has not answered it yet.
    """
    day, stock = panel.locate(mentions)
    wanted = mentions.groupby(["story", "ticker"], sort=False).cumcount().to_numpy() < _PER_STORY
    wanted[~wanted] = is_outside_hours(mentions["masked"][~wanted])
    usable = (day >= 0) & ((stock >= 0) | (mentions["ticker"] == MARKET).to_numpy()) & wanted
    chosen = rows_where(mentions[_READ], usable).reset_index(drop=True)
    day, stock = day[usable], stock[usable]
    chosen["is_title"] = chosen["position"] == 0

    text = chosen[["masked", "is_title"]]
    months = [text.iloc[rows] for rows in month_slices(chosen["date"])]
    table = pd.concat(cache(read_sentences, months, label="Reading sentences"), ignore_index=True)

    times = chosen["published_at"]
    table["date"], table["story"] = chosen["date"], chosen["story"]
    table["day"], table["stock"] = day, stock
    table["reaction_day"] = panel.days.get_indexer(panel.clock.reaction_day(times))
    table["fresh"] = table["reaction_day"] == table["day"]
    table["hours_old"] = panel.hours_to_cutoff(day, times)
    table["is_title"] = chosen["is_title"]
    table["relevance"] = _relevance(chosen)
    signatures = [table.pop(name).to_numpy() for name in SIGNATURES]
    unseen = thread_map(_unseen, signatures, day, stock, label="Judging novelty")
    return table.assign(novelty=np.mean(unseen, axis=0))


def _relevance(mentions: pd.DataFrame) -> pd.Series:
    """1 for a headline about one company; less in the body, in a crowd, and in others' stories."""
    headlined = mentions.groupby(["story", "ticker"], sort=False)["is_title"].transform("max")
    place = np.select([mentions["is_title"], headlined], [1.0, 0.5], 0.3)
    return place / np.sqrt(mentions["companies"].clip(lower=1))


def _unseen(signature: np.ndarray, day: np.ndarray, stock: np.ndarray) -> np.ndarray:
    """Whether no sentence about the stock in the last few days had the same signature."""
    key = stock.astype("int64") * 2**32 + signature
    order = np.argsort(key, kind="stable")
    key, day = key[order], day[order]
    unseen = np.ones(len(key), bool)
    unseen[order[1:]] = (key[1:] != key[:-1]) | (np.diff(day) > NOVELTY_DAYS)
    return unseen


def fit_reaction_models(
    sentences: pd.DataFrame,
    history: History,
    warm_up: list[pd.Timestamp],
    refits: list[pd.Timestamp],
    cache: CachedMap,
) -> list[dict[str, Any]]:
    """A model for each date, from the sentences whose outcomes had closed before it.

    A warm-up date is passed over until the text has grown by a third.
    """
    labelled = _labelled(sentences, history)
    usable = np.flatnonzero(labelled["tone"].notna())
    dates, samples, enough = [], [], float(_LEAST_TO_FIT)
    for date in [*warm_up, *refits]:
        known = usable.searchsorted(labelled["date"].searchsorted(date))
        if known >= (enough if date in warm_up else _LEAST_TO_FIT):
            dates.append(date)
            samples.append(
                labelled.iloc[usable[max(known - _MOST_TO_FIT, 0)] : usable[known - 1] + 1]
            )
            enough = _GROWTH * known
    label = "Learning the market's reactions"
    fits = cache(fit_reactions, samples[::-1], label=label, threads=True)[::-1]  # largest first
    return [
        {
            "date": f"{date:%Y-%m-%d}",
            "slots": fit["slot"].to_numpy(),
            "weights": fit[list(SCORES)].to_numpy(),
        }
        for date, fit in zip(dates, fits, strict=True)
    ]


def _labelled(sentences: pd.DataFrame, history: History) -> pd.DataFrame:
    scale = lag(history.volatility)
    move, gap = history.excess / scale, np.nan_to_num(history.gap / scale)
    size = np.log(np.abs(move) + 0.2)
    volume = history.volume - 0.5 * np.nan_to_num(lag(history.volume))
    volume = np.clip(volume - history.market_part(volume), -1.5, 2.5)
    outcomes = {
        "tone": 2 * np.tanh(move / 2),
        "size": size - np.nan_to_num(lag(rolling_mean(size, 60))) + np.nan_to_num(volume),
        "next_tone": np.tanh(gap) + np.tanh(move / 2),
        "next_volume": 2 * volume,
    }
    stock, reaction = sentences["stock"].to_numpy(), sentences["reaction_day"].to_numpy()
    # Sentences that share one outcome are not independent evidence.
    crowd = sentences.groupby(["day", "stock", "fresh"], sort=False)["day"].transform("size")
    weight = (sentences["relevance"] / np.sqrt(crowd)).to_numpy()
    table = sentences[["date", "length", "phrases"]]
    for name, outcome in outcomes.items():
        later = name.startswith("next_")
        day = sentences["day"].to_numpy() if later else reaction
        table[name] = np.where((stock >= 0) & (day >= 0), outcome[day, stock], np.nan).astype("f4")
        stale = 0.1 if later else 0.5
        table[f"{name}_weight"] = (weight * np.where(sentences["fresh"], 1, stale)).astype("f4")
    return table


def score_mentions(sentences: pd.DataFrame, models: list[dict[str, Any]]) -> pd.DataFrame:
    """`sentences` with `SCORES`, each from the model in force on its day; NaN before the first."""
    scores = np.full((len(sentences), len(SCORES)), np.nan, "float32")
    for model, rows in served(models, sentences["date"]):
        for start in range(rows.start, rows.stop, _BATCH):
            batch = slice(start, min(start + _BATCH, rows.stop))
            scores[batch] = score_sentences(sentences.iloc[batch], model["slots"], model["weights"])
    return sentences.drop(columns="phrases").assign(**dict(zip(SCORES, scores.T, strict=True)))


def recent_titles(mentions: pd.DataFrame) -> pd.DataFrame:
    """The latest distinct headlines, `masked`."""
    recent = mentions.tail(_MENTIONS_SHOWN)
    return recent.loc[recent["position"] == 0, ["masked"]].drop_duplicates()


def telling_phrases(titles: pd.DataFrame, models: list[dict[str, Any]]) -> pd.DataFrame:
    """What the newest model has learned, as phrases from recent headlines, for the report."""
    if not models:
        return pd.DataFrame(columns=["kind", "phrase", "weight", "count"], dtype="str")
    return strongest_phrases(titles["masked"], models[-1]["slots"], models[-1]["weights"])
