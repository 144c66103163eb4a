"""The settings, input fingerprints and versions that reproduce a run."""

import platform
import re
from importlib.metadata import version
from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from stock_news.report.results import Results

_PACKAGES = (
    "stock_news kedro numpy pandas lightgbm scikit-learn torch gensim spacy exchange-calendars"
)
# They have no bearing on the results, and may name private addresses.
_LEFT_OUT = ("download", "compute")


def settings(results: Results) -> str:
    """YAML for `conf/local/parameters.yml`. Where stored results record a setting, theirs wins."""
    chosen = {k: v for k, v in to_jsonable_python(results.parameters).items() if k not in _LEFT_OUT}
    stored = {
        "clock": vars(results.panel.clock),
        "split": results.split.to_state(),
        "evaluation": results.metrics.attrs,
        "backtest": results.backtest_summary.attrs,
    }
    for section, used in stored.items():
        chosen[section] = {key: used.get(key, value) for key, value in chosen[section].items()}
    return yaml.safe_dump(_without_secrets(chosen), sort_keys=False, allow_unicode=True)


def fingerprints(results: Results) -> dict[str, str]:
    lineage = results.metrics.attrs.get("lineage", {})
    inputs = sorted(name for name in lineage if name.startswith("input_"))
    return {name.removeprefix("input_"): lineage[name][:12] for name in inputs}


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {n: version(n) for n in _PACKAGES.split()}


def _without_secrets(value: Any) -> Any:
    """`value` with no user name, password, query or fragment in any URL."""
    if isinstance(value, dict):
        return {key: _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_secrets(item) for item in value]
    if isinstance(value, str) and "://" in value:
        # An @ after a ? could be in a password or in a query, so nothing around it is safe.
        return re.sub(r"(?<=://)(.*[?#].*@.*|.*@)|[?#].*", "", value, flags=re.DOTALL)
    return value
