"""Times to UTC: by the zone that they state, or the one that `input.timezone` gives."""

import numpy as np
import pandas as pd

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest.reader import Batch
from stock_news.ingest.stamps import NAT, Stamps, midnight, to_utc


def place(batch: Batch, column: str, stamps: Stamps, zones: pd.Categorical) -> np.ndarray:
    """Each time in UTC, by its stated zone or else its row's in `zones`.

    A date needs no zone, and is NaT if it has none.
    """
    utc = stamps.utc.copy()
    for code, zone in enumerate(zones.categories):
        rows = np.isnat(utc) & (zones.codes == code)
        utc[rows] = to_utc(stamps.wall[rows], zone)
    if (adrift := np.isnat(utc) & (stamps.wall > midnight(stamps.wall))).any():
        raise UserError(
            f"{batch.cite(column, adrift)}, and its times state no time zone. Say which it is, "
            "such as input.timezone=America/New_York or input.timezone=UTC."
        )
    return utc


def end_of_dates(
    wall: np.ndarray, utc: np.ndarray, zones: pd.Categorical, clock: Clock
) -> np.ndarray:
    """The last instant of each date as written, in its own zone or the exchange's if later."""
    dates = pd.Series(midnight(wall))
    ends = as_naive(clock.end_of_date(dates))
    for code, zone in enumerate(zones.categories):
        rows = zones.codes == code
        ends[rows] = as_naive(clock.end_of_date(dates[rows], zone))
    by_offset = midnight(wall) + (utc - wall) + np.timedelta64(86_400_000_000 - 1, "us")
    return np.where(zones.codes < 0, np.fmax(ends, by_offset), ends)


def known_from(
    batch: Batch, column: str, stamps: Stamps, zones: pd.Categorical, clock: Clock
) -> np.ndarray:
    """When each row became known: its time, or the end of its date if it says midnight."""
    utc = place(batch, column, stamps, zones)
    dated = stamps.wall == midnight(stamps.wall)
    utc[dated] = end_of_dates(stamps.wall[dated], utc[dated], zones[dated], clock)
    return np.where(np.isnat(stamps.wall), NAT, utc)


def one_zone(zone: str | None, rows: int) -> pd.Categorical:
    """The same zone, or none, for every row."""
    return pd.Categorical([zone]).take(np.zeros(rows, int))


def as_utc(times: np.ndarray) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(times).as_unit("us").tz_localize("UTC")


def as_naive(times: pd.Series) -> np.ndarray:
    return times.dt.tz_convert(None).to_numpy("datetime64[us]", copy=True)
