"""Runs the backtest on the stored predictions."""

import pandas as pd

from stock_news.errors import UserError
from stock_news.models.registry import MODELS
from stock_news.parameters.backtest import BacktestParameters
from stock_news.prices.panel import Panel
from stock_news.scoring.grids import ENSEMBLE, Predictions, news_mask
from stock_news.split import Split
from stock_news.trading.backtest import backtest


def trade_forecasts(
    table: pd.DataFrame,
    news_days: pd.DataFrame,
    panel: Panel,
    split: Split,
    settings: BacktestParameters,
) -> tuple[pd.DataFrame, ...]:
    names = sorted({ENSEMBLE, *(model.name for model in MODELS)})
    if settings.model not in names:
        raise UserError(f"backtest.model is {settings.model!r}. Choose from {', '.join(names)}.")
    predictions = Predictions(table, panel, split)
    return backtest(predictions, news_mask(news_days, panel), panel, split, settings)
