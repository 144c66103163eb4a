"""The naive forecasts that a model has to beat."""

import numpy as np
import pandas as pd

from stock_news.models.interface import DailyModel, as_predictions
from stock_news.names import SIZE_TARGETS
from stock_news.prices.panel import Panel, lag, rolling_mean
from stock_news.split import Split
from stock_news.state import State

_TRAILING_DAYS = {"move_size": 60, "abnormal_volume": 5}


def fit_nothing(panel: Panel, split: Split) -> State:
    return State()


def _direction_targets(split: Split) -> list[str]:
    return sorted({"close_to_close", split.headline_target})


def always_up(state: State, panel: Panel, split: Split) -> pd.DataFrame:
    """A rise of one basis point, every day. It states no probability."""
    rise = np.broadcast_to(1e-4, panel.rows.shape)
    return pd.concat(
        as_predictions(panel, split, target, forecast=rise) for target in _direction_targets(split)
    )


def last_move(state: State, panel: Panel, split: Split) -> pd.DataFrame:
    """Yesterday's move again."""
    outcomes = split.outcomes(panel)
    return pd.concat(
        as_predictions(panel, split, target, forecast=np.nan_to_num(lag(outcomes[target])))
        for target in _direction_targets(split)
    )


def trailing_mean(state: State, panel: Panel, split: Split) -> pd.DataFrame:
    """The stock's recent mean, for the size of its move and for its volume."""
    outcomes = split.outcomes(panel)
    means = {name: rolling_mean(outcomes[name], _TRAILING_DAYS[name]) for name in SIZE_TARGETS}
    return pd.concat(
        as_predictions(panel, split, target, forecast=lag(mean)) for target, mean in means.items()
    )


BASELINES = tuple(
    DailyModel(predict.__name__, fit_nothing, predict, quick=True)
    for predict in (always_up, last_move, trailing_mean)
)
