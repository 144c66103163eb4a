"""The one parallel map: local cores by default, or a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from stock_news.errors import UserError

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

_POOL_START_SECONDS = 3.0
_PROGRESS_SECONDS = 10.0
_CONNECT_SECONDS = 5


class CachedMap(Protocol):
    """`parallel_map` that remembers each table that it computed: the catalog's `text_cache`."""

    def __call__(
        self,
        function: Callable[..., pd.DataFrame],
        items: Sequence[Any],
        *shared: Any,
        label: str,
        threads: bool = False,
    ) -> list[pd.DataFrame]: ...


def parallel_map(
    function: Callable[..., Result],
    items: Sequence[Any],
    *shared: Any,
    label: str,
    threads: bool = False,
) -> list[Result]:
    """`[function(item, *shared) for item in items]`, with progress in the log.

    `function` must be importable and touch no file of the run, as it may run on another machine.
    Pass `threads` where it releases the GIL, so that local workers share memory. Outside
    `workers`, the items run one after another.
    """
    results: list[Result] = []
    started = reported = time.monotonic()
    for result in _results(function, items, shared, threads):
        results.append(result)
        if (now := time.monotonic()) - reported > _PROGRESS_SECONDS:
            logger.info("%s: %d of %d, %.0f s", label, len(results), len(items), now - started)
            reported = now
    return results


def _results(
    function: Callable[..., Result], items: Sequence[Any], shared: tuple[Any, ...], threads: bool
) -> Iterator[Result]:
    done = 0
    backend, _ = joblib.parallel.get_active_backend()
    if not threads and isinstance(backend, joblib.parallel.LokyBackend):
        # Starting processes costs more than a small job, so work here until it proves large.
        spent = 0.0
        for done, item in enumerate(items, start=1):
            started = time.monotonic()
            yield function(item, *shared)
            # The first item also pays for imports, so it says little about the rest.
            spent += (time.monotonic() - started) * (done > 1)
            left = len(items) - done
            if left > 1 and spent > 0.5 and spent / (done - 1) * left > 2 * _POOL_START_SECONDS:
                break
    if done < len(items):
        count, prefer = joblib.effective_n_jobs(None), "threads" if threads else None
        run = joblib.Parallel(count, return_as="generator", prefer=prefer)
        # One core for each item's algebra, so that results do not depend on the number of workers.
        with threadpool_limits(1, "blas"):
            yield from run(joblib.delayed(function)(item, *shared) for item in items[done:])


@contextmanager
def workers(count: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Run every `parallel_map` inside on `count` local cores (default: all), or on a cluster."""
    if scheduler is None:
        # joblib replaces a worker whose memory grew, as on loading the parser. Nothing is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        with joblib.parallel_config(n_jobs=count or -1):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "compute.scheduler needs Dask. Install the project with its `cluster` extra."
        ) from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {scheduler} ({error}). "
            "Start one with `dask scheduler`, or unset compute.scheduler."
        ) from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
