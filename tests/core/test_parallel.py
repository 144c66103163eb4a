import logging
import threading

import pandas as pd
import pytest

from stock_news import parallel
from stock_news.errors import UserError
from stock_news.parallel import thread_map, workers
from stock_news.tables import rows_where


def test_progress_counts_what_has_ended_and_results_keep_their_order(caplog, monkeypatch):
    monkeypatch.setattr(parallel, "_PROGRESS_SECONDS", -1)
    others_reported = threading.Event()

    def square(number):
        if number == 0:
            assert others_reported.wait(30)
        return number**2

    def watch(record):
        if record.getMessage().startswith("Squaring: 3 of 4"):
            others_reported.set()
        return True

    monkeypatch.setattr(parallel.logger, "filters", [watch])
    with caplog.at_level(logging.INFO, parallel.logger.name), workers(2):
        assert thread_map(square, range(4), label="Squaring") == [0, 1, 4, 9]


@pytest.mark.filterwarnings("error")
def test_the_first_item_at_fault_is_named_though_a_later_one_fails_sooner():
    later_failed = threading.Event()

    def check(name):
        if name == "a":
            later_failed.wait(30)
        if name == "c":
            later_failed.set()
        raise UserError(name)

    with workers(2), pytest.raises(UserError, match=r"^a$"):
        thread_map(check, "abcdefghijkl", label="Checking")


@pytest.mark.parametrize("mask", [[True, False, True], [False] * 3])
def test_picked_rows_are_those_that_pandas_picks(mask):
    columns = {"text": ["a", None, "c"], "kind": pd.Categorical(["x", "y", "x"]), "n": [1, 2, 3]}
    table = pd.DataFrame(columns, [5, 5, 2]).assign(any=lambda t: t["text"].astype(object))
    pd.testing.assert_frame_equal(rows_where(table, mask), table[mask])
