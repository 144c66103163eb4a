"""Every daily model. List one here, and it is trained, stored, scored, audited and reported."""

from stock_news.models.baselines import BASELINES
from stock_news.models.interface import DailyModel

# A model comes after any model that feeds it.
MODELS: tuple[DailyModel, ...] = (*BASELINES,)
