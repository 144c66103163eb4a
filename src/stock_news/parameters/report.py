"""Settings under `report`."""

from stock_news.parameters.core import Section


class ReportParameters(Section):
    pass
