import numpy as np
import pytest

from stock_news.clock import Clock
from stock_news.prices.features import daily_series, next_window, peng_features, price_windows
from stock_news.prices.panel import build_panel, daily_ranks
from tests.models.worlds import SMALL, SPLIT, prices_from

STOCK = np.array([0])


def series_of(closes, **spans):
    returns = np.diff(closes, prepend=closes[0]) / np.r_[closes[0], closes[:-1]]
    panel = build_panel(prices_from(returns[:, None]), Clock())
    series = daily_series(panel, SPLIT, SMALL.price_features.model_copy(update=spans))
    series["volatility"][:] = 1
    return series


def test_ema_and_rsi():
    series = series_of([10, 12, 11], ema_span=3, rsi_span=3)  # each day weighs half the next
    assert np.exp(series["ema_close"][2, 0]) == pytest.approx((1.1 + 1.2 / 2 + 1 / 4) / 1.75)
    assert series["rsi"][2, 0] == pytest.approx(0.5)  # up 2 at half weight, down 1 at full


def test_peng_features_end_at_the_previous_close():
    (row,) = peng_features(series_of([1, 2, 8, 16, 99]), np.array([4]), STOCK, window=3)
    fields, first, second = 8 * 3, 8 * 2, 8
    assert len(row) == fields + first + second + 3 * 3
    assert row[:3] == pytest.approx(np.log([2 / 16, 8 / 16, 1]))
    assert row[fields : fields + 2] == pytest.approx(np.log([4, 2]))
    assert row[fields + first] == pytest.approx(np.log(2 / 4))


def test_each_window_is_relative_to_the_last_close_of_the_one_before():
    series = series_of([1, 2, 4, 6, 12, 99])
    (windows,) = price_windows(series, np.array([5]), STOCK, steps=2, size=2)
    assert np.exp(windows * 2**0.5) == pytest.approx(np.array([[2, 4], [1.5, 3]]))


def test_next_window_compounds_and_ends_with_the_data():
    returns = np.array([[0.5], [0.1], [-0.5]])
    windows = next_window(returns, np.array([1, 2]), np.array([0, 0]), size=2)
    np.testing.assert_allclose(windows, [[0.1, -0.45], [-0.5, np.nan]])


def test_daily_ranks_share_ties_and_pass_over_the_unknown():
    values = np.array([[3, np.nan, -1, 3, 7], [np.nan] * 5])
    np.testing.assert_array_equal(daily_ranks(values), [[2.5, np.nan, 1, 2.5, 4], [np.nan] * 5])
