"""What holds for the length of a run: the lock on `output_dir`, the workers, memory and the log."""

import logging
from contextlib import ExitStack

import psutil
import pyarrow as pa
from kedro.framework.hooks import hook_impl
from kedro.io import CatalogProtocol
from kedro.pipeline import Node

from stock_news.datasets.lock import claim_output
from stock_news.parallel import workers

logger = logging.getLogger(__name__)

_LARGE_BYTES = 3 * 2**30


class RunHooks:
    def __init__(self) -> None:
        self._held = ExitStack()

    @hook_impl
    def before_pipeline_run(self, catalog: CatalogProtocol) -> None:
        compute = catalog.load("params:compute")
        folders = catalog.load("params:output_dir"), catalog.load("params:input_dir")
        with ExitStack() as stack:
            stack.enter_context(claim_output(*folders))
            stack.enter_context(workers(compute.workers, compute.scheduler))
            self._held = stack.pop_all()

    @hook_impl
    def before_dataset_loaded(self) -> None:
        if psutil.Process().memory_info().rss < _LARGE_BYTES:
            return  # getting memory back from the system takes time
        # Each allocator keeps what earlier nodes freed, where the other cannot use it.
        pa.default_memory_pool().release_unused()
        if hasattr(psutil, "heap_trim"):  # not with musl
            psutil.heap_trim()

    @hook_impl
    def before_node_run(self, node: Node) -> None:
        logger.info("%s", node.name)

    @hook_impl
    def after_pipeline_run(self) -> None:
        self._held.close()

    @hook_impl
    def on_pipeline_error(self) -> None:
        self._held.close()
