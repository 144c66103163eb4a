"""The settings that every stage shares."""

import datetime as dt
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, PositiveInt, field_validator

from stock_news.clock import Clock


class Section(BaseModel):
    """A group of parameters. Defaults live in `conf/base`, and nowhere else."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def _words(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


Spaced = BeforeValidator(_words)
"""Lets a list be given as words with spaces between, since `--params` splits at commas."""


def _date(value: Any) -> Any:
    # Pydantic would read 20120101 as seconds since 1970.
    return dt.date.fromisoformat(str(value)) if isinstance(value, int) else value


Date = Annotated[dt.date, BeforeValidator(_date)]


class ClockParameters(Section):
    exchange: str
    cutoff: str

    @field_validator("cutoff", mode="before")
    @classmethod
    def _named_or_time(cls, value: Any) -> str:
        if value in ("pre_open", "midnight", "previous_close"):
            return str(value)
        if isinstance(value, int) and 60 <= value < 24 * 60:  # YAML reads 8:30 as 510
            value = f"{value // 60}:{value % 60:02}"
        try:
            return f"{dt.datetime.strptime(str(value), '%H:%M'):%H:%M}"
        except ValueError:
            raise ValueError(
                "use pre_open, midnight, previous_close, or a time of day such as 08:30"
            ) from None

    def build(self) -> Clock:
        return Clock(self.exchange, self.cutoff)


class SplitParameters(Section):
    train_start: Date | None
    validation_start: Date | None
    test_start: Date | None
    test_end: Date | None


class ComputeParameters(Section):
    workers: PositiveInt | None
    scheduler: str | None


class ForecastParameters(Section):
    as_of: Literal["now"] | dt.datetime | None

    def time(self, zone: str) -> pd.Timestamp:
        """The moment of the forecast, in UTC. A time without a zone is read in `zone`."""
        if self.as_of is None or self.as_of == "now":
            return pd.Timestamp.now("UTC")
        time = pd.Timestamp(self.as_of)
        if time.tz is None:
            time = time.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
        return time.tz_convert("UTC")
