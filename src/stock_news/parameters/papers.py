"""Settings of the papers' core: features, networks, SVR and the graph."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, StringConstraints

from stock_news.parameters.core import Section, Spaced

Word = Annotated[str, StringConstraints(to_lower=True, pattern=r"^\p{L}{2,}$")]
Words = Annotated[list[Word], Spaced, Field(min_length=1)]
Layers = Annotated[list[PositiveInt], Spaced, Field(min_length=1)]
FeatureGroup = Literal["price", "keywords", "polarity", "categories", "tone"]
AtLeastTwo = Annotated[int, Field(ge=2)]


class PriceFeaturesParameters(Section):
    ema_span: AtLeastTwo
    rsi_span: AtLeastTwo
    volatility_span: AtLeastTwo


class NewsNlpParameters(Section):
    word2vec_sentences: PositiveInt
    word2vec_epochs: PositiveInt
    keywords: PositiveInt
    seed_words: Words
    category_words: PositiveInt
    categories: Annotated[dict[str, Words], Field(min_length=1)]
    parsed_per_row: PositiveInt


class TrainingParameters(Section):
    epochs: PositiveInt
    patience: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    max_rows: Annotated[int, Field(ge=100)]


class DnnParameters(TrainingParameters):
    features: Annotated[list[FeatureGroup], Spaced, Field(min_length=1)]
    window: AtLeastTwo
    layers: Layers


class LstmParameters(TrainingParameters):
    size: PositiveInt
    input_size: PositiveInt
    steps: PositiveInt


class SvrParameters(Section):
    window: PositiveInt
    penalty: PositiveFloat
    epsilon: NonNegativeFloat
    max_rows: Annotated[int, Field(ge=100)]


class GraphParameters(Section):
    basis: Literal["returns", "levels"]
    neighbours: PositiveInt | None
    min_correlation: Annotated[float, Field(ge=0, lt=1)]
    min_overlap: AtLeastTwo
    steps: PositiveInt
