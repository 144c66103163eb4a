"""Settings of the papers' core: features, networks, SVR and the graph."""

from stock_news.parameters.core import Section


class PriceFeaturesParameters(Section):
    pass


class NewsNlpParameters(Section):
    pass


class DnnParameters(Section):
    pass


class LstmParameters(Section):
    pass


class SvrParameters(Section):
    pass


class GraphParameters(Section):
    pass
