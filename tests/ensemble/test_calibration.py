import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from stock_news.models.ensemble.calibration import Scores, apply_return, calibrate_return
from stock_news.models.ensemble.schedule import refit_dates, served, warm_up_dates
from stock_news.split import Split


def world(days, stocks, skill, seed=0):
    random = np.random.default_rng(seed)
    raw = random.normal(0, 0.15, days * stocks)
    news = random.random(len(raw)) < 0.2
    actual = 0.01 * (skill * raw + random.normal(size=len(raw))) * np.where(news, 3, 1)
    scores = Scores(raw, np.full(len(raw), 0.01), news, np.zeros(len(raw)))
    return scores, actual, np.arange(len(raw)) // stocks


def test_probabilities_and_intervals_hold_on_new_rows():
    fitted = calibrate_return(*world(250, 400, skill=1))
    scores, actual, _ = world(250, 400, skill=1, seed=1)
    said = apply_return(fitted, scores)
    assert np.abs(said["prob_up"] - norm.cdf(scores.raw)).mean() < 0.005
    inside = (said["low"] < actual) & (actual < said["high"])
    assert [inside[scores.news].mean(), inside[~scores.news].mean()] == pytest.approx(
        [0.8] * 2, abs=0.01
    )


def test_the_market_overnight_moves_every_stock():
    scores, actual, day = world(500, 50, skill=0)
    market = np.random.default_rng(2).choice([-1.0, 1.0], 500)[day]
    scores = scores._replace(market=market, news=np.zeros(len(day), bool))
    actual = np.random.default_rng(3).normal(0.25 * market)
    said = apply_return(calibrate_return(scores, actual, day), scores)
    assert np.abs(said["prob_up"] - norm.cdf(0.25 * market)).mean() < 0.01


def test_thin_evidence_shrinks_to_a_coin():
    leans = []
    for seed in range(20):
        scores, actual, day = world(20, 5, skill=0, seed=seed)
        leans.append(apply_return(calibrate_return(scores, actual, day), scores)["prob_up"] - 0.5)
    assert np.abs(leans).mean() < 0.015


def test_refits_are_counted_from_the_start_of_validation():
    split = Split(*pd.to_datetime(["2010-03-01", "2011-01-31", "2012-01-01", "2013-01-01"]))
    dates = refit_dates(split, 1, pd.Timestamp("2011-03-31"))
    assert [f"{date:%m-%d}" for date in dates] == ["01-31", "02-28", "03-31"]
    assert refit_dates(split, None, pd.Timestamp("2020-01-01")) == [split.validation_start]
    earlier = warm_up_dates(split, 3, split.train_start)
    assert [f"{date:%m-%d}" for date in earlier] == ["04-30", "07-31", "10-31"]
    days = pd.to_datetime(["2011-01-28", "2011-01-31", "2011-02-25", "2011-02-28"])
    fits = [{"date": f"{date:%Y-%m-%d}"} for date in dates]
    assert [rows for _, rows in served(fits, days)] == [slice(1, 3), slice(3, 4)]
