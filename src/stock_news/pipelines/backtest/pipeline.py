"""Trades the test period's forecasts."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.backtest.nodes import trade_forecasts


def create_pipeline() -> Pipeline:
    inputs = ["predictions", "news_days", "panel", "split", "params:backtest"]
    outputs = ["backtest_summary", "backtest_daily", "cost_sweep"]
    outputs += ["quantile_returns", "ic_decay", "event_study"]
    return Pipeline([Node(trade_forecasts, inputs, outputs, name="trade_forecasts")])
