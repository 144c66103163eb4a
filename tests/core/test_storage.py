import errno
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from kedro.io import DatasetError

from stock_news.datasets import state as state_module
from stock_news.datasets.atomic import atomic_write
from stock_news.datasets.lock import claim_output
from stock_news.datasets.state import StateDataset
from stock_news.datasets.table import TableDataset
from stock_news.datasets.text_cache import TextCacheDataset
from stock_news.errors import UserError
from stock_news.state import State


def test_a_full_disk_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(UserError, match="No space left"), atomic_write(path) as draft:
        draft.write_text("half of the n")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("table.csv", "old")]


def test_a_kill_leaves_the_earlier_file_and_the_next_write_tidies_up(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    script = (
        "import os, pathlib, sys\nfrom stock_news.datasets.atomic import atomic_write\n"
        "with atomic_write(pathlib.Path(sys.argv[1])) as draft:\n"
        "    draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "old"
    with atomic_write(path) as draft:
        draft.write_text("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_text_in_a_csv_cannot_run_as_a_formula(tmp_path):
    table = pd.DataFrame({"headline": ["=1+1", "@SUM(A1)", " -2", "fine", None], "value": -1.5})
    dataset = TableDataset(str(tmp_path / "t.parquet"), csv={"filepath": str(tmp_path / "t.csv")})
    dataset.save(table)
    lines = (tmp_path / "t.csv").read_text().splitlines()[1:]
    assert lines == ["'=1+1,-1.5", "'@SUM(A1),-1.5", "' -2,-1.5", "fine,-1.5", ",-1.5"]
    pd.testing.assert_frame_equal(dataset.load(), table)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "model.safetensors"
    weights = np.arange(6, dtype="float32").reshape(2, 3).T
    StateDataset(str(path)).save(State(fits=[{"weights": weights, "date": "2012-01-01"}]))
    return path


def test_a_state_comes_back_as_it_was(saved):
    (fit,) = StateDataset(str(saved)).load()["fits"]
    assert (fit["weights"].tolist(), fit["date"]) == ([[0, 3], [1, 4], [2, 5]], "2012-01-01")


@pytest.mark.parametrize("damage", [lambda b: b[:-3], lambda b: b[:-1] + b"\x01", lambda b: b""])
def test_a_damaged_model_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(DatasetError, match="is damaged"):
        StateDataset(str(saved)).load()


def test_a_model_from_a_newer_release_is_refused(saved, monkeypatch):
    monkeypatch.setattr(state_module, "FORMAT_VERSION", state_module.FORMAT_VERSION - 1)
    with pytest.raises(DatasetError, match="Upgrade stock_news"):
        StateDataset(str(saved)).load()


def test_one_run_at_a_time(tmp_path):
    folders = str(tmp_path / "out"), str(tmp_path / "in")
    with claim_output(*folders), pytest.raises(UserError, match="Another run"):
        claim_output(*folders).__enter__()
    with claim_output(*folders):
        pass


def test_nothing_is_written_inside_the_input(tmp_path):
    with pytest.raises(UserError, match="inside input_dir"):
        claim_output(str(tmp_path / "out"), str(tmp_path)).__enter__()
    assert not list(tmp_path.iterdir())


def test_the_cache_computes_only_what_changed(tmp_path):
    seen = []

    def shout(table, mark):
        seen.append(table["text"].tolist())
        return table.assign(text=table["text"].str.upper() + mark)

    def run(texts, mark="!"):
        table = pd.DataFrame({"text": texts})
        cached = TextCacheDataset(str(tmp_path)).load()
        return pd.concat(cached(shout, [table[:1], table[1:]], mark, label=""))["text"].tolist()

    assert run(["a", "b"]) == ["A!", "B!"]
    assert run(["a", "b", "c"]) == ["A!", "B!", "C!"]
    assert seen == [["a"], ["b"], ["b", "c"]]
    assert run(["a", "b"], "?") == ["A?", "B?"]
    for entry in tmp_path.iterdir():
        entry.write_bytes(b"damaged")
    assert run(["a", "b"]) == ["A!", "B!"]
