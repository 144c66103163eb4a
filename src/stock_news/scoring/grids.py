"""The predictions table as day-by-stock arrays, one model, target and period at a time."""

from dataclasses import dataclass, fields

import bottleneck as bn
import numpy as np
import pandas as pd

from stock_news.prices.panel import Panel
from stock_news.split import Period, Split

ENSEMBLE, TWIN = "ensemble", "ensemble_price_only"


@dataclass(frozen=True)
class Grid:
    """One model's rows for a target, over the days of a period. NaN where there is no row."""

    forecast: np.ndarray
    prob_up: np.ndarray
    actual: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @property
    def scored(self) -> np.ndarray:
        """The rows with an outcome; none if it is constant, like a lone stock's excess return."""
        known = np.isfinite(self.forecast) & np.isfinite(self.actual)
        return known & bool(known.any() and bn.nanmax(self.actual) > bn.nanmin(self.actual))

    @property
    def right(self) -> np.ndarray:
        """Whether the direction was right. No change counts as down."""
        return (self.forecast > 0) == (self.actual > 0)


class Predictions:
    """The table that `collect` makes, which has one sorted block for each model and target."""

    def __init__(self, table: pd.DataFrame, panel: Panel, split: Split) -> None:
        self._panel, self._split = panel, split
        self._dates, self._tickers = table["date"].to_numpy(), table["ticker"].array
        self._columns = panel.tickers.get_indexer(self._tickers.categories)
        self._numbers = [table[field.name].to_numpy() for field in fields(Grid)]
        model, target = (table[name].array for name in ("model", "target"))
        changes = np.diff(model.codes, prepend=np.int8(-1)) | np.diff(
            target.codes, prepend=np.int8(-1)
        )
        edges = [*np.flatnonzero(changes), len(table)]
        self._blocks = {
            (model[start], target[start]): (start, edges[number + 1])
            for number, start in enumerate(edges[:-1])
        }

    def models(self, target: str) -> list[str]:
        """The models that forecast `target`, the ensemble and its twin first."""
        models = [model for model, forecasts in self._blocks if forecasts == target]
        return sorted(models, key=lambda model: (model != ENSEMBLE, model != TWIN))

    def span(self, period: Period) -> slice:
        """The rows of the panel that the grids of `period` cover."""
        inside = np.flatnonzero(self._split.contains(period, self._panel.days[:-1]))
        return slice(inside[0], inside[-1] + 1) if len(inside) else slice(0, 0)

    def grid(self, model: str, target: str, period: Period = "test") -> Grid:
        span = self.span(period)
        start, stop = self._blocks[model, target]
        days = self._panel.days.to_numpy()[span.start : span.stop + 1]
        edges = start + self._dates[start:stop].searchsorted(days)
        rows = slice(edges[0], edges[-1])
        shape = len(days) - 1, len(self._panel.tickers)
        cells = np.arange(shape[0]).repeat(np.diff(edges)) * shape[1]
        cells += self._columns[self._tickers.codes[rows]]

        def spread(column: np.ndarray) -> np.ndarray:
            values = np.full(shape[0] * shape[1], np.nan, column.dtype)
            values[cells] = column[rows]
            return values.reshape(shape)

        return Grid(*map(spread, self._numbers))


def count_mentions(mentions: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """The news days: each `date` and `ticker` with its number of `mentions`."""
    day, stock = panel.locate(mentions)
    known = (day >= 0) & (stock >= 0)
    cells = day[known] * len(panel.tickers) + stock[known]
    counts = np.bincount(cells, minlength=panel.rows.size).reshape(panel.rows.shape)
    return panel.table(counts > 0, mentions=counts)


def news_mask(news_days: pd.DataFrame, panel: Panel) -> np.ndarray:
    """The result of `count_mentions` as a day-by-stock array of booleans."""
    mask = np.zeros(panel.rows.shape, bool)
    mask[panel.locate(news_days)] = True
    return mask
