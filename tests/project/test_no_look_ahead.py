"""The clock's promise, checked on every registered model through the whole pipeline."""

import numpy as np
import pandas as pd

from stock_news.models.registry import MODELS
from stock_news.simulation import simulate_market
from tests.support import MODEL_STAGES, SMALL_MODELS, SPLIT, run, write_input

PRICES = ["open", "high", "low", "close", "adj_close"]
KEY = ["model", "target", "date", "ticker"]


def predictions_for(tables, folder, **settings):
    given = write_input(folder / "input", tables)
    run(MODEL_STAGES, given, folder / "output", split=SPLIT, **SMALL_MODELS, **settings)
    return pd.read_parquet(folder / "output/07_model_output/predictions.parquet")


def right(predictions, model, target="close_to_close"):
    rows = predictions.query("model == @model and target == @target and split == 'test'")
    rows = rows.dropna(subset="actual")
    return (rows["forecast"] > 0) == (rows["actual"] > 0)


def test_nothing_after_a_cutoff_moves_an_earlier_prediction(planted, tmp_path):
    """The rerun also has another number of workers, so it shows that a seed fixes the result."""
    day, cutoff = pd.Timestamp("2021-07-01"), pd.Timestamp("2021-07-01 13:00", tz="UTC")  # a refit
    random = np.random.default_rng(1)
    other = simulate_market(stocks=15, days=560, effect=1, stories_per_stock_day=0.8, seed=4)
    tickers = dict(
        zip(other["companies"]["ticker"], planted.tables["companies"]["ticker"][1:], strict=False)
    )
    other["prices"] = other["prices"].replace({"ticker": tickers})
    changed = dict(planted.tables)
    for name in ("prices", "market"):
        past, future = planted.tables[name], other[name]
        table = pd.concat([past[past["date"] < day], future[future["date"] >= day]])
        stock = pd.factorize(table["ticker"])[0]
        price, volume = 2.0 ** random.integers(-4, 5, (2, stock.max() + 1))[:, stock]
        table[PRICES] = table[PRICES].mul(price, axis=0)
        changed[name] = table.assign(volume=table["volume"] * volume)
    for name, time in (("news", "published_at"), ("signals", "available_at")):
        table = planted.tables[name]
        future = table.sample(frac=0.5, random_state=1)
        later = pd.to_timedelta(random.integers(0, 200, len(future)) * 10, unit="h")
        changed[name] = pd.concat(
            [table[table[time] < cutoff], future.assign(**{time: cutoff + later})]
        )

    before, after = (
        table[table["split"] == "test"].set_index(KEY).sort_index().drop(columns="actual")
        for table in (
            planted.predictions,
            predictions_for(changed, tmp_path, compute={"workers": 2}),
        )
    )
    known = before.query("date <= @day")
    assert set(known.index.get_level_values("model")) == {model.name for model in MODELS}
    pd.testing.assert_frame_equal(known, after.query("date <= @day"), check_exact=True)
    later = before.query("date > @day").join(after, how="inner", suffixes=("", "_after"))
    moved = (later["forecast"] != later["forecast_after"]).groupby("model").mean()
    assert moved.drop("always_up").min() > 0.9


def test_stories_at_and_after_the_cutoff_give_nothing_away(tmp_path):
    tables = simulate_market(stocks=12, days=520, effect=0, stories_per_stock_day=0.3, seed=5)
    prices = tables["prices"].merge(tables["companies"][["ticker", "name"]])
    rose = prices.groupby("ticker")["adj_close"].diff() > 0
    delay = pd.to_timedelta(np.resize([0, 1, 60_000_000], len(prices)), unit="us")
    cutoffs = (prices["date"] + pd.Timedelta(hours=9)).dt.tz_localize("America/New_York")
    verdicts = np.where(rose, " shares surge and gain, report ", " shares plunge and fall, report ")
    spoilers = pd.DataFrame(
        {
            "published_at": cutoffs.dt.tz_convert("UTC") + delay,
            "title": prices["name"] + verdicts + prices.index.astype(str),
            "ticker": prices["ticker"],
        }
    )
    most_rose = rose.groupby(prices["date"]).transform("mean") > 0.5
    ways = np.where(most_rose, "Futures surge, report ", "Futures plunge, report ")
    on_the_market = spoilers.assign(title=ways + prices.index.astype(str), ticker=None)
    tables["news"] = pd.concat([tables["news"], spoilers, on_the_market])
    predictions = predictions_for(tables, tmp_path)
    for model in ("dnn", "lstm", "svr", "graph", "ensemble", "ensemble_price_only"):
        if model != "graph" or (predictions["model"] == model).any():  # every stock has news
            assert 0.44 < right(predictions, model).mean() < 0.56, model


def test_an_effect_before_the_cutoff_is_found(planted):
    assert right(planted.predictions, "dnn").mean() > 0.6
    with_news, without = (
        right(planted.predictions, model, "excess_return").mean()
        for model in ("ensemble", "ensemble_price_only")
    )
    assert with_news > 0.55
    assert without < 0.53
