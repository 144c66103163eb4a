"""Settings under `input`."""

from stock_news.parameters.core import Section


class InputParameters(Section):
    pass
