"""The panel, the targets, the state of the feed and the split."""

import numpy as np
import pandas as pd
import pytest

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.feed import judge_feed
from stock_news.prices.panel import build_panel
from stock_news.prices.targets import Outcomes
from stock_news.split import resolve_split
from tests.support import parameters

DAYS = Clock().days(pd.Timestamp("2015-01-02"), pd.Timestamp("2017-12-29"))


def bars(ticker, closes, days=DAYS, **columns):
    table = {"date": days[: len(closes)], "ticker": ticker, "close": closes, "adj_close": closes}
    return pd.DataFrame(table | columns)


def flat_panel(stocks=2):
    prices = pd.concat(bars(f"S{n}", np.ones(len(DAYS))) for n in range(stocks))
    return build_panel(prices, Clock())


def stories(days, each, hour=12):
    times = (days + pd.Timedelta(hours=hour)).tz_localize("UTC").repeat(each)
    return pd.DataFrame({"published_at": times})


def test_targets_across_a_split():
    stock = bars("A", [100, 55.0], open=[99, 51.0], adj_close=[50, 55.0])
    index = bars("I", [200, 202.0], open=[200, 201.0])
    outcomes = Outcomes(build_panel(stock, Clock(), index), lagging_open=False)
    expected = {
        "close_to_close": 0.10,
        "excess_return": 0.09,
        "excess_gap": 0.02 - 0.005,
        "excess_open_to_close": 55 / 51 - 202 / 201,
        "move_size": np.log(0.092),
    }
    assert {name: outcomes[name][1, 0] for name in expected} == pytest.approx(expected)


def test_abnormal_volume_leaves_the_day_out_of_its_own_mean():
    panel = build_panel(bars("A", np.ones(31), volume=[100.0] * 30 + [300]), Clock())
    volume = Outcomes(panel, False)["abnormal_volume"][:, 0]
    assert np.isnan(volume[19])
    assert volume[[20, 30]] == pytest.approx([0, np.log(3)])


def test_a_row_needs_only_the_previous_close():
    panel = build_panel(pd.concat([bars("GONE", [1.0, 2]), bars("LIVE", [1.0, 2, 3, 4])]), Clock())
    assert panel.forecast_day == DAYS[4]
    assert panel.rows.T.tolist() == [[0, 1, 1, 0, 0], [0, 1, 1, 1, 1]]


def test_rows_outside_the_universe_are_not_forecast():
    universe = pd.DataFrame({"ticker": ["A"], "start": [DAYS[2]], "end": [DAYS[3]]})
    prices = pd.concat([bars("A", np.ones(5)), bars("B", np.ones(5))])
    panel = build_panel(prices, Clock(), universe=universe)
    assert np.argwhere(panel.rows).tolist() == [[2, 0], [3, 0]]


def test_a_suspect_move_is_scored_but_not_learned():
    prices = bars("A", [1.0, 9, 9], suspect=[False, True, False])
    outcomes = Outcomes(build_panel(prices, Clock()), False)
    assert outcomes["close_to_close"][1, 0] == 8
    assert np.isnan(outcomes.labels("close_to_close")[1, 0])


@pytest.mark.parametrize(("carried", "lags"), [(0.15, True), (0.95, False)])
def test_an_index_open_that_lags_is_replaced(carried, lags):
    gap = np.random.default_rng(0).normal(0, 0.01, len(DAYS))
    closes = np.ones(len(DAYS))
    index = bars("I", closes, open=1 + carried * gap)
    stocks = pd.concat(bars(f"S{number}", closes, open=1 + gap) for number in range(20))
    panel = build_panel(stocks, Clock(), index)
    split = resolve_split(parameters().split, panel, judge_feed(stories(DAYS, 0), panel))
    left_over = split.outcomes(panel)["excess_gap"][1:-1, 0]
    assert left_over == pytest.approx(0 * gap[1:] if lags else 0.05 * gap[1:], abs=1e-12)


def test_an_outage_is_not_a_quiet_day():
    panel = flat_panel()
    feed = judge_feed(stories(DAYS.delete(slice(100, 160)), 30), panel)
    assert np.flatnonzero(feed["missing"]).tolist() == [*range(100, 160), len(DAYS)]


def test_a_feed_that_dies_before_the_close_is_missing_next_morning():
    news = pd.concat([stories(DAYS.delete(50), 30), stories(DAYS, 30, hour=16)])
    assert np.flatnonzero(judge_feed(news, flat_panel())["missing"][:-1]).tolist() == [50]


def test_a_thin_feed_has_quiet_days():
    assert not judge_feed(stories(DAYS[::7], 1), flat_panel())["missing"].any()


def test_the_default_split_shares_out_the_dense_news():
    panel = flat_panel()
    dense = DAYS[(DAYS >= "2016-01-01") & (DAYS < "2017-09-01")]
    news = pd.concat([stories(DAYS[::40], 1), stories(dense, 20)])
    split = resolve_split(parameters().split, panel, judge_feed(news, panel))
    assert abs(split.train_start - dense[0]).days < 15
    assert (split.validation_start, split.test_start) == (
        pd.Timestamp("2016-12-01"),
        pd.Timestamp("2017-05-01"),
    )
    assert abs(split.test_end - dense[-1]).days < 15
    assert split.headline_target == "close_to_close"


def test_later_news_does_not_move_the_start_of_training():
    panel = flat_panel()
    given = parameters(split={"validation_start": "2016-01-01", "test_start": "2016-06-01"}).split
    thin = stories(DAYS[20:], 1)
    flooded = pd.concat([thin, stories(DAYS[500:], 500)])
    splits = [resolve_split(given, panel, judge_feed(news, panel)) for news in (thin, flooded)]
    assert splits[0] == splits[1]
    assert splits[0].train_start == DAYS[20]


@pytest.mark.parametrize(
    ("dates", "period"),
    [
        ({"test_start": "2030-01-01"}, "test"),
        ({"validation_start": "2001-01-01"}, "train"),
        ({"validation_start": "2017-01-01", "test_start": "2016-01-01"}, "validation"),
    ],
)
def test_an_empty_period_is_named(dates, period):
    panel = flat_panel()
    with pytest.raises(UserError, match=f"The {period} period is empty.*2015-01-02 to 2017-12-29"):
        resolve_split(parameters(split=dates).split, panel, judge_feed(stories(DAYS, 1), panel))


def test_a_feed_that_has_just_begun_leaves_the_split_to_the_prices():
    panel = flat_panel()
    split = resolve_split(parameters().split, panel, judge_feed(stories(DAYS[-5:], 20), panel))
    assert (split.train_start, split.test_start) == (DAYS[0], pd.Timestamp("2017-05-01"))


@pytest.mark.parametrize(
    ("carried", "first", "lags"), [(1, 0, False), (0.15, 0, True), (1, 600, True)]
)
def test_with_one_stock_the_index_is_judged_alone(carried, first, lags):
    gap, session = np.random.default_rng(0).normal(0, [[0.005], [0.008]], (2, len(DAYS)))
    closes = np.cumprod(1 + gap + session)
    index = bars("I", closes, open=closes / (1 + gap + session) * (1 + carried * gap))[first:]
    panel = build_panel(bars("A", np.ones(len(DAYS)), open=1 + 3 * session), Clock(), index)
    split = resolve_split(parameters().split, panel, judge_feed(stories(DAYS, 0), panel))
    assert split.lagging_open == lags


def test_a_lone_stock_is_not_its_own_market():
    panel = build_panel(bars("A", [1.0, 2, 3]), Clock(), bars("I", [1.0, 1.5]))
    excess = Outcomes(panel, False)["excess_return"][:, 0]
    assert excess[1] == 0.5
    assert np.isnan(excess[2])


def test_a_night_that_has_barely_begun_is_not_an_outage():
    panel, news = flat_panel(), pd.concat([stories(DAYS, 30), stories(DAYS, 30, hour=16)])
    after_the_close = pd.Timestamp("2017-12-29 21:05", tz="UTC")
    assert not judge_feed(news, panel, after_the_close)["missing"].iloc[-1]
    assert judge_feed(news, panel)["missing"].iloc[-1]


def test_a_sector_from_the_future_is_not_used():
    companies = pd.DataFrame({"ticker": ["A", "B"], "sector": "Oil", "valid_from": DAYS[[0, 2]]})
    prices = pd.concat([bars("A", np.ones(5)), bars("B", np.ones(5))])
    assert build_panel(prices, Clock(), companies=companies).sectors == ["Oil", ""]
