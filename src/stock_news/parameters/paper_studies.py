"""Settings of the studies of Peng and Tipirisetty."""

from pydantic import PositiveInt

from stock_news.parameters.core import Section
from stock_news.parameters.papers import TrainingParameters


class PengParameters(Section):
    train_rows: PositiveInt
    validation_rows: PositiveInt
    test_rows: PositiveInt
    sweeps: bool


class TipirisettyParameters(Section):
    stocks: PositiveInt
    market_headlines: PositiveInt
    stock_headlines: PositiveInt
    cnn_lstm: TrainingParameters
