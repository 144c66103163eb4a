"""The stored tables. The catalog validates each against its model."""

from typing import Annotated

import pandas as pd
import pandera.pandas as pa

MARKET = "^MARKET"
"""The ticker of news about the whole market."""

RETURN_TARGETS = ("close_to_close", "excess_return", "excess_gap", "excess_open_to_close")
SIZE_TARGETS = ("move_size", "abnormal_volume")
TARGETS = RETURN_TARGETS + SIZE_TARGETS

Time = Annotated[pd.DatetimeTZDtype, "us", "UTC"]


class Mentions(pa.DataFrameModel):
    published_at: Time
    ticker: str
    sentence: str
