"""Array types, and the way compiled kernels are declared and spread over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bibclust.errors import InputError
from bibclust.progress import COMPILING, announce, heard_here

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    Sparse: TypeAlias = csr_array
else:
    Sparse = object  # scipy is imported only by what computes with it

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

LOW = 2**32 - 1

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")


def kernel(function: F) -> F:
    """Compile with numba, cached on disk and free of the interpreter lock.

    The cache does not notice a change in another file, so kernels that call each other share one.
    """
    from numba import njit

    _announce_compilation()
    compiled = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        compiled.enable_caching()
    return cast(F, compiled)


@cache
def _announce_compilation() -> None:
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, event: object) -> None:
            announce(COMPILING)

        def on_end(self, event: object) -> None:
            pass

    event.register("numba:compile", Announcer())


def thread_count() -> int:
    """The number of threads to use: `BIBCLUST_THREADS`, or else one per available core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("BIBCLUST_THREADS", "").strip()
    if wanted and not wanted.isdecimal():
        raise InputError(f"BIBCLUST_THREADS must be a whole number, not {wanted!r}.")
    return max(1, int(wanted or cores or 1))


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Apply `function` to each item on all cores, and return the results in the items' order.

    Threads are used in place of numba's `parallel=True`, which compiles several times slower
    and, without TBB or OpenMP, aborts when two requests of the dashboard enter it at once.
    """
    items = list(items)
    if len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(heard_here(function), items))


@contextmanager
def meanwhile(function: Callable[[T], R], item: T) -> Iterator[Future[R]]:
    """Run `function(item)` in another thread during the block, to fill a core that would idle."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(heard_here(function), item)


def packed(high: ArrayLike, low: ArrayLike) -> Ints:
    """Pairs of numbers as single ones that sort alike. `>> 32` and `& LOW` take them apart."""
    return np.asarray(np.asarray(high, np.int64) << 32 | np.asarray(low, np.int64))


def distinct(items: Ints) -> Ints:
    """`np.unique`, which hashes whole numbers and so takes several times longer than this."""
    items = np.sort(items)
    return np.concatenate([items[:1], items[1:][items[1:] != items[:-1]]])


def sparse(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike | None = None
) -> Sparse:
    """A float32 matrix from coordinates. Values default to 1, and repeated cells add up."""
    from scipy.sparse import csr_array

    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(cells[0]), np.float32) if values is None else np.asarray(values, np.float32)
    return csr_array((data, cells), shape=shape)
