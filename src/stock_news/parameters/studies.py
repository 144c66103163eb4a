"""Settings under `studies`."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from stock_news.parameters.core import Section, Spaced
from stock_news.parameters.paper_studies import PengParameters, TipirisettyParameters

Ticker = Annotated[str, Field(coerce_numbers_to_str=True)]


class MaParameters(Section):
    stocks: PositiveInt
    neutral_band: NonNegativeFloat
    min_count: PositiveInt
    bigrams: bool
    sigma: PositiveFloat
    months: Annotated[int, Field(ge=2)]
    top_features: NonNegativeInt


class LiParameters(Section):
    stocks: PositiveInt
    blackout_days: NonNegativeInt
    history_days: Annotated[int, Field(ge=3)]
    hidden_units: PositiveInt
    batch_size: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    l2: NonNegativeFloat


class StudiesParameters(Section):
    tickers: Annotated[list[Ticker], Spaced]
    ma: MaParameters
    li: LiParameters
    peng: PengParameters
    tipirisetty: TipirisettyParameters
