"""The fit and predict nodes of the registered daily models."""

import logging
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

import pandas as pd
from kedro.pipeline import Node, Pipeline

from stock_news.errors import Skip
from stock_news.models.interface import DailyModel
from stock_news.models.registry import MODELS
from stock_news.prices.panel import Panel
from stock_news.split import Split
from stock_news.state import State

logger = logging.getLogger(__name__)

QUICK = "quick"
"""The tag of the model nodes that the `quick` job runs."""


def bound(function: Callable[..., Any], *first: Any) -> Callable[..., Any]:
    """`function` with its first arguments filled in, still under its own name for Kedro."""
    filled = update_wrapper(partial(function, *first), function, assigned=("__name__", "__doc__"))
    del filled.__wrapped__
    return filled


def model_nodes(stage: str) -> Pipeline:
    """Nodes that store `<name>_model` and `<name>_predictions` for each model of `stage`."""
    nodes = []
    for model in (model for model in MODELS if model.stage == stage):
        state, tags = f"{model.name}_model", [QUICK] if model.quick else []
        steps = (
            (fit, ["panel", "split", *model.learns_from], state),
            (predict, [state, "panel", "split", *model.predicts_from], f"{model.name}_predictions"),
        )
        for step, inputs, output in steps:
            name = f"{step.__name__}_{model.name}"
            nodes.append(Node(bound(step, model), inputs, output, name=name, tags=tags))
    return Pipeline(nodes)


def fit(model: DailyModel, panel: Panel, split: Split, *inputs: Any) -> State:
    """The model's state with the resolved split, or the reason why it is skipped."""
    try:
        state = model.fit(panel, split, *inputs)
    except Skip as reason:
        logger.warning("Skipped %s: %s", model.name, reason)
        state = State(skipped=str(reason))
    return State(state, split=split.to_state())


def predict(
    model: DailyModel, state: State, panel: Panel, split: Split, *inputs: Any
) -> pd.DataFrame:
    """The model's predictions; none, with `attrs["skipped"]`, if it was skipped."""
    if "skipped" in state:
        columns = {"date": "datetime64[us]", "ticker": "str", "target": "str", "forecast": "float"}
        table = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in columns.items()})
        table.attrs["skipped"] = state["skipped"]
        return table
    table = model.predict(state, panel, split, *inputs)
    table = table.astype(dict.fromkeys(table.select_dtypes("float"), "float32"))
    table.attrs = {}
    return table[split.scored(table["date"])]
