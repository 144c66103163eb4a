"""The one parallel map: local cores by default, or a Dask cluster."""

import logging
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import Any, Protocol, TypeVar

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from stock_news.errors import UserError

logger = logging.getLogger(__name__)
Result = TypeVar("Result")
_Arrivals = Generator[tuple[int, Any], None, None]
"""Each item's position with its result or its `UserError`, as they end."""

_POOL_START_SECONDS = 3.0
_LARGE_BYTES = 50_000_000
_PROGRESS_SECONDS = 10.0
_CONNECT_SECONDS = 3
_client: ContextVar[Any] = ContextVar("client", default=None)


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
    Pass `threads` where it releases the GIL, so that local workers share memory. Outside `workers`,
    the items run one after another.
    """
    if (client := _client.get()) is None:
        return _gathered(_locally(function, items, shared, threads), len(items), label)
    return _gathered(_on_cluster(client, function, items, shared), len(items), label)


def thread_map(
    function: Callable[..., Result], items: Sequence[Any], *shared: Any, label: str
) -> list[Result]:
    """`parallel_map` on this machine's threads, for work that is not worth sending to a cluster."""
    return _gathered(_locally(function, items, shared, threads=True), len(items), label)


def _gathered(arriving: _Arrivals, count: int, label: str) -> list[Any]:
    """The results in order. Of several items at fault, the first is named, whichever ends first."""
    results: list[Any] = []
    ahead = {}
    started = reported = time.monotonic()
    for done, (at, outcome) in enumerate(arriving, start=1):
        ahead[at] = outcome
        while len(results) in ahead:
            results.append(ahead.pop(len(results)))
            if isinstance(results[-1], UserError):
                arriving.throw(results[-1])  # stops the rest of the work, and raises
        if (now := time.monotonic()) - reported > _PROGRESS_SECONDS:
            logger.info("%s: %d of %d, %.0f s", label, done, count, now - started)
            reported = now
    return results


def _attempt(at: int, function: Callable[..., Any], *arguments: Any) -> tuple[int, Any]:
    try:
        return at, function(*arguments)
    except UserError as error:
        return at, error


def _locally(
    function: Callable[..., Any], items: Sequence[Any], shared: tuple[Any, ...], threads: bool
) -> _Arrivals:
    done, spent = 0, 0.0
    # Starting processes costs more than a small job, so work here until it proves large.
    at_once = threads or sum(map(sys.getsizeof, items)) > _LARGE_BYTES
    for done, item in enumerate([] if at_once else items, start=1):
        started = time.monotonic()
        yield done - 1, function(item, *shared)
        # The first item also pays for imports, so it says little about the rest.
        spent += (time.monotonic() - started) * (done > 1)
        left = len(items) - done
        if left > 1 and spent > 0.5 and spent / (done - 1) * left > 2 * _POOL_START_SECONDS:
            break
    if done < len(items):
        prefer = "threads" if threads else None
        run = joblib.Parallel(cores(), return_as="generator_unordered", prefer=prefer)
        rest = enumerate(items[done:], start=done)
        # One core for each item's algebra, so that results do not depend on the number of workers.
        with threadpool_limits(1, "blas"):
            yield from run(
                joblib.delayed(_attempt)(at, function, item, *shared) for at, item in rest
            )


def _on_cluster(
    client: Any, function: Callable[..., Any], items: Sequence[Any], shared: tuple[Any, ...]
) -> _Arrivals:
    # The scheduler keeps each task's arguments, so it can rerun what a lost worker held. joblib's
    # Dask backend leaves them on the workers alone, and fails.
    ahead = 2 * sum(client.nthreads().values()) + 1
    running: deque[Any] = deque()
    for at, item in enumerate(items):
        running.append(client.submit(partial(_attempt, at, function, item, *shared), pure=False))
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def month_slices(times: pd.Series) -> list[slice]:
    """The rows of each month of the sorted `times`: pieces of work that new data leaves valid."""
    months = times.to_numpy("datetime64[us]").astype("datetime64[M]")
    starts = np.flatnonzero(months[1:] != months[:-1]) + 1
    return [slice(*ends) for ends in pairwise([0, *starts, len(times)])]


def cores() -> int:
    """The number of local cores that the run may use."""
    return int(joblib.effective_n_jobs(None))


@contextmanager
def workers(count: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Run every `parallel_map` inside on `count` local cores (default: all), or on a cluster."""
    # joblib replaces a worker whose memory grew, as on loading the parser. Nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    with ExitStack() as stack:
        stack.enter_context(joblib.parallel_config(n_jobs=count or -1))
        if scheduler is not None:
            stack.callback(_client.reset, _client.set(stack.enter_context(_connect(scheduler))))
        yield


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            "compute.scheduler needs Dask. Install the project with its `cluster` extra."
        ) from None
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {scheduler} ({error}). "
            "Start one with `dask scheduler`, or unset compute.scheduler."
        ) from None
    try:
        client.wait_for_workers(1, timeout=10 * _CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise UserError(
            f"The Dask scheduler at {scheduler} has no workers. Run `dask worker {scheduler}`."
        ) from None
    return client
