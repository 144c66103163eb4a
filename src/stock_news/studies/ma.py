"""Ma (2008): Naive Bayes and MaxEnt on paragraphs, and trading on their votes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.parallel import parallel_map
from stock_news.parameters.studies import MaParameters, StudiesParameters
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.studies.learning import TermModel
from stock_news.studies.protocols import (
    AS_PUBLISHED,
    POINT_IN_TIME,
    PROTOCOLS,
    align,
    by_time,
    choose_stocks,
    leave_month_out,
)
from stock_news.studies.results import ALWAYS_UP, Row, Score, mean, ratio, rows, skipped, study
from stock_news.text.terms import count_terms, words_without_numbers

MODELS = ("naive_bayes", "maxent")
LONGEST_PARAGRAPH = 600
"""Characters. A longer block comes from a feed that has lost its paragraph breaks."""
_LOOKS_AHEAD = "A day's news serves that same day, and later months are trained on."


@study
def ma_study(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    news: pd.DataFrame,
    settings: StudiesParameters,
) -> Iterator[Row]:
    """Ma's classification and trading results, and each stock's top features."""
    tickers = choose_stocks(mentions, panel, split, settings.ma.stocks, settings.tickers)
    votes, features = classify(panel, split, mentions, news, tickers, settings.ma)
    for protocol in PROTOCOLS:
        cast = votes[votes["protocol"] == protocol].assign(**{ALWAYS_UP: 1})
        known = cast.dropna(subset="actual")
        ahead = _LOOKS_AHEAD if protocol == AS_PUBLISHED else ""
        if known.empty:
            yield skipped("classification", "no stock has news in both periods", protocol)
            continue
        for variant in (*MODELS, ALWAYS_UP):
            scores = class_scores(known["date"], known[variant], known["actual"])
            yield from rows("classification", variant, protocol, scores, looks_ahead=ahead)
        if np.isnan(panel.open).all():
            yield skipped("trading", "the prices have no open", protocol)
            continue
        held = buy_and_hold(panel, split, tickers)
        traded = {model: monthly_returns(cast, model, panel, split) for model in MODELS}
        for variant, returns in (traded | {"baseline_buy_and_hold": held}).items():
            months, flag = returns.index, ahead if variant in traded else ""
            scores = {"monthly_return": mean(months, returns), "volatility": Score(returns.std())}
            if variant in traded:
                scores["over_buy_and_hold"] = mean(months, returns - held)
            yield from rows("trading", variant, protocol, scores, looks_ahead=flag)
            each = {f"return_{month:%Y-%m}": Score(value) for month, value in returns.items()}
            yield from rows("monthly_returns", variant, protocol, each, looks_ahead=flag)
    for name, weight in features.items():
        yield from rows("top_features", name, POINT_IN_TIME, {"weight": Score(weight)})


def classify(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    news: pd.DataFrame,
    tickers: list[str],
    settings: MaParameters,
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Each test paragraph's class (-1, 0 or 1) by protocol and model, and the top features."""
    texts = paragraphs(mentions[mentions["ticker"].isin(tickers)], news)
    cases = pd.concat(align(texts, panel, one).assign(protocol=one) for one in PROTOCOLS)
    cells = panel.locate(cases)
    outcomes = split.outcomes(panel)
    returns = {"actual": outcomes["close_to_close"], "label": outcomes.labels("close_to_close")}
    for name, values in returns.items():
        cases[name] = np.sign(values[cells]) * (np.abs(values[cells]) > settings.neutral_band)
    stocks = [group for _, group in cases[panel.rows[cells]].groupby("ticker")]
    if not stocks:
        raise Skip("the news mentions none of the chosen stocks")
    results = parallel_map(_classify_stock, stocks, split, settings, label="ma")
    features = {name: weight for _, found in results for name, weight in found.items()}
    return pd.concat([votes for votes, _ in results], ignore_index=True), features


def paragraphs(mentions: pd.DataFrame, news: pd.DataFrame) -> pd.DataFrame:
    """A row for each paragraph and company, with the paragraph as `text`. A title is one."""
    stories, story = np.unique(mentions["story"], return_inverse=True)
    bodies = news["body"].iloc[stories].fillna("").tolist()
    texts = [
        _paragraph(sentence, bodies[row]) if position else sentence
        for sentence, row, position in zip(
            mentions["sentence"], story, mentions["position"], strict=True
        )
    ]
    table = mentions[["published_at", "date", "ticker", "story"]].assign(text=texts)
    return table.drop_duplicates(["story", "ticker", "text"])


def _paragraph(sentence: str, body: str) -> str:
    block = next((part for part in body.split("\n\n") if sentence in part), sentence)
    return block.strip() if len(block) <= LONGEST_PARAGRAPH else sentence


def _classify_stock(
    stock: pd.DataFrame, split: Split, settings: MaParameters
) -> tuple[pd.DataFrame, dict[str, float]]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB

    # A Gaussian prior of width sigma on each weight is scikit-learn's C = sigma squared.
    models = MultinomialNB(), LogisticRegression(C=settings.sigma**2, solver="newton-cg")
    text, distinct = pd.factorize(stock["text"])
    counts, terms = count_terms(words_without_numbers(one, settings.bigrams) for one in distinct)
    published, labels = (stock["protocol"] == AS_PUBLISHED).to_numpy(), stock["label"].to_numpy()
    folds = [
        fold.within(published) for fold in leave_month_out(stock["date"], split, settings.months)
    ]
    [honest] = [fold.within(~published) for fold in by_time(stock["date"], split)]
    votes = stock[["protocol", "date", "ticker", "actual"]].assign(**dict.fromkeys(MODELS, np.nan))
    features = {}
    for fold in (*folds, honest):
        train = fold.train & np.isfinite(labels)
        if not (train.any() and fold.test.any()):
            continue
        for name, model in zip(MODELS, models, strict=True):
            fitted = TermModel.fit(model, counts[text[train]], labels[train], settings.min_count)
            votes.loc[fold.test, name] = fitted.predict(counts[text[fold.test]])
        if fold is honest:
            ticker = stock["ticker"].iloc[0]
            features = _top_features(fitted.model, terms[fitted.columns], ticker, settings)
    return votes.dropna(subset=list(MODELS)), features


def _top_features(
    maxent: Any, terms: np.ndarray, ticker: str, settings: MaParameters
) -> dict[str, float]:
    weights = getattr(maxent, "coef_", [])
    if len(weights) == 1:  # with two classes, scikit-learn keeps the second's weights alone
        weights = [-weights[0], weights[0]]
    return {
        f"{ticker} {'up' if label > 0 else 'down'}: {terms[term]}": row[term]
        for label, row in zip(maxent.classes_, weights, strict=False)
        if label
        for term in np.argsort(-row, kind="stable")[: settings.top_features]
    }


def class_scores(dates: pd.Series, predicted: pd.Series, actual: pd.Series) -> dict[str, Score]:
    """Ma's precision, recall and F1, for which a neutral class counts as no label."""
    called, moved = predicted.abs(), actual.abs()
    hit = called * (predicted == actual)
    return {
        "precision": ratio(dates, hit, called),
        "recall": ratio(dates, hit, moved),
        "f1": ratio(dates, 2 * hit, called + moved),
    }


def monthly_returns(votes: pd.DataFrame, model: str, panel: Panel, split: Split) -> pd.Series:
    """Each test month's sum of daily open-to-close returns, with stakes in proportion to votes.

    A position whose return is unknown keeps its stake and earns nothing.
    """
    net = np.zeros(panel.close.shape)
    np.add.at(net, panel.locate(votes), votes[model].to_numpy())
    earned = np.nansum(net * split.outcomes(panel).returns[2], axis=1)
    daily = pd.Series(earned / np.maximum(np.abs(net).sum(axis=1), 1), panel.days)
    return daily[_test_days(panel, split)].resample("MS").sum()


def buy_and_hold(panel: Panel, split: Split, tickers: list[str]) -> pd.Series:
    """Each test month's mean return from holding the stocks through it."""
    returns = pd.DataFrame(split.outcomes(panel)["close_to_close"], panel.days, panel.tickers)
    growth = 1 + returns.loc[_test_days(panel, split), tickers]
    return growth.resample("MS").prod(min_count=1).mean(axis=1) - 1


def _test_days(panel: Panel, split: Split) -> np.ndarray:
    return split.contains("test", panel.days) & (panel.days < panel.forecast_day)
