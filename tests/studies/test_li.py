import numpy as np
import pandas as pd
import pytest

from stock_news.simulation import simulate_market
from stock_news.studies import li
from stock_news.studies.protocols import AS_PUBLISHED, POINT_IN_TIME, Fold, choose_stocks
from stock_news.text.terms import words_with_placeholders
from tests.studies.markets import CLOCK, change_after, closing_reports, prepare, split_at, value
from tests.support import parameters

SPLIT = split_at("2020-01-02", "2020-08-01", "2020-10-01", "2020-12-31")
SETTINGS = parameters(studies={"li": {"stocks": 2}}).studies
TABLES = simulate_market(stocks=3, days=253, stories_per_stock_day=1, effect=3, tagged=True)
DATA = prepare(TABLES)
NO_EARNINGS = TABLES["earnings"].iloc[:0]


def test_figures_become_tokens():
    words = words_with_placeholders("Acme's Q3: $1.2 bln, up 4.5% (3 pct) on 1,200 sales")
    assert " ".join(words) == "acmes q3 MONEY up PERCENT PERCENT on NUMBER sales"


def test_the_blackout_counts_trading_days_on_both_sides():
    panel = DATA.panel
    dates = pd.to_datetime(["2019-12-31", "2020-07-06", "2021-01-06", "2020-03-02"])
    earnings = pd.DataFrame({"date": dates, "ticker": [panel.tickers[0]] * 3 + ["UNKNOWN"]})
    dark = li.blackout(panel, earnings, 2)
    expected = "01-02 01-03 07-01 07-02 07-06 07-07 07-08 01-04"
    assert " ".join(panel.days[dark[:, 0]].strftime("%m-%d")) == expected
    assert not dark[:, 1:].any()


def test_only_as_published_does_naive_bayes_recall_its_training_labels():
    dates = pd.Series(DATA.panel.days[:200])
    up = np.random.default_rng(0).random(200) < 0.5
    texts = pd.Series([f"word{day} " * 5 for day in range(200)])
    periods = Fold(np.arange(200) < 150, np.arange(200) >= 150)
    published, honest = (
        li.positiveness(texts, up, np.full(200, True), dates, periods, protocol)
        for protocol in (AS_PUBLISHED, POINT_IN_TIME)
    )
    assert np.array_equal(published[:150] > 0.5, up[:150])
    assert np.isnan(honest[:30]).all()
    assert honest[30:60] == pytest.approx(up[:30].mean())
    assert honest[150:] == pytest.approx(up[:150].mean())


def test_the_linear_model_is_least_squares_with_the_cross_terms():
    ticker = DATA.panel.tickers[0]
    calls = li.forecast(DATA.panel, SPLIT, DATA.mentions, NO_EARNINGS, [ticker], SETTINGS.li, 0)
    stock, index = TABLES["prices"].query("ticker == @ticker"), TABLES["market"]
    stock, index = (table.set_index("date")["adj_close"].pct_change() for table in (stock, index))
    moves = stock - index
    x = pd.DataFrame({days: moves.shift(days) for days in range(1, 21)}).dropna()
    x = x.assign(two=x[1] * x[2], three=x[1] * x[2] * x[3], one=1.0)
    train = x.index[x.index < SPLIT.test_start]
    expected = x @ np.linalg.lstsq(x.loc[train], moves[train])[0]
    found = calls[calls["protocol"] == POINT_IN_TIME].set_index("date")["linear"].dropna()
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-8)


def test_reports_of_a_move_pay_only_as_published_and_the_blackout_is_stated():
    reports = closing_reports(DATA.panel, SPLIT.outcomes(DATA.panel)["excess_return"])
    plain, dark = (
        li.li_study(DATA.panel, SPLIT, reports, earnings, SETTINGS, 0)
        for earnings in (NO_EARNINGS, TABLES["earnings"])
    )
    keys = {"variant": "naive_bayes", "protocol": AS_PUBLISHED, "metric": "error"}
    assert value(plain, **keys).value == 0
    assert value(plain, **keys | {"variant": "network"}).value < 0.1
    assert value(plain, **keys | {"protocol": POINT_IN_TIME}).value > 0.35
    assert value(dark, **keys).samples < 0.8 * value(plain, **keys).samples
    assert plain["note"].str.contains("No blackout").all()
    assert not dark["note"].str.contains("No blackout").any()
    uses_news = (plain["protocol"] == AS_PUBLISHED) & (plain["experiment"] != "prices")
    assert plain["looks_ahead"].equals(uses_news)


def test_later_input_changes_only_the_as_published_calls():
    day = pd.Timestamp("2020-10-15")

    def calls(data):
        tickers = choose_stocks(data.mentions, data.panel, SPLIT, 2)
        made = li.forecast(data.panel, SPLIT, data.mentions, NO_EARNINGS, tickers, SETTINGS.li, 0)
        return made[made["date"] <= day].set_index("protocol")

    before = calls(DATA)
    after = calls(prepare(change_after(TABLES, CLOCK.sessions(day, day)["cutoff"].iloc[0])))
    assert before.loc[POINT_IN_TIME].notna().any().all()
    pd.testing.assert_frame_equal(
        before.loc[POINT_IN_TIME], after.loc[POINT_IN_TIME], check_exact=True
    )
    assert not before.loc[AS_PUBLISHED].equals(after.loc[AS_PUBLISHED])


def test_without_news_the_price_models_still_run():
    table = li.li_study(DATA.panel, SPLIT, DATA.mentions.iloc[:0], NO_EARNINGS, SETTINGS, 0)
    skipped = table["metric"] == "skipped"
    assert set(table.loc[skipped, "experiment"]) == {"news", "prices_and_news"}
    assert set(table.loc[~skipped, "variant"]) == {"linear", "logistic", "baseline_always_up"}
