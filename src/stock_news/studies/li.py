"""Li (2017): the sign of a stock's move against its index, from past moves and headlines."""

import logging
from collections.abc import Iterator

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.parallel import parallel_map
from stock_news.parameters.studies import LiParameters, StudiesParameters
from stock_news.prices.panel import Panel, lag
from stock_news.split import Split
from stock_news.studies.learning import TermModel, fit
from stock_news.studies.protocols import (
    AS_PUBLISHED,
    PROTOCOLS,
    Fold,
    Protocol,
    align,
    by_time,
    choose_stocks,
    forward,
    out_of_fold,
)
from stock_news.studies.results import ALWAYS_UP, Row, Score, mean, rows, skipped, study
from stock_news.text.terms import count_terms, words_with_placeholders

logger = logging.getLogger(__name__)

EXPERIMENTS = {
    "prices": ("linear", "logistic"),
    "news": ("naive_bayes",),
    "prices_and_news": ("network",),
}
PAPER = {
    "linear": {"error": 0.4365},
    "naive_bayes": {"training_error": 0.0248, "error": 0.446},
    "network": {"training_error": 0.0084, "error": 0.41, "daily_gain": 0.000423},
}
_LOOKS_AHEAD = "A day's headlines serve that same day."
_NO_NEWS = 0.5


@study
def li_study(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    earnings: pd.DataFrame,
    settings: StudiesParameters,
    seed: int,
) -> Iterator[Row]:
    """The error and the daily gain of Li's four models, pooled over the stocks."""
    tickers = choose_stocks(mentions, panel, split, settings.li.stocks, settings.tickers)
    calls = forecast(panel, split, mentions, earnings, tickers, settings.li, seed)
    note = _blackout_note(earnings, tickers)
    logger.info("li: %s", note)
    outcomes = split.outcomes(panel)
    for protocol in PROTOCOLS:
        # News out after the previous close comes too late for a trade at that close.
        from_close = protocol == AS_PUBLISHED or panel.clock.cutoff == "previous_close"
        earned = outcomes["excess_return" if from_close else "excess_open_to_close"]
        made = calls[calls["protocol"] == protocol].assign(**{ALWAYS_UP: 1.0})
        cells = panel.locate(made)
        made = made.assign(actual=outcomes["excess_return"][cells], earned=earned[cells])
        for experiment, models in EXPERIMENTS.items():
            cases = made.dropna(subset=[*models, "actual"])
            if not split.contains("test", cases["date"]).any():
                needs = experiment.replace("_", " ")
                yield skipped(experiment, f"too few training or test days have {needs}", protocol)
                continue
            ahead = _LOOKS_AHEAD if protocol == AS_PUBLISHED and experiment != "prices" else ""
            for variant in (*models, ALWAYS_UP):
                scores, paper = _scores(cases, variant, split), PAPER.get(variant)
                yield from rows(
                    experiment, variant, protocol, scores, paper, looks_ahead=ahead, note=note
                )


def _scores(cases: pd.DataFrame, variant: str, split: Split) -> dict[str, Score]:
    """Errors in the sign, and the gain from holding the stock on the days called up."""
    dates, up, test = cases["date"], cases[variant] > 0, split.contains("test", cases["date"])
    wrong = up != (cases["actual"] > 0)
    scores = {
        "training_error": mean(dates[~test], wrong[~test]),
        "error": mean(dates[test], wrong[test]),
    }
    if cases["earned"].notna().any():
        scores["daily_gain"] = mean(dates[test], (up * cases["earned"].fillna(0))[test])
    return scores


def forecast(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    earnings: pd.DataFrame,
    tickers: list[str],
    settings: LiParameters,
    seed: int,
) -> pd.DataFrame:
    """By protocol, a column for each model: above zero means up. Training days are included."""
    outcomes = split.outcomes(panel)
    returns, labels = outcomes["excess_return"], outcomes.labels("excess_return")
    usable = panel.rows & ~blackout(panel, earnings, settings.blackout_days)
    titles = mentions[(mentions["position"] == 0) & mentions["ticker"].isin(tickers)]
    stocks = []
    for protocol in PROTOCOLS:
        texts = align(titles, panel, protocol).groupby(["ticker", "day"])["sentence"]
        headlines = texts.agg(lambda day: "\n".join(day.unique())).to_dict()
        for ticker, column in zip(tickers, panel.tickers.get_indexer(tickers), strict=True):
            stock = {
                "protocol": protocol,
                "date": panel.days,
                "ticker": ticker,
                "return": returns[:, column],
                "label": labels[:, column],
                "usable": usable[:, column],
                "text": [headlines.get((ticker, day), "") for day in range(len(panel.days))],
            }
            stocks.append(pd.DataFrame(stock))
    calls = pd.concat(parallel_map(_forecast_stock, stocks, split, settings, seed, label="li"))
    if calls.empty:
        raise Skip(
            f"no stock has enough training days with {settings.history_days} days before them"
        )
    return calls.reset_index(drop=True)


def blackout(panel: Panel, earnings: pd.DataFrame, days: int) -> np.ndarray:
    """The stock-days within `days` trading days of an earnings date, the date included."""
    reach = pd.Timedelta(weeks=days + 1)
    calendar = panel.clock.days(panel.days[0] - reach, panel.days[-1] + reach)
    near = earnings[earnings["date"].between(calendar[0], calendar[-1])]
    centres = calendar.searchsorted(near["date"]) - calendar.get_loc(panel.days[0])
    dark = np.zeros(panel.close.shape, bool)
    for centre, column in zip(centres, panel.columns(near["ticker"]), strict=True):
        if column >= 0:
            dark[max(centre - days, 0) : max(centre + days + 1, 0), column] = True
    return dark


def _blackout_note(earnings: pd.DataFrame, tickers: list[str]) -> str:
    known = earnings[earnings["ticker"].isin(tickers)]
    if known.empty:
        return "No blackout was applied: the input has no earnings dates for these stocks."
    return (
        f"The blackout covers {known['ticker'].nunique()} of {len(tickers)} stocks, with earnings "
        f"dates from {known['date'].min():%Y-%m-%d} to {known['date'].max():%Y-%m-%d}."
    )


def _forecast_stock(
    stock: pd.DataFrame, split: Split, settings: LiParameters, seed: int
) -> pd.DataFrame:
    from sklearn.linear_model import LinearRegression, LogisticRegression
    from sklearn.neural_network import MLPClassifier

    back = range(1, settings.history_days + 1)
    history = np.column_stack([lag(stock["return"].to_numpy(), days) for days in back])
    usable = stock["usable"].to_numpy() & np.isfinite(history).all(axis=1)
    labels = stock["label"].to_numpy()
    learnable = usable & np.isfinite(labels)
    [periods] = by_time(stock["date"], split)
    tone = positiveness(
        stock["text"], labels > 0, learnable, stock["date"], periods, stock["protocol"].iloc[0]
    )
    filled = np.nan_to_num(tone, nan=_NO_NEWS)
    tones = np.column_stack([filled, *(lag(filled, days) for days in back)])
    percent = 100 * history
    crossed = np.column_stack([percent, np.cumprod(percent[:, :3], axis=1)[:, 1:]])
    network = MLPClassifier(
        (settings.hidden_units,),
        "logistic",
        solver="sgd",
        alpha=settings.l2,
        batch_size=settings.batch_size,
        learning_rate_init=settings.learning_rate,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,
        random_state=seed,
    )
    # The network starts once Naive Bayes has something to tell it.
    informed = np.logical_or.accumulate(np.isfinite(tone))
    informed &= (np.isfinite(tone) & periods.train).any()
    plans = {
        "linear": (LinearRegression(), crossed, labels, usable),
        "logistic": (LogisticRegression(C=np.inf), percent, labels > 0, usable),
        "network": (network, np.hstack([history, tones]), labels > 0, usable & informed),
    }
    wanted = periods.train | periods.test
    calls = stock[["protocol", "date", "ticker"]].assign(
        naive_bayes=np.where(usable & wanted, tone - _NO_NEWS, np.nan),
        **dict.fromkeys(plans, np.nan),
    )
    for name, (model, features, target, cases) in plans.items():
        train = periods.train & cases & learnable
        if train.sum() > max(features.shape[1], settings.batch_size):
            fitted = fit(model, features[train], target[train])
            calls.loc[cases & wanted, name] = fitted.predict(features[cases & wanted]).astype(float)
    return calls.dropna(subset=["naive_bayes", *plans], how="all")


def positiveness(
    texts: pd.Series,
    up: np.ndarray,
    learnable: np.ndarray,
    dates: pd.Series,
    periods: Fold,
    protocol: Protocol,
) -> np.ndarray:
    """Naive Bayes' chance of a rise, from each day's headlines; NaN on days without.

    As published, training days are scored by the fit that learned them, so the network meets a
    near-perfect input that it never sees again. Point in time, earlier days alone score them.
    """
    from sklearn.naive_bayes import MultinomialNB

    counts, _ = count_terms(map(words_with_placeholders, texts))
    has_news = (texts != "").to_numpy()
    folds = [periods, *forward(dates, periods.train)]
    if protocol == AS_PUBLISHED:
        folds = [Fold(periods.train, periods.train | periods.test)]

    def predict(fold: Fold) -> np.ndarray:
        fitted = TermModel.fit(MultinomialNB(), counts[fold.train], up[fold.train])
        return fitted.chance(counts[fold.test])

    folds = [fold.within(has_news & learnable, has_news) for fold in folds]
    return out_of_fold(predict, folds, len(texts))
