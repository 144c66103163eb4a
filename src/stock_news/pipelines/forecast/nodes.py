"""The forecast for the next trading day."""

import logging

import pandas as pd

from stock_news.errors import Skip, UserError
from stock_news.models.ensemble import morning
from stock_news.parallel import CachedMap
from stock_news.parameters.core import ForecastParameters
from stock_news.prices.panel import Panel
from stock_news.state import State
from stock_news.tables import rows_where

logger = logging.getLogger(__name__)


def keep_recent_news(parsed: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """Older stories cannot affect the forecast, so they need no cleaning or linking."""
    return rows_where(parsed, parsed["published_at"] >= morning.news_horizon(panel))


def forecast_next_day(
    required: bool,
    model: State,
    panel: Panel,
    news: pd.DataFrame,
    mentions: pd.DataFrame,
    signals: pd.DataFrame,
    market: pd.DataFrame,
    cache: CachedMap,
    settings: ForecastParameters,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The forecast, and the same again for the history.

    Where the ensemble was skipped, the table is empty with the reason, unless it is `required`.
    """
    as_of = None if settings.as_of is None else settings.time(panel.clock.zone)
    if as_of is not None:
        morning.check_prices(panel, as_of)
    index = market["ticker"].iloc[0] if len(market) else None
    try:
        table = morning.morning_forecast(model, panel, news, mentions, signals, index, cache, as_of)
    except Skip as reason:
        table = morning.no_forecast(f"There is no forecast: {reason}")
    if table.empty and (required or as_of is not None):
        raise UserError(
            " ".join(table.attrs["notes"]) or "No stock of the universe has a last close."
        )
    for note in table.attrs["notes"]:
        logger.warning(note)
    logger.info("Forecast %d stocks for %s.", len(table), f"{panel.forecast_day:%Y-%m-%d}")
    return table, table
