"""Keeps results of different inputs or settings from ever being combined.

Everything that a node returns is stamped, in `attrs["lineage"]`, with a fingerprint for each input
table and each node upstream of it. Two results belong together if they agree wherever their
lineages overlap.
"""

from typing import Any

from kedro.framework.hooks import hook_impl
from kedro.io import CatalogProtocol
from kedro.pipeline import Node

from stock_news.digest import digest
from stock_news.errors import UserError

SERVES_NEW_INPUT = "serves_new_input"
"""The tag of nodes that apply saved models to newer input. Only the clock must match."""

# Settings that `ingestion` builds into what it stores, and that later stages take from there.
_BUILT_IN = ("params:clock", "params:split", "params:input")


class LineageHooks:
    def __init__(self) -> None:
        self._asked_for: dict[str, str] = {}

    @hook_impl
    def before_pipeline_run(self, run_params: dict[str, Any], catalog: CatalogProtocol) -> None:
        given = {f"params:{key}" for key in run_params["runtime_params"] or {}}
        self._asked_for = {name: digest(catalog.load(name)) for name in given & set(_BUILT_IN)}

    @hook_impl
    def before_node_run(
        self, node: Node, catalog: CatalogProtocol, inputs: dict[str, Any]
    ) -> dict[str, None]:
        """Refuse a stale input or, where the dataset is optional, treat it as absent."""
        optional = {name for name in inputs if getattr(catalog.get(name), "optional", False)}
        agreed, absent = dict(self._asked_for), []
        for name in sorted(inputs, key=optional.__contains__):
            lineage = _lineage(name, inputs[name])
            clashes = [key for key, value in lineage.items() if agreed.get(key, value) != value]
            if SERVES_NEW_INPUT in node.tags:
                clashes = [key for key in clashes if key == "params:clock"]
            if not clashes:
                agreed |= lineage
            elif name in optional:
                absent.append(name)
            else:
                what = clashes[0].removeprefix("params:").replace("input_", "input table ")
                raise UserError(
                    f"The stored results that {node.name} needs come from different runs: "
                    f"{name} disagrees about {what}. Use the same settings as before, or rerun "
                    "from the start with a whole job, such as `--pipelines quick`."
                )
        return dict.fromkeys(absent)

    @hook_impl
    def after_node_run(self, node: Node, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        lineage: dict[str, str] = {}
        for name, value in inputs.items():
            lineage = _lineage(name, value) | lineage
        settings = [value for name, value in inputs.items() if name.startswith("params:")]
        lineage[node.name] = digest(lineage, settings)
        for output in outputs.values():
            if hasattr(output, "attrs"):
                output.attrs["lineage"] = lineage


def _lineage(name: str, value: Any) -> dict[str, str]:
    if name in _BUILT_IN:
        return {name: digest(value)}
    return getattr(value, "attrs", {}).get("lineage", {})
