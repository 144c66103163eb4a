import numpy as np
import pandas as pd
import pytest

from stock_news.models import dnn
from stock_news.parallel import parallel_map
from stock_news.state import State
from stock_news.studies import peng
from stock_news.studies.tipirisetty import tipirisetty_study
from stock_news.studies.tipirisetty_text import encode
from tests.models.worlds import DAYS, SMALL, SPLIT, market, mentions_from, world
from tests.studies.markets import closing_reports, value
from tests.support import parameters

STUDIES = parameters(
    studies={"tipirisetty": {"stocks": 1, "cnn_lstm": {"epochs": 2, "learning_rate": 0.03}}}
).studies


def run_peng(w, settings=STUDIES):
    network = SMALL.dnn.model_copy(update={"epochs": 2})
    state = dnn.fit(w.panel, SPLIT, w.series, w.counts, w.text, network, 0)
    seen = dnn.predict(state, w.panel, SPLIT, w.series, w.counts)
    inputs = w.panel, SPLIT, w.mentions, w.series, w.text, state, seen
    return peng.peng_study(
        *inputs, settings, SMALL.news_nlp, network, SMALL.graph, 0, parallel_map, None
    )


def run_tipirisetty(w, mentions):
    news = mentions.rename(columns={"sentence": "title"})
    network = SMALL.lstm.model_copy(update={"epochs": 1})
    return tipirisetty_study(
        w.panel, SPLIT, mentions, news, w.series, STUDIES, SMALL.svr, network, 0
    )


def test_peng_credits_the_words_with_a_planted_effect():
    prices, mentions = market(effect=1.5)
    twin = prices.query("ticker == 'S0'").assign(ticker="twin")
    table = run_peng(world(pd.concat([prices, twin]), mentions))
    features = table.query("experiment == 'features' and protocol == 'point_in_time'")
    assert features["variant"].nunique() == 10
    assert value(features, variant="price", metric="error").value > 0.4
    assert value(features, variant="price+keywords", metric="error").value < 0.25
    assert value(features, variant="price+keywords", metric="error").paper_value == 0.4602
    assert value(features, variant="price+keywords", metric="mcnemar_p_price").value < 1e-6
    assert value(table, experiment="keywords", variant="win").value > 1
    assert set(table.loc[table["looks_ahead"], "experiment"]) == {"graph"}
    graph = table.query("experiment == 'graph' and protocol == 'as_published'")
    assert value(graph, variant="threshold_0", metric="accuracy").value > 0.6


def test_peng_sweeps_vary_one_setting_at_a_time(monkeypatch):
    monkeypatch.setattr(peng, "COMBINATIONS", {"price": {"features": ["price"]}})
    monkeypatch.setattr(peng, "SWEEPS", {"window": [2, 7]})
    settings = parameters(studies={"peng": {"sweeps": True, "test_rows": 150}}).studies
    table = run_peng(world(*market(effect=0)), settings)
    swept = table.query("experiment == 'window' and metric == 'mcc' and protocol == 'as_published'")
    assert swept.set_index("variant")["value"][["2", "7"]].nunique() == 2
    assert set(swept["samples"]) == {150}


def test_peng_publishes_news_for_the_next_calendar_day():
    w = world(*market(effect=0, stocks=1))
    times = pd.to_datetime(["2021-03-02 08:00", "2021-03-06 12:00"]).tz_localize("America/New_York")
    mentions = pd.DataFrame({"published_at": times.tz_convert("UTC"), "ticker": "S0"})
    sample = peng.sample_stock_days(mentions, w.panel, SPLIT, "as_published", STUDIES.peng, 0)
    assert sample["date"].astype(str).tolist() == ["2021-03-03", "2021-03-08"]


def test_peng_says_why_it_cannot_run():
    table = peng.peng_study(*[None] * 5, State(skipped="no news."), *[None] * 8)
    assert "no news" in value(table, metric="skipped").note


def test_reports_of_the_close_fool_only_tipirisettys_own_protocol():
    w = world(market(effect=0, stocks=1)[0], mentions_from([]))
    returns = SPLIT.outcomes(w.panel)["close_to_close"]
    table = run_tipirisetty(
        w, closing_reports(w.panel, returns).replace("Shares closed lower", "Shares fell")
    )
    for variant in ("vader_svm", "cnn_lstm"):
        keys = {"experiment": "company_news_lag_0", "variant": variant, "metric": "accuracy"}
        published = value(table, protocol="as_published", **keys)
        assert published.value == 1 and published.looks_ahead
        assert value(table, protocol="point_in_time", **keys).value < 0.65
    honest = table.query("protocol == 'point_in_time'")
    assert not honest["looks_ahead"].any()
    assert value(
        honest, experiment="svr_window_15", variant="baseline_no_change"
    ).value == pytest.approx(np.mean(returns[200 : len(DAYS)] ** 2))
    assert "sector" in value(honest, experiment="sector_news_lag_1").note


def test_tipirisetty_without_news_scores_the_price_models():
    w = world(market(effect=0, stocks=1)[0], mentions_from([]))
    table = run_tipirisetty(w, w.mentions)
    assert table.query("metric == 'mse_over_no_change'")["value"].between(0.8, 1.3).sum() == 10
    assert table.query("metric == 'skipped'")["experiment"].nunique() == 7


def test_headlines_are_encoded_with_the_training_words():
    texts = pd.Series(["Sales rise, sales soar", "Rise", "Zebras rise 5%"])
    assert encode(texts, np.array([0, 1])).tolist() == [[1, 2, 1, 3], [0, 0, 0, 2], [0, 0, 0, 2]]
