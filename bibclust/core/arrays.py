"""Array types, and the way compiled kernels are declared and spread over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, update_wrapper
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast
from zlib import crc32

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from bibclust.errors import InputError
from bibclust.progress import COMPILING, announce, heard_here

if TYPE_CHECKING:
    Sparse: TypeAlias = scipy.sparse.csr_array
else:
    Sparse = object  # so that an annotation does not load scipy.sparse

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

LOW = 2**32 - 1

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

_lock = Lock()
_unregistered: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    """Compile with numba, cached on disk and free of the interpreter lock.

    numba is loaded when a kernel is first called, so importing a module of kernels costs nothing.
    The cache does not notice a change in another file, so kernels that call each other share one.
    """
    return cast(F, _Kernel(function))


def kernel_helper(function: F) -> F:
    """Compile only as a part of the kernels that call it, which shortens the first run."""
    _unregistered.append(function)
    return function


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._compiled: Any = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return (self._compiled or self.compiled())(*arguments, **keywords)

    def __reduce__(self) -> str:
        """Travel to a Dask worker by name, as a function does."""
        return self.function.__name__

    def compiled(self) -> Any:
        with _lock:
            if self._compiled is None:
                numba = _numba()
                while _unregistered:
                    numba.extending.register_jitable(error_model="numpy")(_unregistered.pop())
                # numba names its cache after the function, and fails on a stale one whose types
                # have been renamed since. So each version of the file gets a name of its own.
                version = crc32(Path(self.function.__code__.co_filename).read_bytes())
                self.function.__qualname__ = f"{self.function.__name__}_{version:x}"
                compiled = numba.njit(nogil=True, error_model="numpy")(self.function)
                with suppress(RuntimeError):  # no folder can be written: each process compiles
                    compiled.enable_caching()
                self._compiled = compiled
            return self._compiled


@cache
def _numba() -> Any:
    """numba, taught to announce its work and to accept a `_Kernel` inside another."""
    import numba  # takes longer to import than most commands take to run

    class Announcer(numba.core.event.Listener):
        def on_start(self, event: object) -> None:
            announce(COMPILING)

        def on_end(self, event: object) -> None:
            pass

    numba.core.event.register("numba:compile", Announcer())
    numba.extending.typeof_impl.register(_Kernel, lambda held, _: numba.typeof(held.compiled()))
    return numba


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
def in_background(function: Callable[[T], R], item: T) -> Iterator[Future[R]]:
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
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(cells[0]), np.float32) if values is None else np.asarray(values, np.float32)
    return scipy.sparse.csr_array((data, cells), shape=shape)
