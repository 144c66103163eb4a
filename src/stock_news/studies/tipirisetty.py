"""Tipirisetty (2018): SVR and LSTM on prices, classifiers of headlines, and their merger."""

import logging
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from stock_news.errors import Skip
from stock_news.models import lstm, svr
from stock_news.models.rows import LEAST_ROWS, TARGET, scored_rows
from stock_news.names import MARKET
from stock_news.parameters.paper_studies import TipirisettyParameters
from stock_news.parameters.papers import LstmParameters, SvrParameters
from stock_news.parameters.studies import StudiesParameters
from stock_news.prices.features import clip, next_window, window_unit
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State
from stock_news.studies.protocols import AS_PUBLISHED, PROTOCOLS, Protocol, choose_stocks
from stock_news.studies.results import (
    ALWAYS_UP,
    NO_CHANGE,
    Row,
    direction,
    mean,
    ratio,
    rows,
    skipped,
    study,
)
from stock_news.studies.tipirisetty_text import cnn_lstm, fold_of, label_headlines, vader_svm

logger = logging.getLogger(__name__)

PAPER_SVR = {10: 0.000757094, 15: 0.0007262213}
PAPER_LSTM = {(32, 1): 0.0006770748, (128, 1): 0.0006423764, (128, 5): 0.000453821}
PAPER_MARKET = {"per_headline": 0.5419, "per_day": 0.5422}
PAPER_TEXT = {  # by lag; for Google, the one stock that the paper gives for both models
    "sector": {"vader_svm": (0.5234, 0.5998, 0.5749), "cnn_lstm": (0.5883, 0.5640, 0.5447)},
    "company": {"vader_svm": (0.6636, 0.7344, 0.7091), "cnn_lstm": (0.7924, 0.8453, 0.7725)},
}
PAPER_MERGED = (0.0004138134, 0.00037560132)
_SAME_DAY = "A day's headlines serve that same day."
_SHUFFLED = "The rows are split at random, not by time."
_STOPPING_SHARE = 0.2


@study
def tipirisetty_study(
    panel: Panel,
    split: Split,
    mentions: pd.DataFrame,
    news: pd.DataFrame,
    series: State,
    settings: StudiesParameters,
    svr_settings: SvrParameters,
    lstm_settings: LstmParameters,
    seed: int,
) -> Iterator[Row]:
    """The errors of the price models and of the merger, and the accuracy of the classifiers."""
    own = settings.tipirisetty
    # A company can be much in the news before it lists, and leave nothing to train on.
    listed = mentions.loc[panel.rows[panel.locate(mentions)], ["date", "ticker"]]
    tickers = choose_stocks(listed, panel, split, own.stocks, settings.tickers)
    logger.info("tipirisetty: the stocks are %s.", ", ".join(tickers))
    trial = Trial(panel, split, series, tickers, own, seed)
    prices = yield from trial.price_models(svr_settings, lstm_settings)
    for protocol in PROTOCOLS:
        try:
            yield from trial.market_news(market_headlines(mentions, news, panel), protocol)
        except Skip as reason:
            yield skipped("market_news", str(reason), protocol)
        for kind, lag in product(PAPER_TEXT, range(3)):
            experiment = f"{kind}_news_lag_{lag}"
            try:
                cases = trial.classify(mentions, kind, lag, protocol)
                paper = {name: figures[lag] for name, figures in PAPER_TEXT[kind].items()}
                yield from _accuracies(experiment, cases[cases["test"]], paper, protocol, lag)
                if kind == "company" and lag < len(PAPER_MERGED):
                    experiment = f"merged_lag_{lag}"
                    yield from trial.merge(experiment, prices, cases, lag, protocol, svr_settings)
            except Skip as reason:
                yield skipped(experiment, str(reason), protocol)


def market_headlines(mentions: pd.DataFrame, news: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """The headlines that are tagged as market-wide or, if none is, every headline."""
    tagged = mentions[(mentions["ticker"] == MARKET) & (mentions["position"] == 0)]
    if len(tagged):
        return tagged
    titles = news[["published_at", "title"]].dropna().rename(columns={"title": "sentence"})
    return titles.assign(date=panel.clock.first_usable_day(titles["published_at"]))


@dataclass(frozen=True)
class Trial:
    """The experiments on the chosen `tickers`."""

    panel: Panel
    split: Split
    series: State
    tickers: list[str]
    settings: TipirisettyParameters
    seed: int

    @property
    def early(self) -> Split:
        """A split whose networks stop within the training period.

        Their outputs on the validation period are then out of sample, and can train the merger.
        """
        days = self.panel.days[self.split.contains("train", self.panel.days)]
        stopping = days[int((1 - _STOPPING_SHARE) * len(days))]
        return replace(
            self.split, validation_start=stopping, test_start=self.split.validation_start
        )

    def price_models(
        self, machine: SvrParameters, network: LstmParameters
    ) -> Generator[Row, None, pd.DataFrame]:
        """Yield each model's error, and return the last LSTM's forecast of each next close."""
        member = self.panel.member & self.panel.tickers.isin(self.tickers)
        panel, split, series = replace(self.panel, member=member), self.split, self.series
        day, stock = scored_rows(panel, split)
        returns, dates = split.outcomes(panel)[TARGET], panel.days[day]

        def errors(name: str, forecast: np.ndarray, paper: float) -> Iterator[Row]:
            for protocol in PROTOCOLS:
                # As published, a model that reads windows of five days is scored on all five.
                size = forecast.shape[1] if protocol == AS_PUBLISHED else 1
                actual = next_window(returns, day, stock, size)
                test = split.contains("test", dates) & np.isfinite(actual).all(axis=1)
                yield from _errors(
                    name,
                    name.split("_")[0],
                    protocol,
                    dates[test],
                    forecast[test, :size],
                    actual[test],
                    paper,
                )

        for window, paper in PAPER_SVR.items():
            state = svr.fit(
                panel, split, series, machine.model_copy(update={"window": window}), self.seed
            )
            forecast = svr.predict(state, panel, split, series)[["forecast"]].to_numpy()
            yield from errors(f"svr_window_{window}", forecast, paper)
        for (size, input_size), paper in PAPER_LSTM.items():
            changed = network.model_copy(update={"size": size, "input_size": input_size})
            state = lstm.fit(panel, self.early, series, changed, self.seed)
            forecast = lstm.forecast_window(state, series, day, stock)
            yield from errors(f"lstm_size_{size}_input_{input_size}", forecast, paper)
        columns = {
            "day": day,
            "stock": stock,
            "lstm": forecast[:, 0],
            "actual": returns[day, stock],
        }
        return pd.DataFrame(columns).assign(date=dates).dropna()

    def market_news(self, headlines: pd.DataFrame, protocol: Protocol) -> Iterator[Row]:
        """VADER and an SVM against the market's direction, by headline and by day."""
        market, most = self.split.outcomes(self.panel).market[:, 0], self.settings.market_headlines
        each = label_headlines(headlines, market, self.panel, protocol, 0, most, self.seed)
        daily = each.groupby(["date", "up"], as_index=False)["tone"].mean()
        for (name, paper), cases in zip(PAPER_MARKET.items(), (each, daily), strict=True):
            fold = fold_of(cases, self.split, protocol, self.seed)
            called = cases.assign(vader_svm=vader_svm(cases, fold))[fold.test]
            yield from _accuracies(f"market_news_{name}", called, {"vader_svm": paper}, protocol, 0)

    def classify(
        self, mentions: pd.DataFrame, kind: str, lag: int, protocol: Protocol
    ) -> pd.DataFrame:
        """Each stock's `company` or `sector` headlines, with both models' calls on them."""
        panel, titles = self.panel, mentions[mentions["position"] == 0]
        outcomes, most = self.split.outcomes(panel), self.settings.stock_headlines
        scored = self.split.contains("test", panel.days)[:, None]
        returns = np.where(scored, outcomes[TARGET], outcomes.labels(TARGET))
        sectors, parts, reason = pd.Series(panel.sectors, panel.tickers), [], ""
        for ticker, stock in zip(
            self.tickers, panel.tickers.get_indexer(self.tickers), strict=True
        ):
            peers = sectors.index[sectors == sectors[ticker]] if kind == "sector" else [ticker]
            headlines = titles.loc[
                titles["ticker"].isin(peers), ["published_at", "date", "sentence"]
            ]
            try:
                if kind == "sector" and not sectors[ticker]:
                    raise Skip("`companies` gives no sector for the stocks")
                cases = label_headlines(
                    headlines, returns[:, stock], panel, protocol, lag, most, self.seed
                )
                parts.append(self._classify_stock(cases, protocol).assign(stock=stock))
            except Skip as skip:
                reason = str(skip)
                logger.warning("tipirisetty: %s is left out of %s news: %s", ticker, kind, reason)
        if not parts:
            raise Skip(reason)
        return pd.concat(parts)

    def _classify_stock(self, cases: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
        fold = fold_of(cases, self.split, protocol, self.seed)
        if protocol == AS_PUBLISHED:
            aside = np.random.default_rng([self.seed, 1]).random(len(cases)) < _STOPPING_SHARE
            training, stopping = fold.train & ~aside, fold.train & aside
        else:
            training = self.early.contains("train", cases["date"])
            stopping = self.early.contains("validation", cases["date"])
        logit = cnn_lstm(cases, training, stopping, self.settings.cnn_lstm, self.seed)
        return cases.assign(test=fold.test, vader_svm=vader_svm(cases, fold), cnn_lstm=logit > 0)

    def merge(
        self,
        experiment: str,
        prices: pd.DataFrame,
        headlines: pd.DataFrame,
        lag: int,
        protocol: Protocol,
        machine: SvrParameters,
    ) -> Iterator[Row]:
        """An SVR on the LSTM's forecast and the share of the day's headlines that are called up."""
        cases = prices.merge(headlines.groupby(["day", "stock"], as_index=False)["cnn_lstm"].mean())
        fitting, test = (
            self.split.contains(period, cases["date"]) for period in ("validation", "test")
        )
        if fitting.sum() < LEAST_ROWS or not test.any():
            raise Skip(f"it needs {LEAST_ROWS} stock-days with headlines in the validation period")
        unit = window_unit(self.series, cases["day"].to_numpy(), cases["stock"].to_numpy())
        inputs = np.c_[cases[["lstm"]] / unit, cases["cnn_lstm"]]
        inputs /= inputs[fitting].std(axis=0).clip(min=1e-6)
        actual = cases[["actual"]].to_numpy()
        merger = svr.fit_machine((inputs[fitting], clip(actual / unit)[fitting, 0]), machine)
        forecast = svr.apply_machine((merger, inputs[test]))[:, None] * unit[test]
        yield from _errors(
            experiment,
            "merged_svr",
            protocol,
            cases["date"][test],
            forecast,
            actual[test],
            PAPER_MERGED[lag],
            _looks_ahead(protocol, lag),
        )


def _errors(
    experiment: str,
    variant: str,
    protocol: Protocol,
    dates: pd.Series | pd.DatetimeIndex,
    forecast: np.ndarray,
    actual: np.ndarray,
    paper: float,
    ahead: str = "",
) -> Iterator[Row]:
    """The mean squared error of prices relative to the last close, beside that of no change."""
    error, naive = (np.mean(miss**2, axis=1) for miss in (forecast - actual, actual))
    scores = {"mse": mean(dates, error), "mse_over_no_change": ratio(dates, error, naive)}
    yield from rows(experiment, variant, protocol, scores, {"mse": paper}, looks_ahead=ahead)
    yield from rows(experiment, NO_CHANGE, protocol, {"mse": mean(dates, naive)})


def _accuracies(
    experiment: str, cases: pd.DataFrame, paper: dict[str, float], protocol: Protocol, lag: int
) -> Iterator[Row]:
    for name, figure in paper.items():
        scores, ahead = (
            direction(cases["date"], cases[name], cases["up"]),
            _looks_ahead(protocol, lag),
        )
        yield from rows(experiment, name, protocol, scores, {"accuracy": figure}, looks_ahead=ahead)
    yield from rows(experiment, ALWAYS_UP, protocol, direction(cases["date"], True, cases["up"]))


def _looks_ahead(protocol: Protocol, lag: int) -> str:
    if protocol != AS_PUBLISHED:
        return ""
    return _SHUFFLED if lag else f"{_SAME_DAY} {_SHUFFLED}"
