"""Splits, false moves, repeated rows and calendars."""

import os

import numpy as np
import pandas as pd
import pytest

from stock_news.errors import UserError
from tests.ingest.folder import noted, read, walk

PRICES = ["open", "high", "low", "close"]
DAY = 40


def clean(folder, bars, **settings):
    return read(folder, "prices", {"prices.parquet": bars}, **settings)


def scaled(bars, by, volume=1.0):
    """`bars` with every price from `DAY` on multiplied by `by`."""
    bars = bars.copy()
    bars.loc[DAY:, bars.columns.intersection([*PRICES, "adj_close"])] *= by
    bars.loc[DAY:, "volume"] *= volume
    return bars


@pytest.mark.parametrize("ratio", [1.5, 2, 7, 0.1])
def test_a_whole_ratio_gap_and_an_ordinary_day_is_a_split(tmp_path, ratio):
    true = walk()
    raw = scaled(true, 1 / ratio, ratio)
    prices = clean(tmp_path, raw)
    np.testing.assert_allclose(prices[["adj_close", "volume"]], true[["close", "volume"]])
    np.testing.assert_array_equal(prices[PRICES], raw[PRICES])
    assert noted(prices, "split") == [("repaired", 1)]
    assert not prices["suspect"].any()


@pytest.mark.parametrize("written", ["1.25", "5:4", "0.8"])
@pytest.mark.parametrize("already_adjusted", [False, True])
def test_a_stated_split_counts_only_if_the_prices_show_it(tmp_path, written, already_adjusted):
    true = walk()[["date", "close", "volume"]]
    bars = true if already_adjusted else scaled(true, 0.8, 1.25)
    prices = clean(tmp_path, bars.assign(Splits=np.where(bars.index == DAY, written, "0")))
    np.testing.assert_allclose(prices[["adj_close", "volume"]], true[["close", "volume"]])


def test_a_cumulative_factor_adjusts_prices_and_volume(tmp_path):
    true = walk()
    prices = clean(
        tmp_path, scaled(true, 0.8, 1.25).assign(ajexdi=np.where(true.index < DAY, 1, 0.8))
    )
    np.testing.assert_allclose(prices[["adj_close", "volume"]], true[["close", "volume"]])


def test_a_given_adjusted_close_is_kept_and_bridges_its_own_gaps(tmp_path):
    true = walk()
    raw = scaled(true, 0.5).assign(adj_close=true["close"] * 0.3)
    np.testing.assert_array_equal(clean(tmp_path, raw)["adj_close"], raw["adj_close"])
    raw.loc[[0, 1, 50], "adj_close"] = np.nan
    np.testing.assert_allclose(clean(tmp_path, raw)["adj_close"], true["close"])


@pytest.mark.parametrize("header", ["adj_close", "close"])
def test_a_raw_open_beside_an_adjusted_close_makes_no_gap(tmp_path, header):
    bars = walk()
    bars[header] = bars.pop("close") * np.linspace(0.93, 1, len(bars))
    prices = clean(tmp_path, bars)
    assert prices["open"].isna().all()
    np.testing.assert_array_equal(prices["adj_close"], bars[header])


def false_moves():
    true = walk().assign(adj_close=lambda bars: bars["close"])
    later = true.index >= DAY
    yield "missed", scaled(true, 0.5, 2)
    yield "doubled", scaled(true, 0.5).assign(adj_close=true["close"] * np.where(later, 2, 1))
    yield "invented", true.assign(adj_close=true["close"] * np.where(later, 1, 1.37))
    yield "reused", scaled(true, 0.18, 0.02)
    yield "no open", scaled(true, 0.5)[["date", "close"]]


@pytest.mark.parametrize("bars", dict(false_moves()).values(), ids=dict(false_moves()))
def test_a_false_move_is_flagged_and_kept(tmp_path, bars):
    prices = clean(tmp_path, bars)
    assert np.flatnonzero(prices["suspect"]).tolist() == [DAY]
    np.testing.assert_array_equal(prices["adj_close"], bars.get("adj_close", bars["close"]))


@pytest.mark.parametrize(
    ("gap", "day", "swing", "surge"),
    [(0.5, 0.7, 1.2, 1), (0.5, 1, 1.03, 20), (1.67, 1, 1.25, 0.1), (1, 0.5, 1.02, 3)],
)
def test_real_crashes_and_rallies_stay(tmp_path, gap, day, swing, surge):
    bars = scaled(walk(), gap * day)
    bars.loc[DAY, "open"] /= day
    ends = bars.loc[DAY, ["open", "close"]]
    bars.loc[DAY, ["high", "low", "volume"]] = ends.max() * swing, ends.min() / swing, 1e6 * surge
    prices = clean(tmp_path, bars)
    np.testing.assert_array_equal(prices["adj_close"], bars["close"])
    assert not prices["suspect"].any()


def test_both_legs_of_a_wrong_price_are_flagged(tmp_path):
    bars = walk()
    bars.loc[DAY, PRICES] *= 260
    assert np.flatnonzero(clean(tmp_path, bars)["suspect"]).tolist() == [DAY, DAY + 1]


def test_one_series_under_two_tickers_is_named(tmp_path):
    copy = walk(ticker="CCC").assign(close=lambda bars: bars["close"] * 3)
    prices = clean(tmp_path, pd.concat([walk(), walk(seed=1, ticker="BBB"), copy]))
    assert ["flagged", 58, "AAA and CCC"] in [note[2:] for note in prices.attrs["notes"]]
    assert len(prices) == 180


def test_repeats_unfinished_bars_and_closed_days_are_dropped_and_counted(tmp_path):
    text = """date,open,high,low,close,volume
2020-04-08,10,11,9,10.5,900
2020-04-08,10,11,9,10.5,900
2020-04-09,10,10.4,9.9,10.1,200
2020-04-09,10,11,9,10.8,800
2020-04-10,10.8,10.8,10.8,10.8,0
2020-04-13,null,null,null,null,null
2020-04-14 11:42:07,11,11.2,10.9,11.1,300
"""
    prices = read(tmp_path, "prices", {"prices/AAA.csv": text})
    assert prices["close"].tolist() == [10.5, 10.8]
    assert sum(rows for action, rows in noted(prices, "") if action == "dropped") == 5


@pytest.mark.parametrize(("saved", "days"), [("15:00", 1), ("20:01", 2)])
def test_a_file_saved_before_the_close_has_no_close_for_that_day(tmp_path, saved, days):
    path = tmp_path / "prices.csv"
    path.write_text("date,close\n2020-04-02,10\n2020-04-03,11\n")
    os.utime(path, (0, pd.Timestamp(f"2020-04-03 {saved}Z").timestamp()))
    assert len(read(tmp_path, "prices", {"prices.bak": ""})) == days


def test_a_true_conflict_is_named(tmp_path):
    files = {
        "prices/a.csv": "date,ticker,close\n2020-04-03,BRK.B,10",
        "prices/b.csv": "date,ticker,close\n2020-04-03,BRK-B,12",
    }
    with pytest.raises(UserError, match=r"2020-04-03.*10 in prices/a.csv and 12 in prices/b.csv"):
        read(tmp_path, "prices", files)


def test_crsp_codes_and_returns(tmp_path):
    text = """PERMNO,date,PRC,VOL,RET
11111,20200401,-40,-99,C
11111,20200402,44,100,0.1
11111,20200403,-22,300,0
11111,20200406,21,100,-0.0227273
"""
    prices = read(tmp_path, "prices", {"prices.csv": text})
    assert prices["close"].tolist() == [40, 44, 22, 21]
    np.testing.assert_allclose(prices["adj_close"], [40, 44, 44, 43], rtol=1e-6)
    np.testing.assert_allclose(prices["volume"], [np.nan, 100, 150, 50])


@pytest.mark.parametrize("exchange", ["XLON", "XTKS"])
def test_another_exchange_needs_its_own_calendar(tmp_path, exchange):
    bars = walk(250, exchange=exchange)
    with pytest.raises(UserError, match=r"do not fit the XNYS calendar.*clock.exchange"):
        clean(tmp_path, bars)
    zone = {"XLON": "Europe/London", "XTKS": "Asia/Tokyo"}[exchange]
    in_utc = bars.assign(date=bars["date"].dt.tz_localize(zone).dt.tz_convert("UTC"))
    assert clean(tmp_path, in_utc, exchange=exchange)["date"].tolist() == bars["date"].tolist()


@pytest.mark.parametrize(("step", "message"), [("BME", "monthly"), ("5min", "intraday bars")])
def test_prices_that_are_not_daily_are_refused(tmp_path, step, message):
    dates = pd.date_range("2020-04-03 10:00", periods=12, freq=step, normalize=step == "BME")
    with pytest.raises(UserError, match=message):
        clean(tmp_path, walk(12).assign(date=dates))


def test_bars_join_date_and_time_and_need_a_zone(tmp_path):
    files = {"bars.txt": "<TICKER>,<DATE>,<TIME>,<CLOSE>\naaa.us,20200403,93500,5\n"}
    with pytest.raises(UserError, match=r"bars\.txt.*input\.timezone"):
        read(tmp_path, "bars", files)
    bars = read(tmp_path, "bars", files, timezone={"bars": "America/New_York", "news": "UTC"})
    assert bars.iloc[0, :2].tolist() == [pd.Timestamp("2020-04-03 13:35Z"), "AAA"]
