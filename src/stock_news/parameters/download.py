"""Settings under `download`."""

from stock_news.parameters.core import Section


class DownloadParameters(Section):
    pass
