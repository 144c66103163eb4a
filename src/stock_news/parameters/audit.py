"""Settings under `audit`."""

from typing import Annotated

from pydantic import PositiveInt

from stock_news.parameters.core import Section, Spaced


class AuditParameters(Section):
    cutoffs: PositiveInt
    stocks: PositiveInt | None
    models: Annotated[list[str], Spaced] | None
