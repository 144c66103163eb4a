"""Settings under `ensemble`."""

from stock_news.parameters.core import Section


class EnsembleParameters(Section):
    pass
