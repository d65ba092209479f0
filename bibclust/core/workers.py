"""Spreading a job's parts over a Dask cluster when one is connected, and else over threads."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from bibclust.core.arrays import in_threads, thread_count
from bibclust.errors import BibclustError, InputError
from bibclust.progress import announce

R = TypeVar("R")

_PATIENCE = 30  # seconds, for the scheduler to answer and for a first worker to join it
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def connected(scheduler: str | None) -> Iterator[None]:
    """Send this thread's `spread` calls to a Dask scheduler. With None, nothing changes."""
    if scheduler is None:
        yield
        return
    with _connect(scheduler) as client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {scheduler} has no workers. "
                f"Start them with: dask worker {scheduler}"
            ) from None
        _check_versions(client)
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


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

    if (client := _client.get()) is None or len(items) < 2:
        return in_threads(lambda item: counted(function(item, *shared)), items)
    return [counted(result) for result in _on_workers(client, function, items, shared)]


def thread_total() -> int:
    """How many parts `spread` can work on at once."""
    client = _client.get()
    return thread_count() if client is None else sum(client.nthreads().values())


def for_workers(paths: Sequence[Path]) -> list[Path]:
    """The paths as workers need them, after checking that each worker sees those that exist."""
    if (client := _client.get()) is None:
        return list(paths)
    whole = [path.absolute() for path in paths]
    for worker, unseen in client.run(_unseen, [path for path in whole if path.exists()]).items():
        if unseen:
            raise InputError(
                f"The worker at {worker} cannot see {unseen[0]}. "
                "Use a shared folder that has the same path on every machine."
            )
    return whole


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "bibclust[distributed]"'
        ) from None
    try:
        return Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler!r} ({error}). "
            "Give the address that `dask scheduler` printed."
        ) from None


def _check_versions(client: Any) -> None:
    from importlib.metadata import version

    ours = version("bibclust")
    for worker, theirs in client.run(version, "bibclust", on_error="return").items():
        if theirs != ours:
            raise InputError(f"The worker at {worker} lacks bibclust {ours}. Install it there.")


def _on_workers(
    client: Any, function: Callable[..., R], items: list[Any], shared: tuple[Any, ...]
) -> Iterator[R]:
    from distributed import KilledWorker

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # Scattered data dies with the workers that hold it. A task's result is made again.
        held = client.submit(tuple, shared, pure=False)
    futures = [client.submit(_apply, function, item, held, pure=False) for item in items]
    try:
        for future in futures:
            yield future.result()
    except KilledWorker:
        raise BibclustError(
            "Several workers died on the same part of the job. Give them more memory."
        ) from None
    except CancelledError:
        raise BibclustError("The Dask scheduler was lost. Start it, and run this again.") from None
    finally:
        for future in (held, *futures):
            future.release()


def _apply(function: Callable[..., R], item: Any, shared: tuple[Any, ...]) -> R:
    return function(item, *shared)


def _unseen(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
