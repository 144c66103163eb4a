"""Peng (2016): a DNN on prices and keywords, and a correlation graph for stocks without news."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.graph import propagation
from stock_news.models import dnn
from stock_news.models.rows import TARGET, draw
from stock_news.parallel import CachedMap
from stock_news.parameters.paper_studies import PengParameters
from stock_news.parameters.papers import DnnParameters, GraphParameters, NewsNlpParameters
from stock_news.parameters.studies import StudiesParameters
from stock_news.prices.panel import Panel
from stock_news.scoring.statistics import mcnemar
from stock_news.split import Period, Split
from stock_news.state import State
from stock_news.studies.protocols import AS_PUBLISHED, POINT_IN_TIME, PROTOCOLS, Protocol
from stock_news.studies.results import ALWAYS_UP, Row, Score, direction, mean, rows, skipped, study
from stock_news.text.news_features import count_terms, weigh_keywords

RANDOM = "baseline_random_guess"
PAPER_ERRORS = {
    RANDOM: 0.5023,
    "price": 0.4764,
    "price+keywords": 0.4602,
    "price+keywords+polarity": 0.4396,
    "price+keywords+categories": 0.4586,
    "price+polarity": 0.45,
    "price+categories": 0.461,
    "price+polarity+categories": 0.4603,
    "price+keywords+polarity+categories": 0.4313,
}
COMBINATIONS = {name: {"features": name.split("+")} for name in PAPER_ERRORS if name != RANDOM}
SWEEPS: dict[str, list[Any]] = {
    "window": [20, 14, 7, 5, 4, 3, 2],
    "layers": [[500], *([1024] * depth for depth in range(1, 6))],
    "learning_rate": [0.003, 0.001, 0.0003, 0.0001],
    "batch_size": [100, 200, 500],
}
_PUBLISHED_GRAPH = {"basis": "levels", "neighbours": None, "min_correlation": 0.8}
_SURVIVORS = "The graph takes only the stocks that survive into the test period."


@study
def peng_study(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    series: State,
    text: State,
    dnn_model: State,
    dnn_predictions: pd.DataFrame,
    settings: StudiesParameters,
    nlp: NewsNlpParameters,
    network: DnnParameters,
    graph: GraphParameters,
    seed: int,
    cached_map: CachedMap,
    parser_model: Callable[[], Path],
) -> Iterator[Row]:
    """Table 8.5 with McNemar's tests, the sweeps if asked for, the graph, and the word lists."""
    if "skipped" in dnn_model:
        raise Skip(f"dnn was skipped: {dnn_model['skipped']}")
    experiments: dict[str, dict[str, Any]] = {"features": COMBINATIONS}
    for name, values in SWEEPS.items() if settings.peng.sweeps else ():
        experiments[name] = {str(value): {"features": ["price"], name: value} for value in values}
    vocabulary = State(keywords=text["keywords"], categories=text["categories"])
    for protocol in PROTOCOLS:
        sample = sample_stock_days(mentions, panel, split, protocol, settings.peng, seed)
        counts = count_terms(
            sample, panel, split, vocabulary, nlp.parsed_per_row, cached_map, parser_model
        )
        for experiment, changes in experiments.items():
            variants = {name: network.model_copy(update=one) for name, one in changes.items()}
            try:
                yield from _compare(
                    experiment, variants, protocol, panel, split, series, counts, seed
                )
            except Skip as reason:
                yield skipped(experiment, str(reason), protocol)
        try:
            yield from _graph(protocol, panel, split, dnn_model, dnn_predictions, graph)
        except Skip as reason:
            yield skipped("graph", str(reason), protocol)
    for word, polarity in zip(text["keywords"], text["polarity"], strict=True):
        yield from rows("keywords", word, POINT_IN_TIME, {"polarity": Score(polarity)})
    for name, words in text["categories"].items():
        for rank, word in enumerate(words, 1):
            yield from rows(f"category_{name}", word, POINT_IN_TIME, {"rank": Score(rank)})


def sample_stock_days(
    mentions: pd.DataFrame,
    panel: Panel,
    split: Split,
    protocol: Protocol,
    settings: PengParameters,
    seed: int,
) -> pd.DataFrame:
    """The mentions of a random sample of each period's stock-days.

    As published, the news of a calendar day serves the next trading day.
    """
    if protocol == AS_PUBLISHED:
        midnight = replace(panel.clock, cutoff="midnight")
        mentions = mentions.assign(date=midnight.first_usable_day(mentions["published_at"]))
    day, stock = panel.locate(mentions)
    inside = (day >= 0) & (stock >= 0)
    with_news, chosen = np.zeros((2, *panel.rows.shape), bool)
    with_news[day[inside], stock[inside]] = True
    periods: tuple[Period, ...] = ("train", "validation", "test")
    for period in periods:
        usable = with_news & panel.rows & split.contains(period, panel.days)[:, None]
        chosen.flat[draw(usable, getattr(settings, f"{period}_rows"), seed)] = True
    return mentions[inside & chosen[day, stock]]


def _compare(
    experiment: str,
    variants: dict[str, DnnParameters],
    protocol: Protocol,
    panel: Panel,
    split: Split,
    series: State,
    counts: State,
    seed: int,
) -> Iterator[Row]:
    """Each variant's error on the test rows, with McNemar's p-value against each reference."""
    text, calls = weigh_keywords(counts, panel, split), {}
    for name, settings in variants.items():
        state = dnn.fit(panel, split, series, counts, text, settings, seed)
        cases = _test_cases(panel, split, dnn.predict(state, panel, split, series, counts))
        calls[name] = cases["called_up"].to_numpy()
    calls[RANDOM] = np.random.default_rng(seed).random(len(cases)) < 0.5
    calls[ALWAYS_UP] = np.ones(len(cases), bool)
    right = {name: called == cases["went_up"].to_numpy() for name, called in calls.items()}
    for name, called in calls.items():
        scores = {"error": mean(cases["date"], ~right[name])}
        scores["mcc"] = direction(cases["date"], called, cases["went_up"])["mcc"]
        for other in (RANDOM, ALWAYS_UP, "price"):
            if name in variants and name != other and other in right:
                p_value = Score(mcnemar(right[name], right[other]), samples=len(cases))
                scores[f"mcnemar_p_{other.removeprefix('baseline_')}"] = p_value
        paper = PAPER_ERRORS.get(name, np.nan) if experiment == "features" else np.nan
        yield from rows(experiment, name, protocol, scores, {"error": paper})


def _graph(
    protocol: Protocol,
    panel: Panel,
    split: Split,
    dnn_model: State,
    seen: pd.DataFrame,
    settings: GraphParameters,
) -> Iterator[Row]:
    """Accuracy against coverage. Both protocols spread the forecasts of the same network."""
    if protocol == AS_PUBLISHED:
        survives = np.isfinite(panel.close[split.contains("test", panel.days)]).any(axis=0)
        state = propagation.fit(
            replace(panel, close=np.where(survives, panel.close, np.nan)),
            replace(split, validation_start=split.test_start),
            dnn_model,
            settings.model_copy(update=_PUBLISHED_GRAPH),
        )
        # His signal is the likelier direction's probability, with that direction's sign.
        signal = seen["prob_up"].where(seen["prob_up"] > 0.5, seen["prob_up"] - 1)
        seen = seen.assign(prob_up=(1 + signal) / 2)
    else:
        state = propagation.fit(panel, split, dnn_model, settings)
    unseen = propagation.predict(state, panel, split, seen)
    cases = _test_cases(panel, split, unseen)
    table = propagation.accuracy_by_coverage(panel, split, unseen)
    ahead = _SURVIVORS if protocol == AS_PUBLISHED else ""
    for line in table[table["split"] == "test"].itertuples():
        kept = cases[propagation.strength(cases) >= line.threshold]
        name = f"threshold_{line.threshold:.3g}"
        scores = direction(kept["date"], kept["called_up"], kept["went_up"])
        scores["coverage"] = Score(line.coverage, samples=line.rows)
        yield from rows("graph", name, protocol, scores, looks_ahead=ahead)
        naive = {"accuracy": mean(kept["date"], kept["went_up"])}
        yield from rows("graph", f"{ALWAYS_UP}_{name}", protocol, naive)


def _test_cases(panel: Panel, split: Split, predictions: pd.DataFrame) -> pd.DataFrame:
    actual = split.outcomes(panel)[TARGET][panel.locate(predictions)]
    cases = predictions.assign(called_up=predictions["forecast"] > 0, went_up=actual > 0)
    cases = cases[split.contains("test", cases["date"]) & np.isfinite(actual)]
    if cases.empty:
        raise Skip("the test period has no news about the stocks")
    return cases
