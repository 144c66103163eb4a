"""Settings under `input`: what the user's files cannot say for themselves."""

import codecs
import difflib
from typing import Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import field_validator

from stock_news.ingest.columns import HEADERS, IGNORE
from stock_news.parameters.core import Section

DEFAULT = "default"


def _flatten(value: Any, prefix: str = "") -> dict[str, Any]:
    """One value, or one for each name. `--params` nests a name such as `Barrons.com` at its dot."""
    if not isinstance(value, dict):
        return {} if value is None else {prefix or DEFAULT: value}
    names = {f"{prefix}.{name}" if prefix else str(name): item for name, item in value.items()}
    return {key: leaf for name, item in names.items() for key, leaf in _flatten(item, name).items()}


class InputParameters(Section):
    timezone: dict[str, str]
    columns: dict[str, str]
    news_ticker: dict[str, str]
    date_order: Literal["day_first", "month_first"] | None
    decimal: Literal["point", "comma"] | None
    encoding: str

    @field_validator("timezone", mode="before")
    @classmethod
    def _known_zones(cls, value: Any) -> dict[str, str]:
        zones = _flatten(value)
        for zone in zones.values():
            try:
                ZoneInfo(zone)
            except (KeyError, ValueError, TypeError, OSError):
                names = available_timezones()
                near = [name for name in names if name.lower().endswith(f"/{zone}".lower())]
                near = near or difflib.get_close_matches(str(zone), names) or ["America/New_York"]
                raise ValueError(f"use the name of a time zone, such as {min(near[:1])}") from None
        return zones

    @field_validator("columns", mode="before")
    @classmethod
    def _known_columns(cls, value: Any) -> dict[str, str]:
        if value is not None and not isinstance(value, dict):
            raise ValueError("write input.columns.HEADER=COLUMN, as in input.columns.Kurs=close")
        columns = _flatten(value)
        known = sorted({IGNORE}.union(*HEADERS.values()))
        for header, column in columns.items():
            if column not in known:
                raise ValueError(
                    f"put the file's header first and our column second, as in Kurs: close. "
                    f"{column!r}, given for {header!r}, is not one of {', '.join(known)}"
                )
        return columns

    @field_validator("news_ticker", mode="before")
    @classmethod
    def _text_tickers(cls, value: Any) -> dict[str, str]:
        tickers = _flatten(value)
        if not all(isinstance(ticker, str) for ticker in tickers.values()):
            raise ValueError(
                "YAML reads a ticker such as ON or 0700 as a boolean or a number. "
                "Put it in quotes, as in '0700'"
            )
        return tickers

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, value: str) -> str:
        try:
            b"text".decode(codecs.lookup(value).name, "ignore")
        except LookupError:
            raise ValueError("use an encoding that Python knows, such as cp1252") from None
        return value

    def columns_of(self, table: str) -> dict[str, str]:
        """The headers named for all tables, and then those named as `table.header`."""
        shared = {
            h: c
            for h, c in self.columns.items()
            if h.partition(".")[0] not in HEADERS or "." not in h
        }
        own = {
            h.removeprefix(f"{table}."): c
            for h, c in self.columns.items()
            if h.startswith(f"{table}.")
        }
        return shared | own

    def zone_of(self, table: str) -> str | None:
        """The zone of a table's times that state none."""
        return self.timezone.get(table) or self.timezone.get(DEFAULT)

    @property
    def source_zones(self) -> dict[str, str]:
        """The zones that are given for news sources, and override what those state."""
        return {
            name.removeprefix("news."): zone
            for name, zone in self.timezone.items()
            if name not in (DEFAULT, *HEADERS)
        }
