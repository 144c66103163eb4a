"""Scores the predictions. One node does it all, as each node would load them again."""

import pandas as pd

from stock_news.parameters.evaluation import EvaluationParameters
from stock_news.prices.panel import Panel
from stock_news.scoring.curves import confidence_curves, ic_by_day
from stock_news.scoring.grids import Predictions, news_mask
from stock_news.scoring.metrics import compare_models, score_models
from stock_news.scoring.verdict import judge_news
from stock_news.split import Split


def score_predictions(
    table: pd.DataFrame,
    news_days: pd.DataFrame,
    feed: pd.DataFrame,
    panel: Panel,
    split: Split,
    settings: EvaluationParameters,
) -> tuple[pd.DataFrame, ...]:
    predictions, news = Predictions(table, panel, split), news_mask(news_days, panel)
    metrics = score_models(predictions, news, settings.dead_zone)
    metrics.attrs = {"dead_zone": settings.dead_zone}
    return (
        metrics,
        compare_models(predictions, news, settings.dead_zone),
        judge_news(predictions, has_news=bool(feed["stories"].any())),
        confidence_curves(predictions, news),
        ic_by_day(predictions, panel.days),
    )
