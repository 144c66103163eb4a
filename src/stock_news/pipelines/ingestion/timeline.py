"""From validated tables to the panel, the state of the feed and the split."""

import logging

import numpy as np
import pandas as pd
from kedro.pipeline import Node, Pipeline

from stock_news.feed import judge_feed
from stock_news.parameters.core import ClockParameters, ForecastParameters, SplitParameters
from stock_news.prices.panel import Panel, build_panel
from stock_news.split import Split, resolve_split

logger = logging.getLogger(__name__)


def lay_out_prices(
    prices: pd.DataFrame,
    market: pd.DataFrame,
    companies: pd.DataFrame,
    universe: pd.DataFrame,
    clock: ClockParameters,
    forecast: ForecastParameters,
) -> Panel:
    """The panel of the bars that were complete at `forecast.as_of`, or are by now."""
    calendar = clock.build()
    closed = calendar.last_closed_day(forecast.time(calendar.zone))
    if forecast.as_of is not None or prices["date"].max() == calendar.next_day(closed):
        prices = prices[prices["date"] <= closed]
    panel = build_panel(prices, calendar, market, companies, universe)
    if len(market) and (lacking := np.isnan(panel.index_returns[1:-1, 0]).sum()):
        logger.warning(
            "The market table gives no return on %d days. The mean of the stocks stands in.",
            lacking,
        )
    return panel


def settle_split(panel: Panel, feed: pd.DataFrame, given: SplitParameters) -> Split:
    split = resolve_split(given, panel, feed)
    logger.info(
        "Training from %(train_start)s, validation from %(validation_start)s, "
        "test from %(test_start)s to %(test_end)s.",
        split.to_state(),
    )
    return split


def timeline_nodes() -> Pipeline:
    tables = ["prices", "market", "companies", "universe"]
    return Pipeline(
        [
            Node(
                lay_out_prices,
                [*tables, "params:clock", "params:forecast"],
                "panel",
                name="lay_out_prices",
            ),
            Node(judge_feed, ["headlines", "panel"], "feed", name="judge_feed"),
            Node(settle_split, ["panel", "feed", "params:split"], "split", name="settle_split"),
        ]
    )
