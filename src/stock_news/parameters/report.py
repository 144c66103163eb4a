"""Settings under `report`."""

from typing import Annotated

from pydantic import Field, PositiveInt

from stock_news.parameters.core import Section


class ReportParameters(Section):
    title: Annotated[str, Field(coerce_numbers_to_str=True)]
    stocks: PositiveInt
