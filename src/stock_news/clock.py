"""What was known when. Every other module asks here.

A *day* is a trading day, as a zone-free midnight. A *time* is an instant in UTC.
A day's *cutoff* is the time before which news must be out for that day's forecast to use it.
"""

import datetime as dt
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from stock_news.errors import UserError

PRE_OPEN = pd.Timedelta(minutes=30)
# Further than any exchange has stayed shut, so that a span's neighbouring days are in reach.
_MARGIN = pd.Timedelta(days=60)


@dataclass(frozen=True)
class Clock:
    """An exchange's calendar with a rule for the cutoff.

    `cutoff` is `pre_open`, `midnight`, `previous_close`, or a time of day at the exchange.
    """

    exchange: str = "XNYS"
    cutoff: str = "pre_open"

    @property
    def zone(self) -> str:
        """The exchange's time zone."""
        return str(_calendar_type(self.exchange).tz)

    def sessions(self, first: pd.Timestamp, last: pd.Timestamp) -> pd.DataFrame:
        """The `open`, `close` and `cutoff` times of the trading days from `first` to `last`."""
        return self._table(first, last).loc[first:last]

    def days(self, first: pd.Timestamp, last: pd.Timestamp) -> pd.DatetimeIndex:
        """The trading days from `first` to `last`, both included."""
        return self.sessions(first, last).index

    def next_day(self, day: pd.Timestamp) -> pd.Timestamp:
        """The first trading day after `day`."""
        later = self.days(day + pd.Timedelta(days=1), day + _MARGIN)
        if later.empty:
            raise UserError(
                f"The {self.exchange} calendar has no trading day after {day:%Y-%m-%d}. "
                "Check the dates, or upgrade exchange-calendars."
            )
        return later[0]

    def first_usable_day(self, times: pd.Series) -> pd.Series:
        """The first day whose cutoff is strictly after each time."""
        return self._first_day(times, "cutoff", strictly=True)

    def reaction_day(self, times: pd.Series) -> pd.Series:
        """The first day whose close is at or after each time: the day the market answered."""
        return self._first_day(times, "close", strictly=False)

    def last_closed_day(self, time: pd.Timestamp) -> pd.Timestamp:
        """The last day whose close is at or before `time`."""
        day = time.tz_localize(None)
        sessions = self.sessions(day - _MARGIN, day + _MARGIN)
        return sessions.index[sessions["close"] <= time][-1]

    def end_of_date(self, dates: pd.Series, zone: str | None = None) -> pd.Series:
        """When news with only a date counts as known.

        That is the last instant of the date, in `zone` or at the exchange, whichever is later.
        """
        following = pd.DatetimeIndex(dates).normalize() + pd.Timedelta(days=1)
        ends = local_to_utc(following, self.zone, late=True)
        if zone is not None:
            there = local_to_utc(following, zone, late=True)
            ends = ends.where(ends >= there, there)
        return pd.Series(ends - pd.Timedelta(microseconds=1), index=dates.index)

    def _first_day(self, times: pd.Series, event: str, *, strictly: bool) -> pd.Series:
        days = np.full(len(times), "NaT", "datetime64[us]")
        if times.notna().any():
            table = self._table(times.min(), times.max())
            at = pd.DatetimeIndex(table[event]).searchsorted(
                pd.DatetimeIndex(times).as_unit("us"), side="right" if strictly else "left"
            )
            known = (at < len(table)) & times.notna().to_numpy()
            days[known] = table.index.to_numpy()[at[known]]
        return pd.Series(days, index=times.index)

    def _table(self, first: pd.Timestamp, last: pd.Timestamp) -> pd.DataFrame:
        # Building a calendar is slow, so nearly every request shares one wide span.
        return _sessions(self, min(first.year - 1, 2000), max(last.year + 1, 2032))


@cache
def _calendar_type(exchange: str) -> Any:
    import exchange_calendars as calendars
    from exchange_calendars.calendar_utils import _default_calendar_factories

    try:
        return _default_calendar_factories[calendars.resolve_alias(exchange)]
    except calendars.errors.InvalidCalendarName:
        raise UserError(
            f"clock.exchange is {exchange!r}, which is not a known exchange. "
            "Give its ISO 10383 code, such as XNYS, XLON or XTKS."
        ) from None


@cache
def _schedule(exchange: str, first_year: int, last_year: int) -> pd.DataFrame:
    kind = _calendar_type(exchange)
    start, end = pd.Timestamp(first_year, 1, 1), pd.Timestamp(last_year, 12, 31)
    schedule = kind(
        start=max(start, kind.bound_min() or start), end=min(end, kind.bound_max() or end)
    ).schedule
    table = schedule[["open", "close"]].astype("datetime64[us, UTC]")
    return table.set_axis(pd.DatetimeIndex(schedule.index, freq=None, name="date").as_unit("us"))


@cache
def _sessions(clock: Clock, first_year: int, last_year: int) -> pd.DataFrame:
    table = _schedule(clock.exchange, first_year, last_year)
    previous_close = table["close"].shift().fillna(table["open"] - pd.Timedelta(days=1))
    if clock.cutoff == "pre_open":
        cutoff = table["open"] - PRE_OPEN
    elif clock.cutoff == "previous_close":
        cutoff = previous_close
    else:
        time = dt.time() if clock.cutoff == "midnight" else dt.time.fromisoformat(clock.cutoff)
        local = table.index + pd.Timedelta(time.isoformat())
        cutoff = pd.Series(local_to_utc(local, clock.zone, late=False), index=table.index)
        if clock.cutoff != "midnight" and (cutoff > table["open"]).tail(250).mean() > 0.5:
            usual = table["open"].iloc[-1].tz_convert(clock.zone)
            raise UserError(
                f"clock.cutoff is {clock.cutoff}, after {clock.exchange} opens at {usual:%H:%M}. "
                "A forecast is made before the open: choose an earlier time."
            )
    # Some days open early, and round-the-clock markets open as the previous day closes.
    return table.assign(cutoff=cutoff.clip(upper=table["open"]).clip(lower=previous_close))


def local_to_utc(local: pd.DatetimeIndex, zone: str, *, late: bool) -> pd.DatetimeIndex:
    """Wall-clock times as UTC; `late` picks the second pass of an hour that occurs twice."""
    summer_time = np.full(len(local), not late)
    placed = local.tz_localize(zone, ambiguous=summer_time, nonexistent="shift_forward")
    return placed.tz_convert("UTC").as_unit("us")
