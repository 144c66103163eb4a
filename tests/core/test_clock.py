import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stock_news.clock import Clock
from stock_news.errors import UserError


def utc(*times):
    return pd.Series(pd.to_datetime(list(times), utc=True, format="ISO8601"))


def day_of(method, time):
    return f"{method(utc(time)).iloc[0]:%Y-%m-%d}"


@pytest.mark.parametrize(
    ("time", "day"),
    [
        ("2012-03-09 13:59:59.999999", "2012-03-09"),  # winter: 09:00 in New York is 14:00 UTC
        ("2012-03-09 14:00", "2012-03-12"),  # at the cutoff is too late
        ("2012-03-12 12:59", "2012-03-12"),  # the clocks went forward on the 11th
        ("2012-03-12 13:00", "2012-03-13"),
        ("2012-11-02 13:30", "2012-11-05"),
        ("2012-11-05 13:30", "2012-11-05"),  # and back on 4 November
        ("2012-04-05 20:00", "2012-04-09"),  # Good Friday
        ("2012-10-26 15:00", "2012-10-31"),  # shut for two days by a hurricane
        ("2012-11-21 15:00", "2012-11-23"),  # Thanksgiving
        ("1995-07-03 15:00", "1995-07-05"),  # further back than a calendar goes by default
    ],
)
def test_first_usable_day_before_the_open(time, day):
    assert day_of(Clock().first_usable_day, time) == day


@pytest.mark.parametrize(
    ("cutoff", "day", "expected"),
    [
        ("midnight", "2012-03-12", "2012-03-12 04:00"),
        ("midnight", "2012-11-05", "2012-11-05 05:00"),
        ("previous_close", "2012-11-26", "2012-11-23 18:00"),  # a half day
        ("previous_close", "2012-07-05", "2012-07-03 17:00"),
        ("08:15", "2012-07-05", "2012-07-05 12:15"),
        ("09:30", "2012-01-05", "2012-01-05 14:30"),
    ],
)
def test_other_cutoffs(cutoff, day, expected):
    day = pd.Timestamp(day)
    assert Clock(cutoff=cutoff).sessions(day, day)["cutoff"].iloc[0] == utc(expected).iloc[0]


def test_reaction_day_on_a_half_day():
    assert day_of(Clock().reaction_day, "2012-11-23 18:00") == "2012-11-23"
    assert day_of(Clock().reaction_day, "2012-11-23 18:01") == "2012-11-26"


def test_tokyo_opens_on_the_previous_utc_date():
    assert day_of(Clock("XTKS").first_usable_day, "2019-04-25 23:29") == "2019-04-26"
    assert day_of(Clock("XTKS").first_usable_day, "2019-04-25 23:30") == "2019-05-07"


@pytest.mark.parametrize(
    ("zone", "expected"),
    [
        (None, "2012-03-12 03:59:59.999999"),
        ("Asia/Tokyo", "2012-03-12 03:59:59.999999"),
        ("America/Los_Angeles", "2012-03-12 06:59:59.999999"),
    ],
)
def test_a_date_ends_in_the_later_zone(zone, expected):
    dates = pd.Series([pd.Timestamp("2012-03-11")])
    assert Clock().end_of_date(dates, zone).iloc[0] == utc(expected).iloc[0]


def test_a_session_in_progress_has_not_closed():
    closed = Clock().last_closed_day
    assert closed(utc("2012-11-23 17:59").iloc[0]) == pd.Timestamp("2012-11-21")
    assert closed(utc("2012-11-23 18:00").iloc[0]) == pd.Timestamp("2012-11-23")


@pytest.mark.parametrize(
    ("clock", "message"), [(Clock(cutoff="10:00"), "opens at 09:30"), (Clock("XXXX"), "ISO 10383")]
)
def test_impossible_clocks_are_refused(clock, message):
    with pytest.raises(UserError, match=message):
        clock.next_day(pd.Timestamp("2012-01-03"))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.integers(1_050_000_000, 1_750_000_000),
    st.sampled_from(["XNYS", "XLON", "XTKS"]),
    st.sampled_from(["pre_open", "midnight", "previous_close", "07:15"]),
)
def test_news_goes_to_the_first_day_that_could_know_it(seconds, exchange, cutoff):
    clock, time = Clock(exchange, cutoff), pd.Timestamp(seconds, unit="s", tz="UTC")
    day = clock.first_usable_day(pd.Series([time])).iloc[0]
    sessions = clock.sessions(day - pd.Timedelta(days=20), day)
    previous, this = sessions.iloc[-2], sessions.iloc[-1]
    assert previous["cutoff"] <= time < this["cutoff"]
    assert previous["close"] <= this["cutoff"] <= this["open"]
    assert clock.reaction_day(pd.Series([time])).iloc[0] <= day
