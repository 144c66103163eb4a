"""Settings under `backtest`."""

from typing import Annotated

from pydantic import Field

from stock_news.parameters.core import Section


class BacktestParameters(Section):
    model: str
    cost_bp: Annotated[float, Field(ge=0, le=1000)]
    quantiles: Annotated[int, Field(ge=2, le=100)]
    hold_overnight: bool
    delisting_return: Annotated[float, Field(ge=-1, le=1)]
