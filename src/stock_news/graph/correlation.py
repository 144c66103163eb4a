"""Correlations between stocks whose histories have gaps."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import bottleneck as bn
import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 256
# A variance this small beside the sum of squares that it came from is rounding error.
_CONSTANT = 1e-12


def pairwise_correlation(values: np.ndarray, min_overlap: int) -> np.ndarray:
    """Pearson's correlation of each pair of columns, over the rows in which both are known.

    It is NaN where they share fewer than `min_overlap` rows, or one is constant on them.
    """
    matrix = np.empty((values.shape[1],) * 2)
    for rows, block in _blocks(values, min_overlap, upper=True):
        matrix[rows, rows.start :] = block
        matrix[rows.start :, rows] = block.T
    return matrix


def strongest_neighbours(
    returns: np.ndarray, k: int | None, min_overlap: int, threshold: float = 0.0
) -> "csr_array":
    """Row `i` holds the signed correlations of the `k` stocks most correlated with stock `i`.

    Strength is absolute correlation, and must exceed `threshold`; with `k` None, every such edge
    stays. A stock is not its own neighbour. Memory grows with the stocks, not with the pairs.
    """
    from scipy import sparse

    parts = [sparse.csr_array((0, returns.shape[1]))]
    for rows, block in _blocks(returns, min_overlap, upper=False):
        np.fill_diagonal(block[:, rows], 0)
        strength = np.nan_to_num(np.abs(block), copy=False)
        if k is not None and k < block.shape[1]:
            np.put_along_axis(strength, np.argpartition(-strength, k)[:, k:], 0, axis=1)
        parts.append(sparse.csr_array(np.where(strength > threshold, block, 0)))
    return sparse.vstack(parts, format="csr")


def _blocks(
    values: np.ndarray, min_overlap: int, *, upper: bool
) -> Iterator[tuple[slice, np.ndarray]]:
    """Rows of the correlation matrix, from the diagonal on if `upper`, by masked products."""
    known = np.isfinite(values).T
    centred = np.where(known, values.T, np.nan).astype(float, order="C")
    centred -= bn.nanmean(centred, axis=1)[:, None]
    centred[~known] = 0
    # Counts are exact in single precision, which multiplies twice as fast.
    mask, counter, squares = known.astype(float, "C"), known.astype("float32", "C"), centred**2
    for start in range(0, len(centred), _BLOCK):
        rows, columns = slice(start, start + _BLOCK), slice(start if upper else 0, None)
        count = counter[rows] @ counter[columns].T
        sum_x, sum_y = centred[rows] @ mask[columns].T, mask[rows] @ centred[columns].T
        square_x, square_y = squares[rows] @ mask[columns].T, mask[rows] @ squares[columns].T
        with np.errstate(all="ignore"):
            spread_x, spread_y = square_x - sum_x**2 / count, square_y - sum_y**2 / count
            block = centred[rows] @ centred[columns].T - sum_x * sum_y / count
            block /= np.sqrt(spread_x * spread_y)
        varied = (spread_x > _CONSTANT * square_x) & (spread_y > _CONSTANT * square_y)
        block[~varied | (count < min_overlap)] = np.nan
        yield rows, block.clip(-1, 1, out=block)
