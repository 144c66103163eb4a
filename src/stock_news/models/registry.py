"""Every daily model. List one here, and it is trained, stored, scored, audited and reported."""

from stock_news.graph.propagation import GRAPH
from stock_news.models.baselines import BASELINES
from stock_news.models.dnn import DNN
from stock_news.models.ensemble.forecaster import ENSEMBLE, PRICE_ONLY
from stock_news.models.interface import DailyModel
from stock_news.models.lstm import LSTM
from stock_news.models.svr import SVR

# A model comes after any model that feeds it.
MODELS: list[DailyModel] = [
    *BASELINES,
    DNN,
    LSTM,
    SVR,
    GRAPH,
    PRICE_ONLY,
    ENSEMBLE,
]
