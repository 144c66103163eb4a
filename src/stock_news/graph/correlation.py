"""Correlations between stocks whose histories have gaps."""

from typing import TYPE_CHECKING, NamedTuple

import bottleneck as bn
import numpy as np

from stock_news.parallel import thread_map

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 240
_STRETCH = 8  # days
_DENSE = 0.1
"""Past this share of holes, a dense product beats a sparse one."""
_CONSTANT = 1e-12
"""A variance this small beside the stock's sum of squares is rounding error."""


def strongest_neighbours(
    returns: np.ndarray, k: int | None, min_overlap: int, threshold: float = 0.0
) -> "csr_array":
    """Row `i` holds the signed correlations of the `k` stocks most correlated with stock `i`.

    The correlation is Pearson's, over the days on which both are known. There is none where they
    share fewer than `min_overlap` days, or one is constant on them. Strength is absolute
    correlation, and must exceed `threshold`; with `k` None, every such edge stays. A stock is not
    its own neighbour. Each pair is computed once, and the whole matrix is never held.
    """
    from scipy import sparse

    stocks = returns.shape[1]
    most = stocks if k is None else k
    starts = range(0, stocks, _BLOCK)
    blocks = thread_map(_Block, starts, returns, label="Laying out returns")

    def compare(at: int) -> list[_Edges]:
        """This block's best edges to itself and to later ones, then each later one's to it."""
        block, later = blocks[at], blocks[at + 1 :]
        inner = block.correlation(block, min_overlap)
        np.fill_diagonal(inner, 0)
        own, theirs = [_Edges.to(block, inner).best(most, threshold)], []
        for other in later:
            tile = block.correlation(other, min_overlap)
            own.append(_Edges.to(other, tile).best(most, threshold))
            theirs.append(_Edges.to(block, tile.T).best(most, threshold))
        return [_Edges.joined(own).best(most, threshold), *theirs]

    found = thread_map(compare, range(len(blocks)), label="Correlating")
    parts = [sparse.csr_array((0, stocks))]
    for at in range(len(blocks)):
        offers = [found[earlier][at - earlier] for earlier in range(at + 1)]
        neighbours, values = _Edges.joined(offers).best(most, threshold)
        kept = np.abs(values) > threshold
        ends = np.nonzero(kept)[0], neighbours[kept]
        parts.append(sparse.csr_array((values[kept], ends), shape=(len(values), stocks)))
    return sparse.vstack(parts, format="csr")


class _Edges(NamedTuple):
    """A row of candidate neighbours for each stock of a block."""

    neighbours: np.ndarray
    correlations: np.ndarray

    @classmethod
    def to(cls, block: "_Block", correlations: np.ndarray) -> "_Edges":
        return cls(np.broadcast_to(block.stocks, correlations.shape), correlations)

    @classmethod
    def joined(cls, parts: list["_Edges"]) -> "_Edges":
        return cls(*map(np.hstack, zip(*parts, strict=True)))

    def best(self, most: int, threshold: float) -> "_Edges":
        """The `most` strongest of each row; fewer, if no row has so many above `threshold`."""
        strength = np.abs(self.correlations, order="C")
        width = min(most, np.count_nonzero(strength > threshold, axis=1).max())
        if width == strength.shape[1]:
            return self
        chosen = np.argpartition(strength, -width)[:, strength.shape[1] - width :]
        return _Edges(*(np.take_along_axis(part, chosen, axis=1) for part in self))


class _Block:
    """A few stocks, laid out so that sums over the days shared with other stocks are products.

    A stock trades through runs of stretches. A sum over its known days is the difference of two
    running totals for each run, less the holes within. So its cost follows the holes, not the days.
    """

    def __init__(self, start: int, values: np.ndarray) -> None:
        from scipy.sparse import csr_array

        values = values[:, start : start + _BLOCK].astype(float, copy=False)
        spare = _STRETCH - len(values) % _STRETCH
        values = np.pad(values, [(0, spare), (0, 0)], constant_values=np.nan)
        self.stocks = start + np.arange(values.shape[1], dtype="int32")
        known = np.isfinite(values)
        values[~known] = np.nan
        centred = np.where(known, values - bn.nanmean(values, axis=0), 0)
        self.counts = _with_totals(known.astype("float32"))  # exact, and twice as fast
        self.sums, self.squares = _with_totals(centred), _with_totals(centred**2)
        self.centred = self.sums[: len(values)]
        self.least_spread = _CONSTANT * self.squares[-1]

        traded = _stretches(known).any(axis=1)
        holes = traded.repeat(_STRETCH, axis=0) & ~known
        ends = np.diff(traded.view("int8"), axis=0, prepend=np.int8(0), append=np.int8(0))
        self.days = csr_array(-np.vstack([holes, ends]).T).astype("float32")
        if self.days.nnz > _DENSE * known.size:
            self.days = known.T.astype("float32")

    def total(self, terms: np.ndarray) -> np.ndarray:
        """For each of these stocks, the sum of each column of `terms` over its known days."""
        return np.asarray(self.days @ terms[: self.days.shape[1]])

    def correlation(self, other: "_Block", min_overlap: int) -> np.ndarray:
        """A row for each of these stocks and a column for each of the others; 0 if undefined."""
        count = self.total(other.counts).astype(float)
        sum_x, sum_y = other.total(self.sums).T.copy(), self.total(other.sums)
        with np.errstate(all="ignore"):
            mean_x = sum_x / count
            spread_x = other.total(self.squares).T - sum_x * mean_x
            spread_y = self.total(other.squares) - sum_y**2 / count
            covariance = self.centred.T @ other.centred - mean_x * sum_y
            correlation = (covariance / np.sqrt(spread_x * spread_y)).clip(-1, 1)
        varied = (spread_x > self.least_spread[:, None]) & (spread_y > other.least_spread)
        return np.where(varied & (count >= max(min_overlap, 2)), correlation, 0)


def _with_totals(terms: np.ndarray) -> np.ndarray:
    """The rows of `terms`, followed by their totals before each stretch and in all."""
    totals = _stretches(terms).sum(axis=1).cumsum(axis=0)
    return np.vstack([terms, np.zeros_like(terms[:1]), totals])


def _stretches(days: np.ndarray) -> np.ndarray:
    return days.reshape(-1, _STRETCH, days.shape[1])
