"""Settings under `intraday`."""

from stock_news.parameters.core import Section


class IntradayParameters(Section):
    pass
