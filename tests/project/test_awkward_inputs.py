"""Ordinary inputs that could give a falsely good score, or none."""

import numpy as np
import pandas as pd

from stock_news.simulation import simulate_market
from tests.support import MODEL_STAGES, SMALL_MODELS, SPLIT, run, write_input

ONE_FIT = {"rounds": 30, "refit": "never"}


def test_copied_opens_do_not_make_the_gap_tradable(planted, tmp_path):
    prices = planted.tables["prices"]
    copied = np.random.default_rng(0).random(len(prices)) < 0.6
    previous = prices.groupby("ticker")["close"].shift().where(copied)
    prices = prices.assign(open=previous.fillna(prices["open"])).drop(columns=["high", "low"])
    folder = write_input(tmp_path / "input", planted.tables | {"prices": prices})
    catalog = run("quick", folder, tmp_path / "output", split=SPLIT, ensemble=ONE_FIT)
    sessions = catalog.load("predictions").query("target == 'excess_open_to_close'")
    at_copies = sessions.astype({"ticker": "str"}).merge(prices[copied][["date", "ticker"]])
    assert at_copies["actual"].isna().mean() > 0.99
    assert catalog.load("data_quality")["issue"].str.contains("copied").any()


def test_one_quiet_stock_in_a_busy_feed_is_forecast_by_every_model(tmp_path):
    tables = simulate_market(stocks=4, days=520, stories_per_stock_day=1, tagged=True)
    ticker, news = tables["companies"]["ticker"].iloc[0], tables["news"].dropna(subset="ticker")
    quiet = (news["ticker"] == ticker) & (news["published_at"] > "2021-06-01")
    given = {"prices": tables["prices"].query("ticker == @ticker"), "news": news[~quiet]}
    folder, output = write_input(tmp_path / "input", given), tmp_path / "output"
    catalog = run(MODEL_STAGES, folder, output, split=SPLIT, **SMALL_MODELS)
    assert {"dnn", "lstm", "svr", "ensemble"} <= set(catalog.load("predictions")["model"])
    assert catalog.load("skipped_models")["model"].tolist() == ["graph"]
    forecast = run("forecast", folder, output).load("forecast")
    assert forecast[["ticker", "target"]].to_numpy().tolist() == [[ticker, "close_to_close"]]


def test_news_too_recent_to_train_on_gets_no_verdict(planted, tmp_path):
    news = planted.tables["news"]
    young = news[news["published_at"] > news["published_at"].max() - pd.Timedelta(days=60)]
    folder = write_input(tmp_path / "input", planted.tables | {"news": young})
    catalog = run("quick", folder, tmp_path / "output", ensemble=ONE_FIT)
    assert set(catalog.load("news_verdict")["answer"]) == {"too few days"}
    assert len(catalog.load("forecast")) > 9
