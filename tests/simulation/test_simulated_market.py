from pathlib import Path

import exchange_calendars
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from stock_news.simulation import simulate_bars, simulate_market
from stock_news.simulation.__main__ import main
from stock_news.simulation.companies import invent_companies

SAMPLE = Path(__file__).parents[2] / "data/01_raw/sample"
GOOD = "upgrade|beats|tops|raises (?:full|annual|outlook)|strong"
BAD = "downgrade|misses|warns|weak|lawsuit|probe"


@pytest.fixture(scope="module")
def default():
    return simulate_market()


@pytest.fixture(scope="module")
def hours():
    calendar = exchange_calendars.get_calendar("XNYS", start="2019-12-01", end="2025-01-01")
    return calendar.schedule[["open", "close"]].astype("datetime64[us, UTC]")


def toned_news(tables):
    news = tables["news"]
    tone = news["title"].str.contains(GOOD).astype(int) - news["title"].str.contains(BAD)
    return news.assign(tone=tone).query("tone != 0")


def reactions(effect, hours):
    """Each clearly good or bad story beside its reaction day, found from the tables alone."""
    tables = simulate_market(stocks=20, days=750, effect=effect, tagged=True, body_share=0, seed=1)
    prices = tables["prices"]
    stock = prices["ticker"]
    total = np.log(prices["adj_close"]).groupby(stock).diff()
    session = np.log(prices["close"] / prices["open"])
    volume = np.log(prices["volume"]).groupby(stock).diff()
    days = prices.assign(gap=total - session, session=session, size=total.abs(), volume=volume)
    days["next_day"] = total.groupby(stock).shift(-1)
    days["previous_day"] = total.groupby(stock).shift(1)
    news = toned_news(tables)
    day = hours["close"].searchsorted(news["published_at"])
    news = news.assign(
        date=hours.index[day], overnight=news["published_at"] < hours["open"].array[day]
    )
    return news.merge(days).dropna(subset=["gap", "next_day", "previous_day"]), days


def t_value(values):
    return values.mean() / values.sem()


def test_news_moves_its_stock_on_the_reaction_day_only(hours):
    stories, days = reactions(1, hours)
    night, day = stories.query("overnight"), stories.query("not overnight")
    assert t_value(night["tone"] * night["gap"]) > 15
    assert 3 < t_value(night["tone"] * night["session"]) < 15
    assert t_value(day["tone"] * day["session"]) > 8
    assert abs(t_value(day["tone"] * day["gap"])) < 3
    for other in ("previous_day", "next_day"):
        assert abs(t_value(stories["tone"] * stories[other])) < 3
    for column in ("size", "volume"):
        assert t_value(stories[column] - days[column].mean()) > 8


def test_without_an_effect_news_says_nothing(hours):
    stories, days = reactions(0, hours)
    for column in ("gap", "session"):
        assert abs(t_value(stories["tone"] * stories[column])) < 3
    for column in ("size", "volume"):
        usual = days.groupby("ticker")[column].mean()
        assert abs(t_value(stories[column] - stories["ticker"].map(usual))) < 3
    assert abs(days["session"].corr(days["next_day"])) < 0.04
    assert days["size"].corr(days["next_day"].abs()) > 0.05


def test_prices_look_like_a_vendors(default, hours):
    prices = default["prices"]
    assert list(prices["date"].unique()) == list(hours.loc["2020":"2023"].index)
    assert (prices["high"] >= prices[["open", "close"]].max(axis=1)).all()
    assert (prices["low"] <= prices[["open", "close"]].min(axis=1)).all()
    factor = (prices["close"] / prices["adj_close"]).groupby(prices["ticker"]).pct_change()
    assert (factor < -0.4).sum() == 2
    assert factor.between(-0.006, -0.004).sum() > 200
    span = prices.groupby("ticker")["date"].agg(["min", "max"])
    assert (span["min"] > "2020-06").sum() == (span["max"] < "2023-06").sum() == 2


def test_news_comes_at_all_hours_with_the_seed_words(default):
    news = default["news"]
    assert news["published_at"].dt.hour.nunique() == 24
    assert set(news["source"]) == {"simulated"}
    assert "ticker" not in news
    assert not (news["title"] + news["body"].fillna("")).str.contains(r"[\[\]{}|]").any()
    for word in ("surge", "rise", "shrink", "jump", "drop", "fall", "plunge", "gain", "slump"):
        assert news["title"].str.contains(rf"\b{word}\b").sum() > 50


def test_tags_are_the_companies_in_the_title():
    tables = simulate_market(stocks=6, days=200, tagged=True)
    news = tables["news"].merge(tables["companies"], how="left")
    for row in news.itertuples():
        named = {name for name in tables["companies"]["name"] if name.split()[0] in row.title}
        assert row.name in named if named else pd.isna(row.ticker)


def test_names_and_tickers_stay_distinct_in_a_large_market():
    companies = invent_companies(6000, 100, np.random.default_rng(0))
    assert companies["ticker"].is_unique
    assert companies["short_name"].is_unique


def test_one_stock_without_news():
    tables = simulate_market(stocks=1, days=5, stories_per_stock_day=0, tagged=True)
    assert (len(tables["prices"]), len(tables["news"])) == (5, 0)


def test_the_committed_sample_is_the_default_market(default):
    for name, table in default.items():
        pd.testing.assert_frame_equal(pd.read_parquet(SAMPLE / f"{name}.parquet"), table)
    assert sum(file.stat().st_size for file in SAMPLE.iterdir()) < 3e6


def test_the_command_writes_a_folder_but_never_over_one(tmp_path):
    arguments = [str(tmp_path), "--stocks", "2", "--days", "9", "--tagged"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert len(pd.read_parquet(tmp_path / "prices.parquet")) == 18
    assert "already holds files" in CliRunner().invoke(main, arguments).output


def test_bars_add_up_to_the_day_and_react_within_twenty_minutes():
    tables = simulate_bars(start="2023-11-01", days=40)
    bars = tables["bars"]
    days = bars.groupby([bars["timestamp"].dt.date, "ticker"], sort=False)
    assert set(days.size()) == {78, 42}  # the day after Thanksgiving closes at 13:00
    np.testing.assert_allclose(days["open"].first(), tables["prices"]["open"], atol=1e-3)
    np.testing.assert_allclose(days["close"].last(), tables["prices"]["close"], atol=1e-3)
    bars["ahead"] = np.log(days["close"].shift(-2) / bars["open"])
    news = toned_news(tables)
    stories = news.assign(timestamp=news["published_at"].dt.ceil("5min")).merge(bars)
    assert t_value(stories["tone"] * stories["ahead"]) > 8
