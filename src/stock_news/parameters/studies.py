"""Settings under `studies`."""

from stock_news.parameters.core import Section


class StudiesParameters(Section):
    pass
