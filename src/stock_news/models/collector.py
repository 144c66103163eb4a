"""Gathers every model's predictions into one table, beside what happened."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stock_news.names import PREDICTED, TARGETS
from stock_news.prices.panel import Panel
from stock_news.split import Split


def collect(panel: Panel, split: Split, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One block of rows for each model and target, each sorted by date and ticker.

    `actual` is NaN where the stock did not trade; the prediction stays.
    """
    outcomes = split.outcomes(panel)
    in_test = split.contains("test", panel.days)
    size = sum(map(len, tables.values()))
    # Filled in place: at thousands of stocks, concatenating would double the peak memory.
    codes = {name: np.empty(size, "int8") for name in ("model", "target", "split")}
    numbers = {name: np.full(size, np.nan, "float32") for name in PREDICTED}
    dates, stocks, actual = np.empty(size, "M8[us]"), np.empty(size, "int32"), np.empty(size)
    filled = 0
    for number, table in enumerate(tables.values()):
        all_days, all_stocks = panel.locate(table)
        for target, rows in table.groupby("target", observed=True).indices.items():
            cells = all_days[rows] * len(panel.tickers) + all_stocks[rows]
            rows = rows[np.argsort(cells, kind="stable")]
            day, stock = all_days[rows], all_stocks[rows]
            block = slice(filled, filled + len(rows))
            filled = block.stop
            dates[block], stocks[block] = panel.days.to_numpy()[day], stock
            codes["model"][block], codes["target"][block] = number, TARGETS.index(target)
            codes["split"][block], actual[block] = in_test[day], outcomes[target][day, stock]
            for name in table.columns.intersection(PREDICTED):
                numbers[name][block] = table[name].to_numpy()[rows]
    columns = {
        "date": dates,
        "ticker": pd.Categorical.from_codes(stocks, panel.tickers),
        "model": pd.Categorical.from_codes(codes["model"], pd.Index(tables, dtype="str")),
        "target": pd.Categorical.from_codes(codes["target"], TARGETS),
        "split": pd.Categorical.from_codes(codes["split"], ["validation", "test"]),
        "forecast": numbers["forecast"],
        "prob_up": numbers["prob_up"],
        "actual": actual,
        "low": numbers["low"],
        "high": numbers["high"],
    }
    return pd.DataFrame(columns, copy=False)
