"""The correlation of 5,000 stocks with gaps, beside `DataFrame.corr`.

Usage: python benchmarks/graph.py [STOCKS [DAYS]]
"""

import sys
import time

import numpy as np
import pandas as pd

from stock_news.graph.correlation import pairwise_correlation, strongest_neighbours

MIN_OVERLAP = 252


def main(stocks: int = 5000, days: int = 1500) -> None:
    random = np.random.default_rng(0)
    returns = 0.01 * (random.normal(size=(days, stocks)) + random.normal(size=(days, 1)))
    listed = np.where(random.random(stocks) < 0.3, random.integers(days, size=stocks), 0)
    returns[(np.arange(days)[:, None] < listed) | (random.random(returns.shape) < 0.02)] = np.nan
    work = {
        "DataFrame.corr": lambda: pd.DataFrame(returns).corr(min_periods=MIN_OVERLAP).to_numpy(),
        "pairwise_correlation": lambda: pairwise_correlation(returns, MIN_OVERLAP),
        "strongest_neighbours": lambda: strongest_neighbours(returns, 10, MIN_OVERLAP),
    }
    results, seconds = {}, {}
    for name, run in work.items():
        started = time.perf_counter()
        results[name] = run()
        seconds[name] = time.perf_counter() - started
        print(f"{name}: {seconds[name]:.2f} s, {seconds['DataFrame.corr'] / seconds[name]:.1f}x")
    ours, theirs = results["pairwise_correlation"], results["DataFrame.corr"]
    np.testing.assert_allclose(ours, theirs, atol=1e-12)
    print(f"Largest difference: {np.nanmax(np.abs(ours - theirs)):.1e}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
