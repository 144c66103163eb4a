"""How the report names things and writes numbers."""

from typing import Any

import pandas as pd

LABELS = {
    "close_to_close": "Close to close",
    "excess_return": "Return over the market",
    "excess_gap": "Overnight gap",
    "excess_open_to_close": "Open to close",
    "move_size": "Size of the move",
    "abnormal_volume": "Unusual volume",
    "ensemble": "Ensemble",
    "ensemble_price_only": "Prices only",
    "all": "All stock-days",
    "all_stocks": "All stocks, held",
    "market": "Market, held",
    "long_short": "Long-short",
    "long_only": "Long-only",
    "accuracy_top_tenth": "Surest tenth",
    "rank_corr": "Rank correlation",
    "rmse_over_no_change": "Error / no change",
    "interval_coverage": "80% interval covers",
    "r2": "R²",
}

_ACRONYMS = ("auc", "cnn", "dnn", "ic", "lstm", "mcc", "mse", "rmse", "svm", "svr", "vader")

MEANINGS = {
    "close_to_close": "which way a stock moves",
    "excess_return": "which stocks beat the market",
    "excess_gap": "the overnight gap",
    "excess_open_to_close": "the tradable move from open to close",
    "move_size": "how far a stock moves",
    "abnormal_volume": "how heavily it trades",
}

# The columns of the scores table: each metric's format, and whether higher (1) or lower is better.
SCORES = {
    "accuracy": (".1%", 1),
    "accuracy_top_tenth": (".1%", 1),
    "rank_ic": (".3f", 1),
    "rank_corr": (".3f", 1),
    "mcc": (".3f", 1),
    "auc": (".3f", 1),
    "brier": (".4f", -1),
    "rmse_over_no_change": (".4f", -1),
    "calibration_error": (".1%", 0),
    "r2": (".3f", 1),
    "interval_coverage": (".1%", 0),
}


def label(name: str) -> str:
    words = " ".join(word.upper() if word in _ACRONYMS else word for word in name.split("_"))
    return LABELS.get(name) or words[:1].upper() + words[1:]


def number(value: Any, spec: str = ",.0f") -> str:
    """`value` in the format `spec`, with a true minus sign; a dash where it is unknown."""
    if pd.isna(value):
        return "–"
    return format(float(value), spec if spec[0] == "+" else f"z{spec}").replace("-", "−")


def interval(row: Any, spec: str) -> str:
    """The `low` and `high` of a row; empty where it has none."""
    return "" if pd.isna(row.low) else f"{number(row.low, spec)} to {number(row.high, spec)}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value, ".3f" if value < 0.1 else ".2f")


def listing(words: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def clip(text: Any, size: int = 160) -> str:
    """At most `size` bytes of `text`, on one line."""
    whole = "" if pd.isna(text) else " ".join(str(text).split())
    start = whole.encode()[:size].decode(errors="ignore")
    return whole if start == whole else f"{start}…"
