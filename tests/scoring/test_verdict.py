import numpy as np
import pandas as pd
import pytest
from scipy import signal
from statsmodels.stats.multitest import multipletests

from stock_news.names import TARGETS
from stock_news.scoring.grids import Grid, Predictions
from stock_news.scoring.metrics import score_models
from stock_news.scoring.verdict import FALSE_YES_RATE, answer, compare_twins, judge_news
from tests.scoring.made_up import gather, market, peeking, random_prices


def tangled(rng, days, stocks, memory):
    """Fat-tailed noise with a market factor, two sector factors, and memory from day to day."""
    sector = np.arange(stocks) % 2
    factors = rng.standard_t(4, (days, 3))
    noise = rng.standard_t(4, (days, stocks)) + factors[:, [2]] + factors[:, sector]
    return signal.lfilter([np.sqrt(1 - memory**2) / 2.5], [1, -memory], noise, axis=0)


def trial(rng, days, stocks, worth=0.0):
    """A verdict on six targets. Each twin has its own fitting noise, and the news is `worth` this.

    With useless news the two are exactly as good as each other, which is the hardest case.
    """
    records = []
    for target in TARGETS:
        known, news, ours, theirs = (tangled(rng, days, stocks, 0.8) for _ in range(4))
        volatility = np.exp(tangled(rng, days, 1, 0.95) / 2)
        actual = 0.2 * known + worth * news + volatility * tangled(rng, days, stocks, 0.3)
        forecasts = 0.2 * known + worth * news + 0.1 * ours, 0.2 * known + 0.1 * theirs
        grids = (Grid(forecast, None, actual, None, None) for forecast in forecasts)
        records.append(compare_twins(*grids, target))
    return answer(pd.DataFrame(records), has_news=True)["answer"] == "yes"


@pytest.mark.parametrize(("stocks", "days", "trials"), [(5, 100, 200), (40, 60, 100)])
def test_useless_news_gets_a_yes_no_more_often_than_stated(stocks, days, trials):
    rng = np.random.default_rng(0)
    assert np.mean([trial(rng, days, stocks).any() for _ in range(trials)]) <= FALSE_YES_RATE


@pytest.mark.parametrize("stocks", [1, 5, 40])
def test_useful_news_gets_a_yes(stocks):
    assert trial(np.random.default_rng(0), 1000, stocks, worth=0.8).all()


def test_the_correction_is_holms_and_a_loss_is_never_a_yes():
    p_values = [0.04, 0.001, 0.009, 0.5, 0.02, 0.0001]
    table = pd.DataFrame({"gain": [1, 1, 1, 1, 1, -1], "p_value": p_values, "days": 100})
    found = answer(table, has_news=True)
    assert found.p_adjusted.tolist() == pytest.approx(multipletests(p_values, method="holm")[1])
    assert found.answer.tolist() == ["no", "yes", "yes", "no", "no", "no"]


def twins(days, stocks, skills):
    panel, split = market(*random_prices(days, stocks), test_from=40)
    outcomes = split.outcomes(panel)
    models = {
        model: {name: peeking(outcomes[name], skill, 0) for name in ("excess_gap", "move_size")}
        for model, skill in zip(("ensemble", "ensemble_price_only"), skills, strict=True)
    }
    return Predictions(gather(panel, split, models), panel, split), panel.rows


@pytest.mark.parametrize(("stocks", "metric"), [(5, "rank_corr"), (25, "rank_ic")])
def test_the_gain_is_the_difference_of_the_test_scores(stocks, metric):
    predictions, rows = twins(120, stocks, skills=(1, 0))
    scores = score_models(predictions, rows, None).query("split == 'test' and rows == 'all'")
    scores = scores.set_index(["target", "metric", "model"])["value"].sort_index()
    found = judge_news(predictions, has_news=True).set_index("target")
    for target, name in (("excess_gap", metric), ("move_size", "r2")):
        ours, theirs = scores[target, name][["ensemble", "ensemble_price_only"]]
        assert found.loc[target, ["answer", "metric"]].tolist() == ["yes", name]
        assert found.gain[target] == pytest.approx(ours - theirs)
    assert found.answer["excess_return"] == "not run"


def test_answers_where_there_is_nothing_to_test():
    equal, short = twins(80, 5, skills=(1, 1))[0], twins(50, 5, skills=(9, 0))[0]
    assert set(judge_news(equal, has_news=False).answer) == {"no news given"}
    assert set(judge_news(equal, has_news=True).answer) == {"too few days", "not run"}
    assert set(judge_news(twins(80, 5, (1, 1.1))[0], has_news=True).answer) == {"no", "not run"}
    assert set(judge_news(short, has_news=True).answer) == {"too few days", "not run"}


def test_a_lone_stock_has_no_excess_return_to_score():
    predictions, rows = twins(80, 1, skills=(1, 0))
    assert set(judge_news(predictions, has_news=True).answer) == {"not run"}
    assert score_models(predictions, rows, None).empty
