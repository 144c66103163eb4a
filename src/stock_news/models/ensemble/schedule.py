"""When the ensemble's parts are refitted, and which fit serves which day."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stock_news.split import Split


def refit_dates(split: Split, months: int | None, last: pd.Timestamp) -> list[pd.Timestamp]:
    """`validation_start`, then every `months` months after it up to `last`."""
    dates = [split.validation_start]
    while months and (date := dates[0] + pd.DateOffset(months=months * len(dates))) <= last:
        dates.append(date)
    return dates


def warm_up_dates(split: Split, months: int, first: pd.Timestamp) -> list[pd.Timestamp]:
    """Every `months` months before `validation_start`, back to `first`, in order.

    A part that feeds the forecaster is also fitted on these dates, so that its output on training
    rows is as out of sample as it will be later.
    """
    dates: list[pd.Timestamp] = []
    start = split.validation_start
    while (date := start - pd.DateOffset(months=months * (len(dates) + 1))) > first:
        dates.append(date)
    return dates[::-1]


def served(
    fits: Sequence[dict[str, Any]], dates: pd.DatetimeIndex | pd.Series
) -> Iterator[tuple[dict[str, Any], slice]]:
    """Each fit, with the stretch of the sorted `dates` from its own `date` to the next fit's."""
    starts = np.asarray(dates.searchsorted(pd.to_datetime([fit["date"] for fit in fits])))
    for fit, start, stop in zip(fits, starts, [*starts[1:], len(dates)], strict=False):
        if stop > start:
            yield fit, slice(start, stop)
