"""Settings under `download`."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, field_validator

from stock_news.parameters.core import Date, Section, Spaced

Source = Literal["yahoo", "rss", "alpaca_prices", "alpaca_news", "alpaca_bars", "stocknet"]


def _ticker(value: Any) -> str:
    """Check a ticker, and spell a share class one way: BRK.B becomes BRK-B."""
    if not isinstance(value, str):
        raise ValueError("YAML read a ticker as a number or a boolean; quote it, as in '0700'")
    if not re.fullmatch(r"\^?[A-Za-z0-9][A-Za-z0-9.&=-]{0,19}", value):
        raise ValueError("a ticker is up to 20 letters, digits and marks, such as BRK-B or 7203.T")
    return re.sub(r"^([A-Z]+)\.([ABC])$", r"\1-\2", value.upper())


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple | str) else [value]


def _address(value: str) -> str:
    if not re.match(r"https?://[^/\s]", value):
        raise ValueError("an address must start with http:// or https://")
    return value


Ticker = Annotated[str, BeforeValidator(_ticker)]
Address = Annotated[str, AfterValidator(_address)]


class DownloadParameters(Section):
    sources: Annotated[list[Source], Spaced]
    tickers: Annotated[list[Ticker], Spaced, BeforeValidator(_listed)]
    market: Ticker | None
    start: Date
    feeds: Annotated[list[Address], Spaced]
    alpaca_url: Address | None
    stocknet_url: Address

    @field_validator("sources")
    @classmethod
    def _compatible(cls, sources: list[Source]) -> list[Source]:
        if not sources:
            raise ValueError("name at least one source")
        if "stocknet" in sources and len(set(sources)) > 1:
            raise ValueError("stocknet fills a folder by itself; name it alone")
        if {"yahoo", "alpaca_prices"} <= set(sources):
            raise ValueError("take prices from yahoo or from alpaca_prices, not both")
        return sources


@dataclass(frozen=True)
class Order:
    """What to fetch: news up to `now`, prices up to `last_day`, and bars that end by `settled`."""

    settings: DownloadParameters
    now: pd.Timestamp
    last_day: pd.Timestamp
    settled: pd.Timestamp
