"""Correlations between stocks whose histories have gaps."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import bottleneck as bn
import joblib
import numpy as np
from threadpoolctl import threadpool_limits

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 256
_DENSE = 0.15
"""Past this share of nonzeros, a dense product beats a sparse one."""
_CONSTANT = 1e-12
"""A variance this small beside the stock's sum of squares is rounding error."""


def pairwise_correlation(values: np.ndarray, min_overlap: int) -> np.ndarray:
    """Pearson's correlation of each pair of columns, over the rows in which both are known.

    It is NaN where they share fewer than `min_overlap` rows, or one is constant on them.
    """
    matrix = np.empty((values.shape[1],) * 2)

    def fill(block: _Block, blocks: list[_Block]) -> None:
        for other in blocks[blocks.index(block) :]:
            part = block.correlation(other, min_overlap)
            matrix[block.stocks, other.stocks], matrix[other.stocks, block.stocks] = part, part.T

    _for_each_block(fill, values)
    return matrix


def strongest_neighbours(
    returns: np.ndarray, k: int | None, min_overlap: int, threshold: float = 0.0
) -> "csr_array":
    """Row `i` holds the signed correlations of the `k` stocks most correlated with stock `i`.

    Strength is absolute correlation, and must exceed `threshold`; with `k` None, every such edge
    stays. A stock is not its own neighbour. Memory grows with the stocks, not with the pairs.
    """
    from scipy import sparse

    def edges(block: _Block, blocks: list[_Block]) -> "csr_array":
        rows = np.hstack([block.correlation(other, min_overlap) for other in blocks])
        np.fill_diagonal(rows[:, block.stocks], 0)
        strength = np.fmax(np.abs(rows), 0)
        if k is not None and k < rows.shape[1]:
            np.put_along_axis(strength, np.argpartition(-strength, k)[:, k:], 0, axis=1)
        return sparse.csr_array(np.where(strength > threshold, rows, 0))

    empty = sparse.csr_array((0, returns.shape[1]))
    return sparse.vstack([empty, *_for_each_block(edges, returns)], format="csr")


class _Block:
    """A few stocks, laid out so that sums over the days shared with other stocks are products.

    Known days come in runs, and a sum over a run is the difference of two running totals. So
    `runs @ totals` costs in proportion to the gaps, not to the days.
    """

    def __init__(self, values: np.ndarray, start: int) -> None:
        from scipy.sparse import csr_array

        self.stocks = slice(start, start + _BLOCK)
        known = np.isfinite(values[:, self.stocks])
        masked = np.where(known, values[:, self.stocks], np.nan).astype(float)
        self.centred = np.where(known, masked - bn.nanmean(masked, axis=0), 0)
        self.counts, self.sums, self.squares = (
            np.pad(term.cumsum(axis=0, dtype=float), [(1, 0), (0, 0)])
            for term in (known, self.centred, self.centred**2)
        )
        runs = -np.diff(known.T.astype(float), prepend=0, append=0)
        self.runs = runs if np.count_nonzero(runs) > _DENSE * runs.size else csr_array(runs)

    def correlation(self, other: "_Block", min_overlap: int) -> np.ndarray:
        count = self.runs @ other.counts
        sum_x, sum_y = (other.runs @ self.sums).T, self.runs @ other.sums
        with np.errstate(all="ignore"):
            spread_x = (other.runs @ self.squares).T - sum_x**2 / count
            spread_y = self.runs @ other.squares - sum_y**2 / count
            covariance = self.centred.T @ other.centred - sum_x * sum_y / count
            correlation = (covariance / np.sqrt(spread_x * spread_y)).clip(-1, 1)
        varied = spread_x > _CONSTANT * self.squares[-1, :, None]
        varied &= spread_y > _CONSTANT * other.squares[-1]
        return np.where(varied & (count >= min_overlap), correlation, np.nan)


def _for_each_block(work: Callable[[_Block, list[_Block]], Any], values: np.ndarray) -> list[Any]:
    """On threads in place of the BLAS's own, so that the sparse products share the cores too."""
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(joblib.cpu_count()) as pool:
        blocks = list(pool.map(lambda at: _Block(values, at), range(0, values.shape[1], _BLOCK)))
        return list(pool.map(lambda block: work(block, blocks), blocks))
