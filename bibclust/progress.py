"""Progress of long jobs. The library announces; an interface may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Listener = Callable[[str, float], None]
"""Receives the name of the current stage and the share of it that is done."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)

T = TypeVar("T")
R = TypeVar("R")

COMPILING = "Compiling for this computer, which is needed only once"
"""Not a stage of its own: it is announced during any stage that has to wait for the compiler."""


def announce(stage: str, done: float = 0.0) -> None:
    """Say that `stage` is under way. A new name ends the stage before it."""
    listener = _listener.get()
    if listener is not None:
        listener(stage, done)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's announcements to `listener` for the length of the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def heard_here(function: Callable[[T], R]) -> Callable[[T], R]:
    """`function`, announcing to this thread's listener from whichever thread it runs in."""
    listener = _listener.get()

    def heard(item: T) -> R:
        with listening(listener):
            return function(item)

    return heard
