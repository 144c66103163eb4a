"""Returns, volume and risk without the suspect moves, as the ensemble and the audit use them."""

from functools import cached_property

import bottleneck as bn
import numpy as np

from stock_news.prices.panel import Panel, rolling_mean
from stock_news.split import Split

VOLATILITY_FLOOR = 0.002


class History:
    """Series that many features share. Row `t` is known from the close of day `t`."""

    def __init__(self, panel: Panel, split: Split) -> None:
        self.panel = panel
        self.outcomes = outcomes = split.outcomes(panel)
        # A few stocks with no index are no market, so there their own returns stand in.
        self.has_market = split.headline_target == "excess_return"
        market = outcomes.market.T if self.has_market else np.zeros((3, len(panel.days)))
        self.excess, self.gap, self.session = (
            np.where(panel.suspect, np.nan, part - index[:, None])
            for part, index in zip(outcomes.returns, market, strict=True)
        )
        self.total = outcomes.labels("close_to_close")
        self.volume = outcomes.labels("abnormal_volume")

    @cached_property
    def volatility(self) -> np.ndarray:
        """The usual size of an excess return."""
        return rolling_mean(np.abs(self.excess), 60) + VOLATILITY_FLOOR

    @cached_property
    def beta(self) -> np.ndarray:
        """How far the excess return follows the market: the usual beta, less one."""
        return slope(self.excess, self.outcomes.market[:, :1], 120, least=10)

    @cached_property
    def close_in_range(self) -> np.ndarray:
        """How far above the middle of the day's range the close was, as a return."""
        panel = self.panel
        return np.log(panel.close**2 / (panel.high * panel.low)) / 2

    def across_stocks(self, values: np.ndarray) -> np.ndarray:
        """The mean over the day's members, as a column."""
        return bn.nanmean(np.where(self.panel.member, values, np.nan), axis=1)[:, None]

    def market_part(self, values: np.ndarray) -> np.ndarray:
        """`across_stocks`, shrunk to zero on days with too few stocks to make a market."""
        stocks = (self.panel.member & np.isfinite(values)).sum(axis=1, keepdims=True)
        return np.nan_to_num(self.across_stocks(values)) * (stocks - 1) / (stocks + 4)


def slope(moves: np.ndarray, driver: np.ndarray, days: int, least: int) -> np.ndarray:
    """The regression of `moves` on `driver` through the origin, over the last `days`."""
    paired = np.where(np.isnan(moves), np.nan, driver)
    return rolling_mean(moves * paired, days, least) / (rolling_mean(paired**2, days, least) + 1e-8)
