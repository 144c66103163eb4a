"""Stages and jobs as users run them."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest

from stock_news.errors import UserError
from stock_news.pipeline_registry import register_pipelines
from stock_news.simulation import simulate_market
from tests.support import ROOT, SMALL_MODELS, SPLIT, run, write_input

STAGES = (
    *("ingestion", "linking", "price_features", "news_nlp", "model_training"),
    *("correlation_graph", "ensemble", "evaluation", "backtest", "reporting"),
)


def kedro_run(*arguments, python=("-m", "kedro")):
    command = [sys.executable, *python, "run", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_stages_are_disjoint_and_pass_on_only_what_is_stored(planted):
    pipelines = register_pipelines()
    nodes = [node.name for stage in STAGES for node in pipelines[stage].nodes]
    assert len(nodes) == len(set(nodes))
    for stage in STAGES:
        for name in pipelines[stage].inputs():
            in_memory = type(planted.catalog.get(name)).__name__ == "MemoryDataset"
            assert name.startswith("param") or not in_memory, (stage, name)


def test_another_input_is_never_mixed_in(planted, tmp_path):
    output = shutil.copytree(planted.output, tmp_path / "output")
    prices = planted.tables["prices"]
    folder = write_input(tmp_path / "input", {"prices": prices[prices["date"] < "2021-12-01"]})
    run("ingestion", folder, output, split=SPLIT)
    with pytest.raises(UserError, match="come from different runs"):
        run("ensemble", folder, output, split=SPLIT)
    with pytest.raises(UserError, match="No model has been run on this input"):
        run("evaluation", folder, output, split=SPLIT)
    catalog = run("quick", folder, output, split=SPLIT, **SMALL_MODELS)
    models = set(catalog.load("predictions")["model"])
    assert models == {"always_up", "last_move", "trailing_mean", "ensemble", "ensemble_price_only"}


def test_a_rerun_with_one_more_day_repeats_only_its_month_and_equals_a_cold_run(planted, tmp_path):
    last = planted.tables["prices"]["date"].max()
    earlier = dict(planted.tables)
    for name, column in (("prices", "date"), ("market", "date"), ("news", "published_at")):
        earlier[name] = earlier[name][earlier[name][column].dt.tz_localize(None) < last]
    output, settings = tmp_path / "output", SMALL_MODELS | {"compute": {"workers": 3}}
    run("quick", write_input(tmp_path / "input", earlier), output, split=SPLIT, **settings)
    cached = set((output / "cache").iterdir())
    run("quick", planted.input, output, split=SPLIT, **settings)
    added = set((output / "cache").iterdir()) - cached
    # Of 25 months: the last one's links, and its sentences for history and for the forecast day.
    assert len(cached) > 50
    assert 2 <= len(added) <= 3
    warm = pd.read_parquet(output / "07_model_output/predictions.parquet")
    cold = planted.predictions[planted.predictions["model"].isin(warm["model"])]
    pd.testing.assert_frame_equal(warm, cold.reset_index(drop=True), check_exact=True)


def test_a_stage_refuses_a_split_other_than_the_stored_one(planted, tmp_path):
    output = shutil.copytree(planted.output, tmp_path / "output")
    with pytest.raises(UserError, match="disagrees about split"):
        run("evaluation", planted.input, output, split=SPLIT | {"test_start": "2021-09-01"})


def test_five_stocks_with_closes_alone_shrink_to_a_coin_and_load_nothing_heavy(tmp_path):
    prices = simulate_market(stocks=5, days=504, effect=0)["prices"]
    closes = prices[["date", "ticker"]].assign(close=prices["adj_close"])
    folder = write_input(tmp_path / "input", {"prices": closes})
    result = kedro_run(
        *("--pipelines", "quick", "--params", f"input_dir={folder},output_dir={tmp_path}/output"),
        python=("-X", "importtime", "-m", "kedro"),
    )
    assert result.returncode == 0, result.stderr[-2000:]
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "lightgbm" in loaded
    assert not loaded & {"torch", "gensim", "spacy"}
    forecast = pd.read_csv(tmp_path / "output/07_model_output/forecast.csv")
    assert set(forecast["target"]) == {"close_to_close"}
    assert forecast["prob_up"].between(0.45, 0.55).all()


@pytest.mark.parametrize(
    ("change", "settings", "expected"),
    [
        (lambda t: {"news": t["news"]}, "", "prices"),
        (lambda t: {"prices": t["prices"][["date", "ticker", "volume"]]}, "", "close"),
        (
            lambda t: t | {"news": t["news"].assign(published_at="2020-03-02 08:15")},
            "",
            "input.timezone",
        ),
        (lambda t: t, ",split.test_start=2030-01-01", "test period is empty"),
        (lambda t: t, ",split.test_begin=2020-02-01", "Did you mean split.test_"),
    ],
    ids=["table", "column", "zone", "split", "key"],
)
def test_a_mistake_gets_one_short_message(tmp_path, change, settings, expected):
    folder = write_input(tmp_path / "input", change(simulate_market(stocks=3, days=60)))
    given = f"input_dir={folder},output_dir={tmp_path}/output{settings}"
    result = kedro_run("--pipelines", "ingestion", "--params", given)
    *progress, message = (result.stdout + result.stderr).splitlines()
    assert result.returncode == 1
    assert message.startswith("Error: ")
    assert expected in message
    assert not any("Traceback" in line or "Error" in line for line in progress)
