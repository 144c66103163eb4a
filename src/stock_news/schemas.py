"""The stored tables. The catalog validates each against its model."""

from typing import Annotated, Any, TypeAlias

import pandas as pd
import pandera.pandas as pa

Time = Annotated[pd.DatetimeTZDtype, "us", "UTC"]
Day: TypeAlias = pd.Timestamp
"""A zone-free midnight."""


def empty(model: type[pa.DataFrameModel]) -> pd.DataFrame:
    """A table with the model's columns and no rows."""
    # Not through `to_schema`, which takes over a second to import Dask where that is installed.
    kinds: dict[Any, str] = {Time: "datetime64[us, UTC]", Day: "datetime64[us]"}
    columns = model.__annotations__.items()
    return pd.DataFrame({name: pd.Series(dtype=kinds.get(kind, kind)) for name, kind in columns})


class Prices(pa.DataFrameModel):
    """`prices` and `market`. Open, high, low and close are as given, and NaN where absent."""

    date: Day
    ticker: str
    open: float = pa.Field(nullable=True, gt=0)
    high: float = pa.Field(nullable=True, gt=0)
    low: float = pa.Field(nullable=True, gt=0)
    close: float = pa.Field(gt=0)
    adj_close: float = pa.Field(gt=0)
    volume: float = pa.Field(nullable=True, ge=0)
    suspect: bool
    copied_open: bool


class Bars(pa.DataFrameModel):
    timestamp: Time
    ticker: str
    open: float = pa.Field(nullable=True, gt=0)
    high: float = pa.Field(nullable=True, gt=0)
    low: float = pa.Field(nullable=True, gt=0)
    close: float = pa.Field(gt=0)
    volume: float = pa.Field(nullable=True, ge=0)


class News(pa.DataFrameModel):
    """A row for each story and tag. `published_at` is the instant from which the story counts."""

    published_at: Time
    title: str
    body: str = pa.Field(nullable=True)
    ticker: str = pa.Field(nullable=True)
    source: str = pa.Field(nullable=True)


class Companies(pa.DataFrameModel):
    """`aliases` are separated by "|"."""

    ticker: str
    name: str = pa.Field(nullable=True)
    sector: str = pa.Field(nullable=True)
    aliases: str = pa.Field(nullable=True)
    valid_from: Day = pa.Field(nullable=True)
    valid_to: Day = pa.Field(nullable=True)


class Earnings(pa.DataFrameModel):
    ticker: str
    date: Day


class Universe(pa.DataFrameModel):
    ticker: str
    start: Day = pa.Field(nullable=True)
    end: Day = pa.Field(nullable=True)


class Signals(pa.DataFrameModel):
    """Any further columns are the user's factors, as floats."""

    available_at: Time
    ticker: str
