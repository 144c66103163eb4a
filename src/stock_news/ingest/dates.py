"""A file's column of dates or times, with the order of day and month settled for each file."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.clock import Clock
from stock_news.errors import UserError
from stock_news.ingest.columns import fold
from stock_news.ingest.reader import Batch, matches
from stock_news.ingest.stamps import NAT, Stamps, midnight, parse_stamps, plausible, to_wall

_PLACEHOLDER = "^9999|[-/.]9999$|^1970-01-01|^0001"


def read_stamps(
    batch: Batch,
    column: str,
    order: str | None,
    clock: Clock | None = None,
    *,
    strict: bool = False,
) -> Stamps:
    """Read a column of dates or times. With `clock`, the dates are known to be trading days."""
    if column not in batch:
        return Stamps(
            np.full(len(batch), NAT), np.full(len(batch), NAT), np.zeros(len(batch), bool)
        )
    cells = batch.cells[column]
    split = "time" in batch and column != "available_at"
    if pa.types.is_temporal(cells.type) and not split:
        zone = getattr(cells.type, "tz", None)
        held = plausible(cells.cast(pa.timestamp("us", zone), safe=False).to_numpy())
        wall = to_wall(held, zone) if zone not in (None, "UTC") else held
        has_time = np.full(len(batch), pa.types.is_timestamp(cells.type))
        stamps = Stamps(wall, held if zone else np.full(len(batch), NAT), has_time)
    else:
        text = _with_time_of_day(batch, column) if split else batch.text(column)
        encoded = text.combine_chunks().dictionary_encode(null_encoding="encode")
        rows = encoded.indices.to_numpy()
        day_first, month_first = parse_stamps(encoded.dictionary.fill_null(""))
        stamps = _settle(batch, column, day_first[rows], month_first[rows], order, clock)
        # A placeholder such as 0 or 9999-12-31, or a word such as "Total", is simply no date.
        dated = matches(encoded.dictionary, "[1-9]") & ~matches(encoded.dictionary, _PLACEHOLDER)
        bad = np.isnat(stamps.wall) & dated[rows]
        given = bad if strict else text.is_valid().to_numpy()
        batch.tolerate(column, bad, given, "a date with its year, such as 2020-04-03")
    if fold(batch.headers[column]).endswith(("utc", "gmt")):
        return Stamps(
            stamps.wall, np.where(np.isnat(stamps.utc), stamps.wall, stamps.utc), stamps.has_time
        )
    return stamps


def read_dates(batch: Batch, column: str, order: str | None, clock: Clock) -> np.ndarray:
    """A column of plain dates. None may be unreadable, since a blank one means "no limit"."""
    return dates_of(read_stamps(batch, column, order, strict=True), clock)


def dates_of(stamps: Stamps, clock: Clock) -> np.ndarray:
    """The date as written; for a time with a zone, other than midnight, the exchange's date."""
    dates = midnight(stamps.wall)
    timed = (dates != stamps.wall) & ~np.isnat(stamps.utc)
    dates[timed] = midnight(to_wall(stamps.utc[timed], clock.zone))
    return dates


def _with_time_of_day(batch: Batch, column: str) -> pa.ChunkedArray:
    """Join dates with a separate column of times, such as `15:30`, `153000` or `930`."""
    dates, times = (
        batch.text(column),
        pc.replace_substring_regex(batch.text("time").fill_null(""), r"^(\d+)\.0$", r"\1"),
    )
    digits = pc.match_substring_regex(times, r"^\d{1,6}$")
    width = 4 if (pc.max(pc.binary_length(times.filter(digits))).as_py() or 0) <= 4 else 6
    padded = pc.utf8_rpad(pc.utf8_lpad(times, width, "0"), 6, "0")
    times = pc.if_else(
        digits, pc.replace_substring_regex(padded, "(..)(..)(..)", r"\1:\2:\3"), times
    )
    bare_dates = pc.replace_substring_regex(dates, r"[T ]00:00:00(\.0+)?$", "")
    joined = pc.binary_join_element_wise(bare_dates, times, pa.scalar(" ", times.type))
    joined = pc.if_else(pc.match_substring_regex(times, r"^\d\d?:\d\d"), joined, dates)
    joined = pc.if_else(pc.match_substring_regex(times, r"^\d{9}|\d[T ]\d+:\d"), times, joined)
    return pc.if_else(pc.match_substring(bare_dates, ":").fill_null(False), dates, joined)


def _settle(
    batch: Batch,
    column: str,
    day_first: Stamps,
    month_first: Stamps,
    order: str | None,
    clock: Clock | None,
) -> Stamps:
    """Choose each file's order by its own dates, the setting, the calendar or its sibling files."""
    not_day, not_month = np.isnat(day_first.wall), np.isnat(month_first.wall)
    only_day, only_month = not_month & ~not_day, not_day & ~not_month
    by_day, by_month = batch.per_file(only_day) > 0, batch.per_file(only_month) > 0
    if (mixed := (by_day & by_month)[batch.origin]).any():
        raise UserError(
            f"{batch.cite(column, mixed & only_day)}, but other dates in it put the month first. "
            "Write them all one way, best as 2020-04-03."
        )
    differs = ~not_day & ~not_month & (day_first.wall != month_first.wall)
    shown = set(by_day[by_day | by_month])
    for file in np.flatnonzero((batch.per_file(differs) > 0) & ~by_day & ~by_month):
        rows = batch.origin == file
        fits = (
            _calendar_order(day_first.wall[rows], month_first.wall[rows], clock) if clock else set()
        )
        choice = {order == "day_first"} if order else fits or shown
        if len(choice) != 1:
            raise UserError(
                f"{batch.cite(column, rows & differs)}, and no date in it shows whether the day or "
                "the month comes first. Set input.date_order to day_first or month_first."
            )
        by_day[file] = next(iter(choice))
    use = by_day[batch.origin]
    wall, utc = (
        np.where(use, a, b)
        for a, b in [(day_first.wall, month_first.wall), (day_first.utc, month_first.utc)]
    )
    return Stamps(wall, utc, day_first.has_time)


def _calendar_order(day_first: np.ndarray, month_first: np.ndarray, clock: Clock) -> set[bool]:
    """`{True}` if only the day-first dates fit the calendar, `{False}` if only the others do."""
    runs, open_days = set(), set()
    for is_day_first, times in ((True, day_first), (False, month_first)):
        dates = pd.DatetimeIndex(midnight(times)).dropna().unique()
        days = clock.days(dates.min(), dates.max())
        if dates.isin(days).all():
            open_days.add(is_day_first)
        if len(dates) > 1 and days.isin(dates).all() and len(days) > 1:
            runs.add(is_day_first)
    return next((fits for fits in (runs, open_days) if len(fits) == 1), set())
