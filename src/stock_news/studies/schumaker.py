"""Schumaker's AZFinText: the price 20 minutes after a story, from five views of its text."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.errors import Skip
from stock_news.parallel import CachedMap
from stock_news.parameters.intraday import IntradayParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.studies.learning import TermModel
from stock_news.studies.protocols import (
    AS_PUBLISHED,
    PROTOCOLS,
    Fold,
    Protocol,
    by_time,
    out_of_fold,
    shuffled,
)
from stock_news.studies.results import (
    ALWAYS_UP,
    NO_CHANGE,
    Row,
    Score,
    mean,
    ratio,
    rows,
    skipped,
    study,
)
from stock_news.text.representations import REPRESENTATIONS, represent
from stock_news.text.terms import count_terms

# From section 6 of the paper, whose abstract swaps named entities and proper nouns.
PAPER = {
    "noun_phrases": {"directional_accuracy": 0.511},
    "named_entities": {"closeness": 0.0341},
    "proper_nouns": {"directional_accuracy": 0.514, "trade_return": 0.0284},
    "verbs": {"closeness": 0.0356, "trade_return": 0.0336},
}
_LOOKS_AHEAD = (
    "Shuffled folds train on later stories, and entry is at a price from before the story."
)
_TARGET_EPSILON = 0.001


@study
def schumaker_study(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    news: pd.DataFrame,
    bars: pd.DataFrame,
    cached_map: CachedMap,
    parser_model: Callable[[], Path],
    settings: IntradayParameters,
    seed: int,
) -> Iterator[Row]:
    """Closeness, directional accuracy and the trading engine, for each representation."""
    stories = stories_in_hours(mentions, panel.clock, settings)
    day, stock = panel.locate(stories)
    stories = stories[(day < 0) | (stock < 0) | panel.member[day, stock]]  # not outside `universe`
    priced = {one: with_prices(stories, bars, one, settings) for one in PROTOCOLS}
    needed = pd.concat(priced.values())
    needed = needed[needed["date"].between(split.train_start, split.test_end)]
    if needed.empty:
        raise Skip("no story about a stock with bars came out during the session")
    terms = _terms(needed.drop_duplicates("story"), news, cached_map, parser_model)
    for protocol, cases in priced.items():
        cases = cases[cases["story"].isin(terms.index)]
        made = forecast(cases, terms, split, protocol, settings, seed)
        if made.empty:
            yield skipped("all", "the training or the test period has no story with bars", protocol)
            continue
        ahead = _LOOKS_AHEAD if protocol == AS_PUBLISHED else ""
        scores = {
            name: closeness(made, made[name])
            | directional_accuracy(made, made[name])
            | engine(made, np.sign(made[name]) * (made[name].abs() > settings.threshold), settings)
            for name in REPRESENTATIONS
        }
        ones = pd.Series(1.0, made.index)
        scores[NO_CHANGE] = closeness(made, 0 * ones)
        scores[ALWAYS_UP] = directional_accuracy(made, ones) | engine(made, ones, settings)
        for name, found in scores.items():
            paper = PAPER.get(name)
            yield from rows("representation", name, protocol, found, paper, looks_ahead=ahead)


def stories_in_hours(
    mentions: pd.DataFrame, clock: Clock, settings: IntradayParameters
) -> pd.DataFrame:
    """A row for each story and stock inside a session's window, with that session's `date`."""
    stories = mentions.drop_duplicates(["story", "ticker"])[["published_at", "ticker", "story"]]
    if stories.empty:
        raise Skip("the input has no news about its stocks")
    stories = stories.assign(date=clock.reaction_day(stories["published_at"]))
    hours = clock.sessions(stories["date"].min(), stories["date"].max()).reindex(stories["date"])
    first = hours["open"] + pd.Timedelta(minutes=settings.after_open_minutes)
    last = hours["close"] - pd.Timedelta(minutes=settings.horizon_minutes)
    inside = stories["published_at"].between(first.array, last.array)
    return stories[inside].sort_values("published_at", kind="stable")


def with_prices(
    stories: pd.DataFrame, bars: pd.DataFrame, protocol: Protocol, settings: IntradayParameters
) -> pd.DataFrame:
    """The stories that have a price to enter at, with that `entry` and the `move` from it.

    As published, entry is the price when the story came out: the open of the bar under way. Point
    in time, it is the open of the first bar that starts later. The move runs to the close of the
    bar under way at the horizon. A bar without an open is entered at its close.
    """
    if bars.empty:
        raise Skip("the input has no bars table")
    horizon = pd.Timedelta(minutes=settings.horizon_minutes)
    bars = bars.astype({"ticker": "str"}).sort_values("timestamp", kind="stable")
    if not bars.groupby("ticker")["timestamp"].diff().min() <= horizon / 2:
        raise Skip(
            f"the bars are longer than half the horizon of {settings.horizon_minutes} minutes"
        )

    def bar(times: pd.Series, direction: str, exact: bool) -> pd.DataFrame:
        keys = pd.DataFrame({"time": times, "ticker": stories["ticker"].astype("str")})
        found = pd.merge_asof(
            keys,
            bars,
            left_on="time",
            right_on="timestamp",
            by="ticker",
            direction=direction,
            allow_exact_matches=exact,
        )
        return found.set_axis(stories.index)

    time, published = stories["published_at"], protocol == AS_PUBLISHED
    first = bar(time, "backward" if published else "forward", exact=published)
    last = bar(time + horizon, "backward", exact=False)
    entry = first["open"].fillna(first["close"])
    priced = stories.assign(entry=entry, move=last["close"] / entry - 1)
    return priced[((first["timestamp"] - time).abs() < horizon) & np.isfinite(priced["move"])]


def _terms(
    stories: pd.DataFrame,
    news: pd.DataFrame,
    cached_map: CachedMap,
    parser_model: Callable[[], Path],
) -> pd.DataFrame:
    """The stories' representations by `story`, parsed and cached a day at a time."""
    text = news[["title", "body"]].iloc[stories["story"]].fillna("")
    texts = (text["title"] + "\n\n" + text["body"]).str.strip().set_axis(stories["story"])
    days = [day.unique().tolist() for _, day in texts.groupby(stories["date"].to_numpy())]
    parsed = pd.concat(cached_map(represent, days, parser_model, label="schumaker"))
    parsed = parsed.set_axis([text for day in days for text in day])
    return parsed[~parsed.index.duplicated()].loc[texts].set_axis(texts.index)


def forecast(
    cases: pd.DataFrame,
    terms: pd.DataFrame,
    split: Split,
    protocol: Protocol,
    settings: IntradayParameters,
    seed: int,
) -> pd.DataFrame:
    """The test period's `cases`, with the move that each representation forecasts."""
    from sklearn.svm import LinearSVR

    folds = by_time(cases["date"], split)
    if protocol == AS_PUBLISHED:
        folds = shuffled(cases["date"], split, settings.folds, seed)
    moves = cases["move"].to_numpy()
    svr = LinearSVR(epsilon=_TARGET_EPSILON, random_state=seed)

    def predicted(name: str) -> np.ndarray:
        counts, _ = count_terms(terms.loc[cases["story"], name])

        def predict(fold: Fold) -> np.ndarray:
            # Weka, which the paper used, scales the target to a range of one.
            span = np.ptp(moves[fold.train]) or 1
            train, scaled = counts[fold.train], moves[fold.train] / span
            fitted = TermModel.fit(svr, train, scaled, settings.min_count, binary=True)
            return span * fitted.predict(counts[fold.test])

        return out_of_fold(predict, folds, len(cases))

    made = cases.assign(**{name: predicted(name) for name in REPRESENTATIONS})
    return made.dropna(subset=list(REPRESENTATIONS))


def closeness(cases: pd.DataFrame, moves: pd.Series) -> dict[str, Score]:
    """The mean squared error of the price, in money and over that of a no-change forecast."""
    error, naive = ((cases["entry"] * (cases["move"] - guess)) ** 2 for guess in (moves, 0))
    return {
        "closeness": mean(cases["date"], error),
        "closeness_over_no_change": ratio(cases["date"], error, naive),
    }


def directional_accuracy(cases: pd.DataFrame, moves: pd.Series) -> dict[str, Score]:
    right = (moves > 0) == (cases["move"] > 0)
    moved = cases["move"] != 0
    return {"directional_accuracy": mean(cases["date"][moved], right[moved])}


def engine(cases: pd.DataFrame, sides: pd.Series, settings: IntradayParameters) -> dict[str, Score]:
    """A fixed stake bought (1) or shorted (-1) on each story. Returns are per unit staked."""
    traded = sides != 0
    gross = (sides * cases["move"])[traded]
    scores = {"trades": Score(traded.sum())}
    for suffix, returns in {"": gross, "_after_costs": gross - 2e-4 * settings.cost_bps}.items():
        scores[f"trade_return{suffix}"] = mean(cases["date"][traded], returns)
        scores[f"profit{suffix}"] = Score(settings.stake * returns.sum())
    return scores
