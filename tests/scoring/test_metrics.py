import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as reference
from statsmodels.stats.contingency_tables import mcnemar

from stock_news.errors import UserError
from stock_news.scoring.curves import confidence_curves
from stock_news.scoring.grids import Predictions, count_mentions, news_mask
from stock_news.scoring.metrics import compare_models, score_models
from tests.scoring.made_up import gather, market, peeking, random_prices
from tests.support import parameters


@pytest.fixture(scope="module")
def run():
    opens, closes = random_prices(100, 12)
    closes[80:, 3] = closes[:60, 5] = np.nan
    panel, split = market(opens, closes, test_from=40)
    returns, sizes = (split.outcomes(panel)[name] for name in ("close_to_close", "move_size"))
    news = np.random.default_rng(1).random(returns.shape) < 0.3
    sparse = peeking(returns, 0.1, seed=3)
    sparse["forecast"][~news] = np.nan
    models = {
        "always_up": {"close_to_close": {"forecast": np.full(returns.shape, 1e-4)}},
        "trailing_mean": {"move_size": peeking(sizes, 1, seed=4)},
        "dnn": {"close_to_close": sparse},
        "ensemble": {"close_to_close": peeking(returns, 0.5, 2), "move_size": peeking(sizes, 4, 5)},
    }
    table = gather(panel, split, models)
    rows = table.assign(news=news[panel.locate(table)]).dropna(subset="actual")
    rows = rows.astype({"forecast": float, "prob_up": float})
    return Predictions(table, panel, split), news, rows


def scores_of(metrics, **keys):
    return metrics[(metrics[list(keys)] == pd.Series(keys)).all(axis=1)].set_index("metric")


@pytest.mark.parametrize("split", ["test", "validation"])
@pytest.mark.parametrize("subset", ["all", "news_days"])
def test_scores_of_returns_agree_with_other_libraries(run, split, subset):
    predictions, news, rows = run
    rows = rows.query("model == 'ensemble' and target == 'close_to_close' and split == @split")
    rows = rows[rows.news] if subset == "news_days" else rows
    up, called = rows.actual > 0, rows.forecast > 0
    ics = [
        day.forecast.rank().corr(day.actual.rank()) if len(day) > 1 else 0
        for _, day in rows.groupby("date")
    ]
    surest = (rows.prob_up - 0.5).abs().nlargest(len(rows) // 10).index
    tenth = ((rows.prob_up.rank() - 0.5) / len(rows) * 10).astype(int)
    rmse, no_change = (
        reference.root_mean_squared_error(rows.actual, rows.forecast * k) for k in (1, 0)
    )
    expected = {
        "accuracy": reference.accuracy_score(up, called),
        "mcc": reference.matthews_corrcoef(up, called),
        "auc": reference.roc_auc_score(up, rows.prob_up),
        "accuracy_top_tenth": (up == called)[surest].mean(),
        "brier": reference.brier_score_loss(up, rows.prob_up),
        "calibration_error": (rows.prob_up - up).groupby(tenth).sum().abs().sum() / len(rows),
        "rank_ic": np.mean(ics),
        "rank_corr": stats.spearmanr(rows.forecast, rows.actual).statistic,
        "rmse": rmse,
        "rmse_over_no_change": rmse / no_change,
        "interval_coverage": rows.actual.between(rows.low, rows.high).mean(),
    }
    metrics = score_models(predictions, news, None)
    found = scores_of(metrics, model="ensemble", target="close_to_close", split=split, rows=subset)
    assert found["value"].to_dict() == pytest.approx(expected)
    assert found.baseline["accuracy"] == pytest.approx(up.value_counts(normalize=True).max())
    assert found.baseline["brier"] == pytest.approx(up.var(ddof=0))
    assert found.baseline["rmse"] == pytest.approx(no_change)
    assert found.n["accuracy"] == len(rows)
    if split == "test":
        assert ((found.low <= found.value) & (found.value <= found.high)).all()


def test_size_is_scored_beside_the_trailing_mean(run):
    predictions, news, rows = run
    rows = rows.query("target == 'move_size' and split == 'test' and news")
    r2 = {name: reference.r2_score(own.actual, own.forecast) for name, own in rows.groupby("model")}
    metrics = score_models(predictions, news, None)
    found = scores_of(metrics, model="ensemble", target="move_size", split="test", rows="news_days")
    assert found.value["r2"] == pytest.approx(r2["ensemble"])
    assert found.baseline["r2"] == pytest.approx(r2["trailing_mean"])


def test_a_constant_forecast_has_no_skill_and_no_surest_tenth(run):
    found = scores_of(score_models(*run[:2], None), model="always_up", split="test", rows="all")
    assert found.value[["mcc", "auc", "rank_ic", "rank_corr"]].tolist() == pytest.approx(
        [0, 0.5, 0, 0]
    )
    assert {"accuracy_top_tenth", "brier", "interval_coverage"}.isdisjoint(found.index)


def test_the_dead_zone_touches_direction_scores_alone(run):
    predictions, news, rows = run
    rows = rows.query("model == 'ensemble' and target == 'close_to_close' and split == 'test'")
    kept = rows[~rows.actual.between(-0.005, 0.0055)]
    zone = parameters(evaluation={"dead_zone": "-0.005 0.0055"}).evaluation.dead_zone
    metrics = score_models(predictions, news, zone)
    found = scores_of(metrics, model="ensemble", target="close_to_close", split="test", rows="all")
    assert found.n[["accuracy", "rank_ic"]].tolist() == [len(kept), len(rows)]
    assert found.value["accuracy"] == pytest.approx(
        ((kept.actual > 0) == (kept.forecast > 0)).mean()
    )
    with pytest.raises(UserError, match="either side of zero"):
        parameters(evaluation={"dead_zone": [-0.5, 0.55]})


def test_models_are_compared_on_the_rows_they_share(run):
    predictions, news, rows = run
    rows = rows.query("target == 'close_to_close' and split == 'test'")
    right = rows.assign(right=(rows.forecast > 0) == (rows.actual > 0))
    right = right.pivot(index=["date", "ticker"], columns="model", values="right").dropna()
    pairs = compare_models(predictions, news, None)
    (pair,) = pairs.query("model == 'ensemble' and other == 'dnn' and rows == 'all'").itertuples()
    assert (pair.n, pair.accuracy) == (len(right), pytest.approx(right.ensemble.mean()))
    assert pair.mcnemar_p == pytest.approx(mcnemar(pd.crosstab(right.dnn, right.ensemble)).pvalue)


def test_the_clustered_p_value_sees_through_copies_of_one_stock():
    opens, closes = (prices.repeat(50, axis=1) for prices in random_prices(140, 1))
    panel, split = market(opens, closes, test_from=40)
    coin = np.random.default_rng(0).normal(size=(141, 1)).repeat(50, axis=1)
    models = {
        "a": {"close_to_close": {"forecast": coin}},
        "b": {"close_to_close": {"forecast": coin**2}},
    }
    predictions = Predictions(gather(panel, split, models), panel, split)
    (pair,) = compare_models(predictions, np.zeros(coin.shape, bool), None).itertuples()
    assert pair.mcnemar_p < 0.01 < 0.1 < pair.clustered_p


def test_curves_cover_every_test_row(run):
    predictions, news, rows = run
    rows = rows.query("model == 'ensemble' and target == 'close_to_close' and split == 'test'")
    curves = confidence_curves(predictions, news).query("model == 'ensemble' and rows == 'all'")
    bins, sure = (curves[curves.curve == name] for name in ("calibration", "confidence"))
    assert bins.n.sum() == len(rows)
    assert np.average(bins.value, weights=bins.n) == pytest.approx((rows.actual > 0).mean())
    assert np.average(bins.x, weights=bins.n) == pytest.approx(rows.prob_up.mean())
    assert sure.value.iloc[-1] > sure.value.iloc[0] + 0.1


def test_news_about_the_market_or_a_later_day_marks_no_stock_day():
    panel, _ = market(*random_prices(5, 2), test_from=3)
    days = [panel.days[1], panel.days[1], panel.days[2], pd.Timestamp("2030-01-02")]
    mentions = pd.DataFrame({"date": days, "ticker": ["S000", "S000", "^MARKET", "S001"]})
    assert np.argwhere(news_mask(count_mentions(mentions, panel), panel)).tolist() == [[1, 0]]
