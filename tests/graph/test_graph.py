import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from stock_news.clock import Clock
from stock_news.graph.correlation import pairwise_correlation, strongest_neighbours
from stock_news.graph.propagation import accuracy_by_coverage, propagate
from stock_news.prices.panel import build_panel
from tests.models.worlds import DAYS, SPLIT, prices_from


@pytest.fixture(scope="module", params=[0.03, 0.3])
def values(request):
    random = np.random.default_rng(0)
    values = random.normal(100, 1, (60, 300))
    values[random.random(values.shape) < request.param] = np.nan
    values[:, 0], values[:, 1], values[:40, 2] = 0.1, np.nan, np.nan
    return values


def test_correlation_equals_pandas(values):
    theirs = pd.DataFrame(values).corr(min_periods=28)
    np.testing.assert_allclose(pairwise_correlation(values, 28), theirs, atol=1e-12)


def test_neighbours_are_the_strongest_of_either_sign(values):
    edges = strongest_neighbours(values, 3, 28).toarray()
    theirs = pd.DataFrame(values).corr(min_periods=28)
    for stock in (0, 2, 5, 299):
        others = theirs[stock].drop(stock).dropna()
        best = others[others.abs().nlargest(3).index].sort_index()
        assert np.flatnonzero(edges[stock]).tolist() == best.index.tolist()
        assert edges[stock, best.index] == pytest.approx(best.to_numpy())
    strong = strongest_neighbours(values, None, 28, threshold=0.5)
    assert strong.nnz == (
        theirs.abs() > 0.5
    ).sum().sum() - theirs.to_numpy().diagonal().round().tolist().count(1)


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
