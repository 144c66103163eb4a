"""Dates and times as they are written: the clock on the wall, and the offset if one is stated."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser as date_parser

from stock_news.clock import local_to_utc

NAT = np.datetime64("NaT", "us")
SECOND = np.timedelta64(1_000_000, "us")
# Outside these years a date is a placeholder, such as 9999-12-31.
FIRST, LAST = np.datetime64("1900-01-02", "us"), np.datetime64("2200", "us")

_HOURS_EAST = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "HKT": 8, "JST": 9},
    **{"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "PT": "America/Los_Angeles"}
_PARTS = (
    r"^(?P<date>.*?)(?:(?:T|[\s,_]+(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:[.,]\d+)?))?\s*(?P<half>[aApP]\.?[mM]\.?)?"
    r"\s*(?P<zone>.*?)(?P<year> \d{4})?)?$"
)
_ISO = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d($|[Z+ -])"
_TIME_FIRST = r"^(\d\d?:[\d:]+(?: ?[aApP]\.?[mM]\.?)?(?: [A-Z]{1,3}T| UTC)?),? (.+)$"
_COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[T ]?([0-2]\d)([0-5]\d)([0-5]\d)?($|[Z+-].*)"


@dataclass(frozen=True)
class Stamps:
    """For each row: the date and time as written, and the same in UTC where a zone is stated."""

    wall: np.ndarray
    utc: np.ndarray
    has_time: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Stamps":
        return Stamps(self.wall[rows], self.utc[rows], self.has_time[rows])


def midnight(times: np.ndarray) -> np.ndarray:
    """The start of each time's date."""
    return times.astype("datetime64[D]").astype("datetime64[us]")


def to_utc(wall: np.ndarray, zone: str) -> np.ndarray:
    """Wall-clock times in `zone` as UTC. In the hour that occurs twice, the later one is safe."""
    return local_to_utc(pd.DatetimeIndex(wall), zone, late=True).tz_localize(None).to_numpy()


def to_wall(utc: np.ndarray, zone: str | dt.tzinfo) -> np.ndarray:
    """UTC times as a clock in `zone` shows them."""
    return pd.DatetimeIndex(utc).tz_localize("UTC").tz_convert(zone).tz_localize(None).to_numpy()


def parse_stamps(text: pa.Array) -> tuple[Stamps, Stamps]:
    """Read distinct texts twice: with the day before the month, and after it."""
    text = text.cast(pa.large_string())
    with suppress(pa.ArrowInvalid):
        if pc.all(pc.match_substring_regex(text, f"{_ISO}|^$")).as_py():
            start = pc.if_else(pc.equal(text, ""), None, pc.utf8_slice_codeunits(text, 0, 19))
            wall = plausible(start.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
            stamps = Stamps(
                wall, _apply_zones(wall, pc.utf8_slice_codeunits(text, 19)), ~np.isnat(wall)
            )
            return stamps, stamps
    text = pc.replace_substring_regex(text, r"\s{2,}|[\n\t\x{a0}\x{202f}]", " ")
    text = pc.replace_substring_regex(text, _TIME_FIRST, r"\2 \1")
    text = pc.replace_substring_regex(text, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    text = pc.replace_substring_regex(text, r"(:\d\d):($|\D)", r"\1\2")
    counted = pc.match_substring_regex(text, r"^(\d{5}|\d{9,19})(\.\d+)?$|^\d(\.\d+)?e\+\d+$")
    count = _floats(pc.if_else(counted, text, ""), np.nan)
    parts = pc.extract_regex(pc.if_else(counted, "", text), _PARTS).flatten()
    date, hour, minute, second, half, zone, year = (part.fill_null("") for part in parts)
    hours, minutes = _floats(hour, 0), _floats(minute, 0)
    seconds = _floats(pc.replace_substring(second, ",", "."), 0)
    afternoon = np.asarray(pc.starts_with(half, "p", ignore_case=True))
    hours = np.where(np.asarray(pc.not_equal(half, "")), hours % 12 + 12 * afternoon, hours)
    valid = (hours <= 24) & (minutes < 60) & (seconds <= 60)
    time = np.where(valid, ((hours * 3600 + minutes * 60 + seconds) * 1e6).round(), np.nan).astype(
        "timedelta64[us]"
    )
    has_time = np.asarray(pc.not_equal(hour, "")) | (count > 1e6) | (count % 1 > 0)
    dates = pc.binary_join_element_wise(date, year, pa.scalar("", date.type)).dictionary_encode()
    readings = np.array(
        [_read_date(name) for name in dates.dictionary.to_pylist()], "datetime64[us]"
    )
    epoch, serial = _count_to_times(count)
    results = []
    for days in readings.reshape(-1, 2)[dates.indices.to_numpy()].T:
        wall = plausible(np.where(count > 1e6, epoch, np.where(count > 0, serial, days + time)))
        results.append(
            Stamps(wall, np.where(count > 1e6, wall, _apply_zones(wall, zone)), has_time)
        )
    return results[0], results[1]


def _floats(text: pa.Array, blank: float) -> np.ndarray:
    return pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64()).fill_null(blank).to_numpy()


def plausible(times: np.ndarray) -> np.ndarray:
    return np.where(
        (times >= FIRST) & (times < LAST) & (times != np.datetime64(0, "us")), times, NAT
    )


def _count_to_times(count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Numbers as time since 1970 in whichever unit fits, and as a spreadsheet's serial days."""
    micros = count * np.select([count < 1e11, count < 1e14, count < 1e17], [1e6, 1e3, 1], 1e-3)
    serial = (np.where(count < 1e6, count - 25569, np.nan) * 86400).round() * 1e6
    epoch = np.where(micros < 1e17, micros.round(), np.nan)
    return epoch.astype("datetime64[us]"), serial.astype("datetime64[us]")


def _read_date(text: str) -> tuple[dt.date | None, dt.date | None]:
    """One date, read day first and month first. Most spellings allow just one reading."""
    text = unicodedata.normalize("NFKC", text)
    if match := re.fullmatch(r"(\d{4})(?:(\d\d)(\d\d)(?:\.0)?|\W(\d\d?)\W(\d\d?))", text):
        return (_date(*map(int, filter(None, match.groups()))),) * 2
    if match := re.fullmatch(r"(?:[A-Za-z]+,? )?(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})", text):
        first, second, year = map(int, match.group(1, 3, 4))
        year += 0 if year > 99 else 1900 if year >= 69 else 2000
        day_first, month_first = _date(year, second, first), _date(year, first, second)
        # With points between, the day comes first wherever it can.
        return (day_first, day_first) if match[2] == "." and day_first else (day_first, month_first)
    if len(text) < 60 and re.search(r"[A-Za-z]{3}|年", text):
        with suppress(ValueError, OverflowError):
            # What the text leaves out comes from the default, so two defaults expose it.
            text = re.sub("[年月]", "-", re.sub(r"\b(Tues|Thurs?)\b|日$", "", text))
            defaults = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 3))
            one, other = (
                date_parser.parse(text, default=default, ignoretz=True) for default in defaults
            )
            if one == other:
                return one.date(), one.date()
    return None, None


def _date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day)
    except ValueError:
        return None


def _apply_zones(wall: np.ndarray, zones: pa.Array) -> np.ndarray:
    """UTC for the times whose zone is known. An unknown one, such as IST, counts as none."""
    encoded = zones.dictionary_encode()
    codes, utc = encoded.indices.to_numpy(), np.full(len(wall), NAT)
    for code, rows in pd.Series(codes).groupby(codes).indices.items():
        zone = encoded.dictionary[code].as_py().strip()
        if match := re.match(r"(?:UTC|GMT)? ?([-+])(\d\d?):?(\d\d)?(?!\d)", zone):
            seconds = int(match[2]) * 3600 + int(match[3] or 0) * 60
            utc[rows] = wall[rows] - int(f"{match[1]}{seconds}") * SECOND
        elif (name := zone.strip("()").upper()) in _HOURS_EAST:
            utc[rows] = wall[rows] - _HOURS_EAST[name] * 3600 * SECOND
        elif name in _REGIONS or ("/" in zone and zone in available_timezones()):
            utc[rows] = to_utc(wall[rows], _REGIONS.get(name, zone))
    return utc
