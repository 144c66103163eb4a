"""Settings under `intraday`."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from stock_news.parameters.core import Section


class IntradayParameters(Section):
    horizon_minutes: PositiveInt
    after_open_minutes: NonNegativeInt
    min_count: PositiveInt
    folds: Annotated[int, Field(ge=2)]
    threshold: NonNegativeFloat
    stake: PositiveFloat
    cost_bps: NonNegativeFloat
