import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stock_news.scoring.grids import Predictions
from stock_news.trading.backtest import backtest
from stock_news.trading.diagnostics import event_study
from stock_news.trading.performance import drawdown
from stock_news.trading.portfolios import quantile_of
from tests.scoring.made_up import gather, market, peeking, random_prices
from tests.support import parameters

DEFAULTS = parameters().backtest
START = 20
nan = np.nan


def trade(panel, split, forecast, target="excess_open_to_close", **settings):
    table = gather(panel, split, {"ensemble": {target: {"forecast": forecast}}})
    predictions = Predictions(table, panel, split)
    return backtest(predictions, panel.rows, panel, split, DEFAULTS.model_copy(update=settings))


def account(result, portfolio="long_short"):
    return result.daily[result.daily.portfolio == portfolio].reset_index()


def score(result, metric, portfolio="long_short"):
    return result.summary.set_index(["portfolio", "metric"]).loc[portfolio, metric]


def small_case(opens, closes, **settings):
    """Three stocks that stand at 100 before and after the days given; A is liked and C is not."""
    rest = np.full((START, 3), 100.0)
    later = np.tile(closes[-1], (8 - len(closes), 1))
    opens, closes = np.vstack([rest + 1, opens, later]), np.vstack([rest, closes, later])
    panel, split = market(opens, closes, START)
    return trade(panel, split, np.tile([1.0, 0, -1], (len(panel.days), 1)), **settings)


def test_accounts_match_a_ledger_worked_out_by_hand():
    # Day 1: with 1,000, buy 4 A at 125 and short 10 C at 50. They close at 150 and 45: +150.
    # Day 2: at the open, A is 160 (+40) and C is 44 (+10), so capital is 1,200. To hold 600 a
    # side, sell 40 of A's 640 and short 160 more than C's 440. A falls 10% and C rises 25%: -210.
    opens, closes = [[125, 90, 50], [160, 90, 44]], [[150, 99, 45], [144, 108, 55]]
    result = small_case(opens, closes, cost_bp=10)
    days = account(result).head(2)
    assert days.gross.tolist() == pytest.approx([150 / 1000, (50 - 210) / 1150])
    assert days.turnover.tolist() == pytest.approx([1, 200 / 1150])
    assert days.net.tolist() == pytest.approx([0.149, (50 - 210 - 0.2) / 1150])
    assert account(result, "long_only").gross[:2].tolist() == pytest.approx([0.2, -0.04])
    held = account(result, "buy_and_hold")
    assert np.prod(1 + held.gross) == pytest.approx((144 / 125 + 108 / 90 + 55 / 50) / 3)
    assert held.turnover.sum() == pytest.approx(1)

    flat = account(small_case(opens, closes, hold_overnight=False)).head(2)
    assert flat.gross.tolist() == pytest.approx([0.15, -0.175])
    assert flat.turnover.tolist() == pytest.approx([1 + 0.6 + 0.45, 1 + 0.45 + 0.625])


def test_a_halted_stock_is_held_and_takes_its_loss():
    opens = [[100, 100, 100], [nan, nan, 100], [nan, nan, 100], [40, 100, 100]]
    days = account(small_case(opens, opens))
    assert days.gross[:4].tolist() == pytest.approx([0, 0, 0, -0.3])


def test_a_delisted_stock_keeps_its_last_loss_and_can_be_stressed():
    opens, closes = [[100, 100, 100], [nan, 100, 100]], [[20, 100, 100], [nan, 100, 100]]
    assert account(small_case(opens, closes)).gross[:2].tolist() == pytest.approx([-0.4, 0])
    stressed = small_case(opens, closes, delisting_return=-1)
    assert np.prod(1 + account(stressed).gross) == pytest.approx(0.5)
    assert "survivors" not in str(stressed.summary.attrs["warnings"])


def test_an_order_that_cannot_fill_is_not_given_to_another_stock():
    days = account(small_case([[nan, 100, 100]], [[nan, 200, 100]]), "long_only")
    assert (days.gross[0], days.turnover[0]) == (0, 0)


def test_a_ruined_account_stays_ruined():
    result = small_case([[100, 100, 100], [100, 100, 400]], [[100, 100, 400], [300, 100, 100]])
    assert account(result).equity.tolist() == [0] * 8


@pytest.mark.parametrize("cutoff", ["pre_open", "midnight", "previous_close", "09:30"])
@pytest.mark.parametrize("opens_are", ["real", "missing", "previous closes"])
def test_only_returns_that_begin_after_the_cutoff_are_earned(cutoff, opens_are):
    opens, closes = random_prices(80, 20)
    gap, day = opens[1:] / closes[:-1] - 1, closes[1:] / opens[1:] - 1
    given = {"real": opens, "missing": opens * nan, "previous closes": np.roll(closes, 1, axis=0)}
    panel, split = market(given[opens_are], closes, START, cutoff)
    at_open = opens_are == "real" and cutoff != "09:30"
    for known, tradable in ((gap, False), (day, at_open)):
        result = trade(panel, split, np.pad(known, ((1, 1), (0, 0))), "close_to_close")
        earned = score(result, "annual_return_before_costs")["value"] / 252
        assert earned > 0.01 if tradable else abs(earned) < 0.002
        assert result.summary.attrs["entry"] == ("open" if at_open else "close")


def test_without_opens_a_forecast_earns_the_following_day():
    opens, closes = random_prices(40, 10)
    panel, split = market(opens * nan, closes, START)
    forecast = np.tile(np.arange(10.0), (41, 1))
    days = account(trade(panel, split, forecast, "close_to_close", quantiles=10), "long_only")
    expected = [0, *(closes[START + 1 :, 9] / closes[START:-1, 9] - 1)]
    assert days.gross.tolist() == pytest.approx(expected)


def test_a_stock_is_sold_when_it_leaves_the_universe():
    opens, closes = random_prices(40, 3)
    days = market(opens, closes, START)[0].days
    ends = [days[START], pd.NaT, pd.NaT]
    universe = pd.DataFrame({"ticker": ["S000", "S001", "S002"], "start": days[0], "end": ends})
    panel, split = market(opens, closes, START, universe=universe)
    result = trade(panel, split, np.tile([2.0, 1, 0], (41, 1)))
    expected = opens[START + 1, 0] / opens[START, 0] * closes[-1, 1] / opens[START + 1, 1]
    assert np.prod(1 + account(result, "long_only").gross) == pytest.approx(expected)


def test_leaving_the_universe_on_the_last_day_is_no_escape_from_delisting():
    opens, closes = random_prices(40, 2)
    closes[START + 1 :, 0] = nan
    days = market(opens, closes, START)[0].days
    ends = [days[START], pd.NaT]
    universe = pd.DataFrame({"ticker": ["S000", "S001"], "start": days[0], "end": ends})
    panel, split = market(opens, closes, START, universe=universe)
    result = trade(panel, split, np.tile([1.0, 0], (41, 1)), delisting_return=-0.3)
    assert account(result, "long_only").gross[1] == pytest.approx(-0.3)


def test_later_prices_change_no_earlier_result():
    opens, closes = random_prices(60, 10)
    forecast = np.random.default_rng(0).normal(size=(61, 10))
    before = account(trade(*market(opens, closes, START), forecast))
    opens[40:], closes[40:] = random_prices(20, 10, seed=1)
    closes[40:, :4] = nan
    after = account(trade(*market(opens, closes, START), forecast))
    pd.testing.assert_frame_equal(before[: 40 - START], after[: 40 - START])


def test_summary_sweep_quantiles_and_decay_agree_with_direct_sums():
    opens, closes = random_prices(273, 23)
    panel, split = market(opens, closes, START)
    forecast = peeking(split.outcomes(panel)["excess_open_to_close"], 0.2, 0)["forecast"]
    forecast = forecast + np.random.default_rng(1).normal(0, 1e-6, forecast.shape)
    result = trade(panel, split, forecast)
    net, sharpe = account(result).net, score(result, "sharpe")
    assert sharpe["value"] == pytest.approx(net.mean() / net.std() * 252**0.5, rel=0.01)
    assert 3 < sharpe["high"] - sharpe["low"] < 6  # a year gives a standard error of about 1
    even = score(result, "break_even_bp")["value"]
    at_even = trade(panel, split, forecast, cost_bp=even)
    assert score(at_even, "annual_return")["value"] == pytest.approx(0)
    sweep = result.cost_sweep.query("portfolio == 'long_short'").set_index("cost_bp")
    assert sweep.sharpe[DEFAULTS.cost_bp] == pytest.approx(sharpe["value"])
    assert "survivors" in result.summary.attrs["warnings"][0]

    signal, day = forecast[START:-1], (closes / opens - 1)[START:]
    top = [
        r[pd.qcut(s, 5, labels=False) == 4].mean() - r.mean()
        for s, r in zip(signal, day, strict=True)
    ]
    assert result.quantile_returns.value.iloc[-1] == pytest.approx(np.mean(top))
    later = (closes[2:] / closes[1:-1] - 1)[START:]
    for lag, returns in ((0, day), (2, later)):
        ics = [
            np.corrcoef(stats.rankdata(pair, axis=1))[0, 1]
            for pair in zip(signal, returns, strict=False)
        ]
        assert result.ic_decay.set_index("days_later").value[lag] == pytest.approx(np.mean(ics))


def test_a_lone_stock_is_traded_on_the_sign_of_its_forecast():
    opens, closes = random_prices(30, 1)
    forecast = np.resize([1.0, -1], (31, 1))
    result = trade(*market(opens, closes, START), forecast, "close_to_close", hold_overnight=False)
    expected = ((closes / opens - 1) * forecast[:-1])[START:, 0]
    assert account(result).gross.tolist() == pytest.approx(expected)


def test_a_forecast_of_the_gap_alone_is_not_traded():
    result = trade(*market(*random_prices(40, 5), START), np.ones((41, 5)), "excess_gap")
    assert result.daily.empty
    assert "can be traded" in result.summary.attrs["skipped"]


def test_ties_are_never_broken_by_ticker():
    signal = np.array([[1, 1, 1, 1, 1], [5, 5, 3, nan, 1], [nan, 2, 1, nan, nan]])
    assert quantile_of(signal, 5).tolist() == [[0] * 5, [5, 5, 2, 0, 1], [0, 5, 1, 0, 0]]


def test_drawdown_counts_a_loss_on_the_first_day():
    assert drawdown(np.array([-0.1, 0.5, -0.2])).tolist() == pytest.approx([-0.1, 0, -0.2])


def test_event_study_is_anchored_at_the_close_before_the_event():
    returns, gaps, events = np.zeros((30, 2)), np.zeros((30, 2)), np.zeros((20, 2), bool)
    events[5] = True
    returns[14:18, 0], gaps[15, 0], returns[16:, 1] = [0.02, 0.06, 0, -0.02], 0.04, nan
    path = event_study(returns, gaps, slice(10, 30), {"news": events}).set_index("day").value
    assert path[[-2, -1, -0.5, 0, 1, 2, 10]].tolist() == pytest.approx(
        [-0.01, 0, 0.02, 0.03, 0.03, 0.02, 0.02]
    )
