import shutil

import pandas as pd
import pytest

from stock_news.errors import UserError
from tests.support import run, write_input

DAY = pd.Timestamp("2021-11-16")
CUTOFF = pd.Timestamp("2021-11-16 14:00", tz="UTC")


def cut_back(tables, day=DAY, news_until=CUTOFF):
    bars = {name: tables[name][tables[name]["date"] < day] for name in ("prices", "market")}
    return tables | bars | {"news": tables["news"][tables["news"]["published_at"] < news_until]}


@pytest.fixture
def forecast(planted, tmp_path):
    """Runs the job in a folder that holds nothing but the saved models."""
    shutil.copytree(planted.output / "06_models", tmp_path / "output/06_models")

    def make(tables, as_of=None, **settings):
        folder = write_input(tmp_path / "input", tables)
        run("forecast", folder, tmp_path / "output", forecast={"as_of": as_of}, **settings)
        return pd.read_parquet(tmp_path / "output/07_model_output/forecast.parquet")

    return make


def assert_as_scored(table, planted, model="ensemble"):
    scored = planted.predictions.query(
        "model == @model and target == 'excess_return' and date == @DAY"
    )
    columns = ["date", "ticker", "forecast", "prob_up", "low", "high"]
    table = table.rename(columns={"expected_return": "forecast"}).sort_values("ticker")
    pd.testing.assert_frame_equal(
        table[columns].reset_index(drop=True),
        scored[columns].reset_index(drop=True),
        check_exact=True,
    )


def test_a_past_morning_gives_the_row_that_was_scored(planted, forecast, tmp_path):
    table = forecast(cut_back(planted.tables))
    assert_as_scored(table, planted)
    assert (table["cutoff"] == CUTOFF).all()
    assert table["model_id"].str.startswith("2021-07-01-").all()
    recent = planted.tables["news"].set_index("published_at")["title"].sort_index()
    assert len(headlines := set(table["headline"].dropna())) > 0
    assert headlines <= set(recent[CUTOFF - pd.Timedelta(days=1) : CUTOFF])
    (kept,) = (tmp_path / "output/07_model_output/forecast_history").iterdir()
    assert kept.name.startswith("2021-11-16_")
    assert pd.read_csv(kept)["model_id"].equals(table["model_id"])


def test_as_of_ignores_the_unfinished_bar_and_all_later_input(planted, forecast):
    assert_as_scored(forecast(planted.tables, as_of="2021-11-16T11:00:00-05:00"), planted)


def test_a_new_stock_is_forecast_and_a_delisted_one_is_not(planted, forecast):
    tables = cut_back(planted.tables)
    prices = tables["prices"]
    gone = prices.loc[prices["date"].idxmax(), "ticker"]
    own = prices[prices["ticker"] == gone]
    listed = own.tail(1).assign(ticker="NEWCO")
    table = forecast(tables | {"prices": pd.concat([prices.drop(own.index[-3:]), listed])})
    assert gone not in set(table["ticker"])
    assert table.set_index("ticker").loc["NEWCO", ["prob_up", "low", "high"]].notna().all()


def test_without_a_feed_the_twin_stands_in_unless_a_scheduler_asks(planted, forecast):
    tables = cut_back(planted.tables, news_until=CUTOFF - pd.Timedelta(days=45))
    table = forecast(tables)
    assert_as_scored(table, planted, "ensemble_price_only")
    with pytest.raises(UserError, match="news feed is missing"):
        forecast(tables, as_of="2021-11-16T09:00")


def test_stale_prices_end_the_run(planted, forecast):
    with pytest.raises(UserError, match=r"stale.*2021-11-16.*end on 2021-11-15"):
        forecast(cut_back(planted.tables), as_of="2021-11-17T08:00")


def test_a_model_from_the_future_is_not_used(planted, forecast):
    with pytest.raises(UserError, match="have seen data up to 2021-05-01"):
        forecast(cut_back(planted.tables, day=pd.Timestamp("2021-03-01")))


def test_another_cutoff_needs_another_model(planted, forecast):
    with pytest.raises(UserError, match="disagrees about clock"):
        forecast(planted.tables, clock={"cutoff": "midnight"})
