"""Settings under `backtest`."""

from stock_news.parameters.core import Section


class BacktestParameters(Section):
    pass
