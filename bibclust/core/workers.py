"""Spreading a job's parts over a Dask cluster when one is connected, and else over threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from bibclust.core.arrays import in_threads, thread_count
from bibclust.errors import InputError
from bibclust.progress import announce

R = TypeVar("R")

_workers: ContextVar[Any] = ContextVar("workers", default=None)


@contextmanager
def connected(scheduler: str | None) -> Iterator[None]:
    """Send this thread's `spread` calls to a Dask scheduler. With None, nothing changes."""
    if scheduler is None:
        yield
        return
    try:  # an optional extra
        from bibclust.core.dask_workers import DaskWorkers
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "bibclust[distributed]"'
        ) from None
    workers = DaskWorkers(scheduler)
    with workers.client:
        workers.check()
        token = _workers.set(workers)
        try:
            yield
        finally:
            _workers.reset(token)


def spread(
    function: Callable[..., R], items: Iterable[Any], *shared: Any, stage: str | None = None
) -> list[R]:
    """`function(item, *shared)` for each item, in the items' order, announced as `stage`.

    The function must be importable, and safe to repeat: it is run again if its worker dies.
    """
    items, finished = list(items), count(1)

    def counted(result: R) -> R:
        if stage is not None:
            announce(stage, next(finished) / len(items))
        return result

    if (workers := _workers.get()) is None or len(items) < 2:
        return in_threads(lambda item: counted(function(item, *shared)), items)
    return [counted(result) for result in workers.results(function, items, shared)]


def thread_total() -> int:
    """How many parts `spread` can work on at once."""
    workers = _workers.get()
    return thread_count() if workers is None else sum(workers.client.nthreads().values())


def for_workers(paths: Sequence[Path]) -> list[Path]:
    """The paths as workers need them, after checking that each worker sees those that exist."""
    workers = _workers.get()
    return list(paths) if workers is None else workers.visible(paths)
