"""Kedro's project settings."""

from stock_news.framework.config import ConfigLoader, Context
from stock_news.framework.guards import RunHooks
from stock_news.framework.lineage import LineageHooks

HOOKS = (RunHooks(), LineageHooks())
# Kedro-Viz's hooks would write statistics outside output_dir on every run.
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry", "kedro-viz")
CONTEXT_CLASS = Context
CONFIG_LOADER_CLASS = ConfigLoader
CONFIG_LOADER_ARGS = {
    "base_env": "base",
    "default_run_env": "local",
    # Kedro's default would let one overridden key erase its siblings.
    "merge_strategy": {"parameters": "soft"},
}
