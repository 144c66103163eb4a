import numpy as np
import pandas as pd
import pytest

from stock_news.datasets.state import StateDataset
from stock_news.errors import Skip, UserError
from stock_news.graph import propagation
from stock_news.models import dnn, lstm, svr
from stock_news.parallel import workers
from stock_news.split import Split
from stock_news.state import State
from tests.models.worlds import DAYS, SMALL, SPLIT, market, mentions_from, prices_from, world


def fit_dnn(w, seed=0):
    return dnn.fit(w.panel, w.split, w.series, w.counts, w.text, SMALL.dnn, seed)


def run_dnn(w):
    return dnn.predict(fit_dnn(w), w.panel, w.split, w.series, w.counts)


def run_on_prices(model, w, settings):
    state = model.fit(w.panel, w.split, w.series, settings, 0)
    return model.predict(state, w.panel, w.split, w.series)


def run_all(w):
    state = fit_dnn(w)
    seen = dnn.predict(state, w.panel, w.split, w.series, w.counts)
    graph = propagation.fit(w.panel, w.split, state, SMALL.graph)
    return {
        "dnn": seen,
        "graph": propagation.predict(graph, w.panel, w.split, seen),
        "lstm": run_on_prices(lstm, w, SMALL.lstm),
        "svr": run_on_prices(svr, w, SMALL.svr),
    }


def accuracy(w, predictions):
    test = predictions[w.split.contains("test", predictions["date"])]
    actual = w.split.outcomes(w.panel)["close_to_close"][w.panel.locate(test)]
    return ((test["forecast"] > 0) == (actual > 0)).mean()


@pytest.fixture(scope="module")
def noise():
    w = world(*market(effect=0))
    return w, run_all(w)


def test_every_model_is_at_chance_on_random_prices(noise):
    w, predictions = noise
    for table in predictions.values():
        assert accuracy(w, table) == pytest.approx(0.5, abs=0.08)


def test_rows_of_each_model(noise):
    w, predictions = noise
    keys = {name: set(zip(t["date"], t["ticker"], strict=True)) for name, t in predictions.items()}
    news = w.mentions[w.mentions["date"] >= SPLIT.validation_start]
    assert keys["dnn"] == set(zip(news["date"], news["ticker"], strict=True))
    assert len(keys["lstm"]) == len(keys["svr"]) == 8 * (len(DAYS) - 160)
    assert keys["graph"] and not keys["graph"] & keys["dnn"]


def test_later_input_and_rescaling_change_no_earlier_prediction(noise):
    day = DAYS[230]
    prices, mentions = market(effect=0)
    later_prices, later_mentions = market(effect=1, stocks=11, seed=1)
    later_prices = later_prices.replace({"S10": "A"}).query("ticker != 'S2' and date >= @day")
    prices = pd.concat([prices[prices["date"] < day], later_prices])
    prices[["close", "adj_close"]] *= 2.0 ** (prices[["ticker"]].map(hash).to_numpy() % 5 - 2)
    mentions = pd.concat([mentions.query("date <= @day"), later_mentions.query("date > @day")])
    with workers(2):
        changed = run_all(world(prices, mentions))
    for name, table in noise[1].items():
        before, after = (
            t[t["date"] <= day].astype({"ticker": "str"}) for t in (table, changed[name])
        )
        pd.testing.assert_frame_equal(before, after, check_exact=True)
    assert "A" in set(changed["svr"]["ticker"]) & set(changed["lstm"]["ticker"])


def test_dnn_finds_a_planted_effect_and_survives_storage(tmp_path):
    w = world(*market(effect=1.5))
    stored = StateDataset(str(tmp_path / "dnn.safetensors"))
    stored.save(fit_dnn(w))
    state = stored.load()
    assert accuracy(w, dnn.predict(state, w.panel, w.split, w.series, w.counts)) > 0.8
    assert state["text"]["keywords"] == w.text["keywords"]
    other = State(w.counts, vocabulary=w.counts["vocabulary"] | {"keywords": ["other"]})
    with pytest.raises(UserError, match="other keywords"):
        dnn.predict(state, w.panel, w.split, w.series, other)


@pytest.mark.parametrize(
    "model, settings", [(lstm, SMALL.lstm), (svr, SMALL.svr.model_copy(update={"window": 2}))]
)
def test_price_models_find_reversal_without_any_news(model, settings):
    returns = np.random.default_rng(0).normal(0, 0.01, (len(DAYS), 4))
    for day in range(1, len(DAYS)):
        returns[day] -= 0.8 * returns[day - 1]
    w = world(prices_from(returns), mentions_from([]))
    assert accuracy(w, run_on_prices(model, w, settings)) > 0.65


def test_models_skip_without_history_or_news():
    prices, mentions = market(effect=0, stocks=2)
    with pytest.raises(Skip, match="no news"):
        fit_dnn(world(prices, mentions_from([])))
    short = world(prices, mentions, split=Split(DAYS[0], DAYS[20], DAYS[200], DAYS[-1]))
    for attempt in (
        lambda: fit_dnn(short),
        lambda: run_on_prices(lstm, short, SMALL.lstm),
        lambda: run_on_prices(svr, short, SMALL.svr),
        lambda: propagation.fit(short.panel, short.split, State(), SMALL.graph),
        lambda: propagation.fit(short.panel, SPLIT, State(skipped=""), SMALL.graph),
    ):
        with pytest.raises(Skip):
            attempt()


def test_stored_machine_equals_scikit_learn():
    from sklearn.svm import SVR

    random = np.random.default_rng(0)
    inputs, labels, new = (
        random.normal(size=(80, 3)),
        random.normal(size=80),
        random.normal(size=(9, 3)),
    )
    machine = svr.fit_machine((inputs, labels), SMALL.svr)
    theirs = SVR(C=SMALL.svr.penalty, epsilon=SMALL.svr.epsilon, gamma=machine["gamma"])
    assert svr.apply_machine((machine, new)) == pytest.approx(
        theirs.fit(inputs, labels).predict(new)
    )
