import numpy as np
import pytest
from scipy import signal, stats
from sklearn.metrics import matthews_corrcoef

from stock_news.scoring.statistics import (
    daily_mean,
    daily_rank_ic,
    day_interval,
    estimate,
    mcc,
    mcnemar,
    mean_test,
    ratio_interval,
)


def test_accuracy_and_mcc():
    called, went = np.random.default_rng(0).random((2, 200)) < [[0.7], [0.4]]
    assert mcc(called, went) == pytest.approx(matthews_corrcoef(went, called))
    assert mcc(np.ones(200, bool), went) == 0


def test_mcnemar_is_the_exact_binomial_test_of_the_disagreements():
    first = np.repeat([True, False, True], [9, 1, 30])
    second = np.repeat([False, True, True], [9, 1, 30])
    assert mcnemar(first, second) == pytest.approx(2 * (1 + 10) / 2**10)
    assert mcnemar(first, first) == 1


def test_rank_ic_handles_ties_gaps_and_days_with_nothing_to_rank():
    nan = np.nan
    forecast = np.array([[1, 2, 2, 9, 5], [1, 1, 1, 1, 1], [nan] * 5])
    actual = np.array([[3, 1, 4, nan, 5], [1, 2, 3, 4, 5], [1, 2, 3, 4, 5]])
    expected = stats.spearmanr([1, 2, 2, 5], [3, 1, 4, 5]).statistic
    np.testing.assert_allclose(daily_rank_ic(forecast, actual), [expected, 0, nan])


def test_more_rows_of_the_same_days_do_not_narrow_an_interval():
    right = np.random.default_rng(0).random(64) < 0.5
    one_a_day = estimate(np.divide, right, np.ones(64))
    many_a_day = day_interval(np.mean, np.arange(64).repeat(50), right.repeat(50))
    assert many_a_day == pytest.approx(one_a_day)
    assert ratio_interval(np.arange(64).repeat(50), right.repeat(50), 1) == pytest.approx(one_a_day)
    assert 0.2 < many_a_day.high - many_a_day.low < 0.35


@pytest.mark.parametrize("days", [40, 250])
def test_intervals_cover_the_truth_when_days_depend_on_each_other(days):
    noise = np.random.default_rng(0).standard_t(5, (400, days))
    series = signal.lfilter([1], [1, -0.3], noise)
    for method in (daily_mean, lambda values: mean_test(values)[0]):
        covered = np.mean([found.low < 0 < found.high for found in map(method, series)])
        assert 0.92 <= covered <= 0.98


def test_a_handful_of_days_gets_no_interval():
    assert np.isnan(daily_mean(np.arange(5.0)).low)
    assert np.isnan(mean_test(np.arange(5.0))[1])
