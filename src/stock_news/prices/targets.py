"""What happened on each day: the outcomes that models forecast."""

from functools import cached_property

import bottleneck as bn
import numpy as np

from stock_news.prices.panel import Panel, lag, rolling_mean, split_returns

SIZE_FLOOR = 0.002
VOLUME_DAYS = 60
FEW_STOCKS = 20
"""Fewer stocks than this do not make a market."""
_DAYS_TO_JUDGE = 10


class Outcomes:
    """The targets as day-by-stock arrays, computed on demand: `outcomes["excess_return"]`.

    Row `t` is known only from the close of day `t`. With `lagging_open` (see `open_lags`), the
    market's gap and open-to-close return come from the stocks.
    """

    def __init__(self, panel: Panel, lagging_open: bool) -> None:
        self._panel = panel
        self._lagging_open = lagging_open

    def __getitem__(self, target: str) -> np.ndarray:
        if target == "close_to_close":
            return self.returns[0]
        if target == "move_size":
            return np.log(np.abs(self["excess_return"]) + SIZE_FLOOR)
        if target == "abnormal_volume":
            volume = self._panel.log_volume
            return volume - lag(rolling_mean(volume, VOLUME_DAYS, least=20))
        part = ("excess_return", "excess_gap", "excess_open_to_close").index(target)
        return self.returns[part] - self.market[:, [part]]

    def labels(self, target: str) -> np.ndarray:
        """The target without the moves that are probably false: what a model may learn from."""
        return np.where(self._panel.suspect, np.nan, self[target])

    @cached_property
    def returns(self) -> tuple[np.ndarray, ...]:
        """The stocks' close-to-close, gap and open-to-close returns."""
        return split_returns(self._panel.open, self._panel.close)

    @cached_property
    def stock_mean(self) -> np.ndarray:
        """The equal-weighted mean of each of `returns`, one column each. One stock is no market."""
        counted = self._panel.member & ~self._panel.suspect
        parts = (np.where(counted, part, np.nan) for part in self.returns)
        return np.column_stack(
            [np.where(np.isfinite(p).sum(axis=1) > 1, bn.nanmean(p, axis=1), np.nan) for p in parts]
        )

    @cached_property
    def market(self) -> np.ndarray:
        """The market's three returns: the index's, or the stocks' mean where it has none."""
        index = self._panel.index_returns
        usable = np.isfinite(index) & [True, not self._lagging_open, not self._lagging_open]
        return np.where(usable, index, self.stock_mean)


def open_lags(panel: Panel, training: np.ndarray) -> bool:
    """Whether the index's gap follows less than half of the stocks' mean gap on `training` days.

    An index opens on stale quotes. Subtracting such an open would leave the market's gap in the
    tradable part, where it is trivial to forecast and impossible to trade. So an open that cannot
    be judged is taken to lag.
    """
    known = training & np.isfinite(panel.index_returns).all(axis=1)
    if known.sum() < _DAYS_TO_JUDGE:
        return True
    daily, gap, _ = panel.index_returns[known].T
    if np.median(panel.rows[known].sum(axis=1)) < FEW_STOCKS:
        # A few stocks' gap is mostly their own. A true gap is about a third of a day's variance.
        return bool(gap.var() < 0.1 * daily.var())
    stocks = Outcomes(panel, False).stock_mean[known, 1]
    stocks = np.nan_to_num(stocks - bn.nanmean(stocks))
    return bool(gap @ stocks <= 0.5 * (stocks @ stocks))
