"""`compute.scheduler`, against worker processes on the loopback address."""

import os
import socket
import time

import pandas as pd
import pytest
from distributed import LocalCluster

from stock_news.errors import UserError
from stock_news.parallel import parallel_map, workers
from tests.support import MODEL_STAGES, SMALL_MODELS, SPLIT, run


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster


def test_a_cluster_gives_the_local_results(planted, cluster, tmp_path):
    compute = {"scheduler": cluster.scheduler_address}
    run(MODEL_STAGES, planted.input, tmp_path, split=SPLIT, compute=compute, **SMALL_MODELS)
    there = pd.read_parquet(tmp_path / "07_model_output/predictions.parquet")
    pd.testing.assert_frame_equal(there, planted.predictions, check_exact=True)
    assert cluster.scheduler.n_tasks > 20


def test_a_killed_worker_loses_nothing(cluster, tmp_path):
    marker = tmp_path / "killed"

    def total(table):
        if table["number"].iloc[0] == 7 and not marker.exists():
            marker.touch()
            os._exit(1)
        time.sleep(0.02)
        return int(table["number"].sum())

    tables = [pd.DataFrame({"number": [number] * 5000}) for number in range(20)]
    with workers(scheduler=cluster.scheduler_address):
        assert parallel_map(total, tables, label="") == [5000 * number for number in range(20)]
    assert marker.exists()


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as reserved:  # bound, so nobody else's, and not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            workers(scheduler=address).__enter__()
