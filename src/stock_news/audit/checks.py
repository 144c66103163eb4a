"""What the audit asks of the predictions and of the news."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from stock_news.names import PREDICTED, RETURN_TARGETS
from stock_news.scoring.statistics import mean_test

FALSE_ALARMS = 0.001
"""How often a sound setup fails one of the statistical checks."""

PASSED, FAILED, NOT_TESTED = "passed", "failed", "not tested"

_KEY = ["model", "target", "date", "ticker"]


class Finding(NamedTuple):
    check: str
    passed: bool | None
    """None where the input is too small for the check."""
    detail: str

    @property
    def result(self) -> str:
        return {True: PASSED, False: FAILED, None: NOT_TESTED}[self.passed]


def compare_past(original: pd.DataFrame, rerun: pd.DataFrame, day: pd.Timestamp) -> Finding:
    """Whether every test prediction up to `day` is still there, with the same numbers."""
    before, after = (
        table[(table["split"] == "test") & (table["date"] <= day)]
        .astype({"model": "str", "target": "str", "ticker": "str"})
        .set_index(_KEY)[PREDICTED]
        for table in (original, rerun)
    )
    before, after = before.align(after)
    same = np.isclose(before, after, rtol=1e-6, atol=1e-9, equal_nan=True).all(axis=1)
    check = f"future scrambled from {day:%Y-%m-%d}"
    models = before.index.get_level_values("model")
    if not len(before):
        return Finding(check, False, "There was no test prediction to compare.")
    if same.all():
        names = ", ".join(models.unique())
        return Finding(check, True, f"None of {len(same):,} earlier predictions moved ({names}).")
    names = ", ".join(models[~same].unique())
    detail = f"{(~same).sum():,} of {len(same):,} earlier predictions moved: {names} looks ahead."
    return Finding(check, False, detail)


def confirm_chance(predictions: pd.DataFrame) -> Finding:
    """Whether no model calls directions that a coin decided."""
    rows = predictions[
        (predictions["split"] == "test")
        & predictions["target"].isin(RETURN_TARGETS)
        & predictions["actual"].notna()
    ]
    scores = {}
    for (model, target), group in rows.groupby(["model", "target"], observed=True):
        # Above or below its own median, so that a model that always says "up" is tested too.
        call = np.sign(group["forecast"] - group["forecast"].median())
        agreement = ((call - call.mean()) * np.sign(group["actual"])).groupby(group["date"]).mean()
        if call.nunique() > 1:
            edge, p = mean_test(agreement.to_numpy())
            if np.isfinite(p):
                scores[f"{model} on {target}"] = (0.5 + edge.value / 2, p if edge.value > 0 else 1)
    if not scores:
        return Finding("labels shuffled", None, "No return was forecast on enough test days.")
    found = {
        name: right for name, (right, p) in scores.items() if p / 2 < FALSE_ALARMS / len(scores)
    }
    if found:
        listed = ", ".join(f"{name} ({right:.1%} right)" for name, right in found.items())
        return Finding("labels shuffled", False, f"Better than chance on coin tosses: {listed}.")
    return Finding("labels shuffled", True, f"All {len(scores)} forecasts are at chance.")
