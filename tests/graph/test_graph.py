import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from stock_news.clock import Clock
from stock_news.graph.correlation import strongest_neighbours
from stock_news.graph.propagation import accuracy_by_coverage, propagate
from stock_news.parallel import workers
from stock_news.prices.panel import build_panel
from tests.models.worlds import DAYS, SPLIT, prices_from


@pytest.fixture(scope="module", params=[0, 0.03, 0.3])
def values(request):
    """Stocks that list late, leave early or pause, enough for several blocks of work."""
    random = np.random.default_rng(0)
    values = random.normal(100, 1, (60, 500))
    values[random.random(values.shape) < request.param] = np.nan
    values[:, 0], values[:, 1], values[:40, 2] = 0.1, np.nan, np.nan
    values[:15, 5], values[50:, 299], values[20:30, 499] = np.nan, np.nan, np.nan
    return values


@pytest.fixture(scope="module")
def theirs(values):
    matrix = pd.DataFrame(values).corr(min_periods=28).fillna(0).to_numpy()
    return matrix - np.diag(matrix.diagonal())


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_edges_past_the_threshold_equal_pandas(values, theirs, threshold):
    edges = strongest_neighbours(values, None, 28, threshold)
    expected = np.where(abs(theirs) > threshold, theirs, 0)
    np.testing.assert_allclose(edges.toarray(), expected, atol=1e-12)
    assert edges.nnz == np.count_nonzero(expected)


@pytest.mark.parametrize("k", [1, 3, 300])
def test_neighbours_are_the_strongest_of_either_sign(values, theirs, k):
    with workers(2):
        edges = strongest_neighbours(values, k, 28)
    rank = pd.DataFrame(abs(theirs)).rank(axis=1, ascending=False, method="first")
    np.testing.assert_allclose(edges.toarray(), np.where(rank <= k, theirs, 0), atol=1e-12)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (30, 0), (30, 1)])
def test_too_little_data_gives_no_edges(shape):
    edges = strongest_neighbours(np.random.default_rng(0).random(shape), 3, 2)
    assert (edges.shape, edges.nnz) == ((shape[1], shape[1]), 0)


def test_signals_follow_signed_edges_and_stay_bounded():
    chain = csr_array([[0, 0.6, 0], [0.6, 0, -0.2], [0, -0.2, 0]])
    known = np.array([[0.4], [np.nan], [np.nan]])
    assert propagate(chain, known, 1)[:, 0] == pytest.approx([0.4, 0.3, 0])
    assert propagate(chain, known, 2)[:, 0] == pytest.approx([0.4, 0.3, -0.3])
    assert propagate(chain, known, 99)[:, 0] == pytest.approx([0.4, 0.4, -0.4])


def test_accuracy_against_coverage():
    panel = build_panel(prices_from(np.full((len(DAYS), 1), 0.01)), Clock())
    prob_up = np.array([0.625, 0.75, 0.4375])
    graph = pd.DataFrame({"date": DAYS[[170, 210, 211]], "ticker": "S0", "prob_up": prob_up})
    table = accuracy_by_coverage(panel, SPLIT, graph.assign(forecast=prob_up - 0.5))
    days = len(DAYS) - 200
    assert table[table["split"] == "test"].to_numpy()[:, 1:].tolist() == [
        [0, 2 / days, 0.5, 1, 2],
        [0.25, 1 / days, 1, 1, 1],
    ]
