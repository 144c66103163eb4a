"""Models saved in format 1, on a small simulated market. Every later release must open them."""

import shutil
from pathlib import Path

import pandas as pd

from stock_news.datasets.state import StateDataset
from tests.support import run

SAVED = Path(__file__).parent / "format_1"


def test_every_saved_model_opens():
    states = {path.stem: StateDataset(str(path)).load() for path in SAVED.glob("06_models/*")}
    for name in ("dnn", "lstm", "svr", "graph", "ensemble", "ensemble_price_only"):
        assert "skipped" not in states[name]
        assert states[name]["split"]["test_start"] == "2020-09-01"


def test_the_saved_ensemble_forecasts_what_it_did_when_saved(tmp_path):
    shutil.copytree(SAVED / "06_models", tmp_path / "06_models")
    run("forecast", SAVED / "input", tmp_path)
    then = pd.read_csv(SAVED / "forecast.csv")
    now = pd.read_csv(tmp_path / "07_model_output/forecast.csv")
    pd.testing.assert_frame_equal(now[then.columns], then, rtol=1e-4)
