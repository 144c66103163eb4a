"""Settings under `evaluation`."""

from stock_news.parameters.core import Section


class EvaluationParameters(Section):
    pass
