"""The graph of 5,000 stocks with gaps, beside `DataFrame.corr`.

Usage: python benchmarks/graph.py [STOCKS [DAYS]]
"""

import sys
import time

import numpy as np
import pandas as pd

from stock_news.graph.correlation import strongest_neighbours
from stock_news.parallel import workers

NEIGHBOURS, MIN_OVERLAP = 10, 252


def main(stocks: int = 5000, days: int = 1500) -> None:
    random = np.random.default_rng(0)
    returns = 0.01 * (random.normal(size=(days, stocks)) + random.normal(size=(days, 1)))
    listed = np.where(random.random(stocks) < 0.3, random.integers(days, size=stocks), 0)
    returns[(np.arange(days)[:, None] < listed) | (random.random(returns.shape) < 0.02)] = np.nan

    started = time.perf_counter()
    theirs = pd.DataFrame(returns).corr(min_periods=MIN_OVERLAP).fillna(0).to_numpy(copy=True)
    peer = time.perf_counter() - started
    print(f"DataFrame.corr: {peer:.1f} s")
    np.fill_diagonal(theirs, 0)
    weakest = np.sort(np.abs(theirs))[:, [-NEIGHBOURS]]
    cases = {
        "The graph": (NEIGHBOURS, np.where(np.abs(theirs) >= weakest, theirs, 0)),
        "With every pair as an edge": (None, theirs),
    }
    for name, (k, expected) in cases.items():
        with workers():
            started = time.perf_counter()
            edges = strongest_neighbours(returns, k, MIN_OVERLAP)
            seconds = time.perf_counter() - started
        difference = np.abs(edges.toarray() - expected).max()
        print(f"{name}: {seconds:.2f} s, {peer / seconds:.1f}x, differs by {difference:.0e}")
        assert difference < 1e-12


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
