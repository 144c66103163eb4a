"""Settings under `audit`."""

from stock_news.parameters.core import Section


class AuditParameters(Section):
    pass
