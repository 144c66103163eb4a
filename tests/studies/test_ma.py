import numpy as np
import pandas as pd
import pytest

from stock_news.prices.panel import build_panel
from stock_news.simulation import simulate_market
from stock_news.studies import ma
from stock_news.studies.protocols import AS_PUBLISHED, POINT_IN_TIME, choose_stocks
from stock_news.text.terms import words_without_numbers
from tests.studies.markets import CLOCK, change_after, closing_reports, prepare, split_at, value
from tests.support import parameters

SPLIT = split_at("2020-01-02", "2020-08-01", "2020-10-01", "2020-12-31")
SETTINGS = parameters(studies={"ma": {"stocks": 2}}).studies
TABLES = simulate_market(stocks=3, days=253, stories_per_stock_day=1, effect=3, tagged=True)


def test_words_and_bigrams_leave_numbers_out():
    expected = ["q3", "net", "up", "q3 net", "net up"]
    assert words_without_numbers("Q3 net up 4.25%", bigrams=True) == expected


def test_a_paragraph_counts_once_and_an_unbroken_body_falls_back_to_the_sentence():
    bodies = ["Intro.\n\nAcme won. Acme grew.\n\nEnd.", "Acme lost. " + "Filler. " * 100]
    mentions = pd.DataFrame(
        {
            "story": [0, 0, 0, 1],
            "position": [0, 2, 3, 1],
            "sentence": ["Acme", "Acme won.", "Acme grew.", "Acme lost."],
        }
    ).assign(published_at=0, date=0, ticker="A")
    found = ma.paragraphs(mentions, pd.DataFrame({"body": bodies}))
    assert found["text"].tolist() == ["Acme", "Acme won. Acme grew.", "Acme lost."]


def test_neutral_counts_as_no_label():
    predicted, actual = pd.Series([1, -1, 1, 0, 0, 0, 0]), pd.Series([1, -1, 0, 0, 1, 1, -1])
    scores = ma.class_scores(pd.Series(range(7)), predicted, actual)
    assert [score.value for score in scores.values()] == pytest.approx([2 / 3, 2 / 5, 1 / 2])


def test_stakes_follow_net_votes_and_months_add_up_days():
    days = pd.to_datetime(["2020-10-29", "2020-10-30", "2020-11-02", "2020-11-03"])
    prices = pd.DataFrame(
        {
            "date": days.repeat(2),
            "ticker": ["A", "B"] * 4,
            "open": 100.0,
            "close": [100, 100, 104, 98, 101, 100, 100, 103.0],
        }
    )
    panel = build_panel(prices.assign(adj_close=prices["close"]), CLOCK)
    votes = pd.DataFrame(
        {
            "date": days[[1, 1, 1, 1, 2, 2, 2, 3]],
            "ticker": list("AAABABBB"),
            "model": [1, 1, 1, -1, 1, 1, -1, -1],
        }
    )
    monthly = ma.monthly_returns(votes, "model", panel, SPLIT)
    assert monthly.tolist() == pytest.approx([(3 * 0.04 + 0.02) / 4, 0.01 - 0.03])
    held = ma.buy_and_hold(panel, SPLIT, ["A", "B"])
    assert held.tolist() == pytest.approx([0.01, (100 / 104 + 103 / 98) / 2 - 1])


def test_same_day_news_earns_what_the_clock_does_not_allow():
    data = prepare(TABLES)
    reports = closing_reports(data.panel, SPLIT.outcomes(data.panel)["close_to_close"])
    table = ma.ma_study(data.panel, SPLIT, reports, reports, SETTINGS)
    published, honest = (
        value(table, variant="maxent", protocol=protocol, metric="monthly_return")
        for protocol in (AS_PUBLISHED, POINT_IN_TIME)
    )
    assert published.value > 0.2 > honest.value
    assert (published.looks_ahead, honest.looks_ahead) == (True, False)


def test_top_features_are_the_words_before_each_kind_of_day():
    panel = prepare(TABLES).panel
    tomorrow = np.roll(SPLIT.outcomes(panel)["close_to_close"], -1, axis=0)
    tips, ticker = closing_reports(panel, tomorrow), panel.tickers[0]
    settings = SETTINGS.ma.model_copy(update={"top_features": 1})
    _, features = ma.classify(panel, SPLIT, tips, tips, [ticker], settings)
    assert list(features) == [f"{ticker} down: lower", f"{ticker} up: higher"]


def test_later_input_changes_only_the_as_published_votes():
    day = pd.Timestamp("2020-10-15")

    def votes(tables):
        data = prepare(tables)
        tickers = choose_stocks(data.mentions, data.panel, SPLIT, 2)
        cast, features = ma.classify(
            data.panel, SPLIT, data.mentions, data.news, tickers, SETTINGS.ma
        )
        cast = cast[cast["date"] <= day].set_index("protocol").drop(columns="actual")
        return cast.loc[POINT_IN_TIME], cast.loc[AS_PUBLISHED].query("date < @day"), features

    before = votes(TABLES)
    after = votes(change_after(TABLES, CLOCK.sessions(day, day)["cutoff"].iloc[0]))
    pd.testing.assert_frame_equal(before[0], after[0])
    assert before[2] == after[2]
    assert not np.array_equal(before[1]["maxent"], after[1]["maxent"])


def test_prices_without_an_open_are_classified_and_not_traded():
    data = prepare(TABLES | {"prices": TABLES["prices"].drop(columns="open")})
    table = ma.ma_study(data.panel, SPLIT, data.mentions, data.news, SETTINGS)
    assert "no open" in value(table, experiment="trading", protocol=POINT_IN_TIME).note
    assert value(table, variant="maxent", protocol=POINT_IN_TIME, metric="f1").value > 0
