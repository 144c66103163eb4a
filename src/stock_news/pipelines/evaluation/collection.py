"""The node that makes `predictions` from whichever models have run on this input."""

import pandas as pd
from kedro.pipeline import Node, Pipeline

from stock_news.errors import UserError
from stock_news.models.collector import collect
from stock_news.models.registry import MODELS
from stock_news.prices.panel import Panel
from stock_news.split import Split


def collect_predictions(
    panel: Panel, split: Split, *tables: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All predictions, and the `model` and `reason` of each model that was skipped."""
    ran = {model.name: t for model, t in zip(MODELS, tables, strict=True) if t is not None}
    if not ran:
        raise UserError(
            "No model has been run on this input and split. "
            "Run `--pipelines model_training` or `--pipelines ensemble` first."
        )
    skipped = [(name, t.attrs["skipped"]) for name, t in ran.items() if "skipped" in t.attrs]
    reasons = pd.DataFrame(skipped, columns=["model", "reason"], dtype="str")
    return collect(panel, split, {name: t for name, t in ran.items() if len(t)}), reasons


def collection_nodes() -> Pipeline:
    inputs = ["panel", "split", *(f"{model.name}_predictions" for model in MODELS)]
    outputs = ["predictions", "skipped_models"]
    return Pipeline([Node(collect_predictions, inputs, outputs, name="collect_predictions")])
