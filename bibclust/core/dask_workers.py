"""The workers of a Dask scheduler. This needs the `distributed` extra."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from importlib.metadata import version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from bibclust.errors import BibclustError, InputError

_PATIENCE = 30  # seconds, for the scheduler to answer and for a first worker to join it


class DaskWorkers:
    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        try:
            self.client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler!r} ({error}). "
                "Give the address that `dask scheduler` printed."
            ) from None

    def check(self) -> None:
        """There must be a worker, and each must have this version of bibclust."""
        try:
            self.client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {self._scheduler} has no workers. "
                f"Start them with: dask worker {self._scheduler}"
            ) from None
        ours = version("bibclust")
        for worker, theirs in self.client.run(version, "bibclust", on_error="return").items():
            if theirs != ours:
                raise InputError(f"The worker at {worker} lacks bibclust {ours}. Install it there.")

    def visible(self, paths: Sequence[Path]) -> list[Path]:
        whole = [path.absolute() for path in paths]
        existing = [path for path in whole if path.exists()]
        for worker, unseen in self.client.run(_unseen, existing).items():
            if unseen:
                raise InputError(
                    f"The worker at {worker} cannot see {unseen[0]}. "
                    "Use a shared folder that has the same path on every machine."
                )
        return whole

    def results(
        self, function: Callable[..., Any], items: list[Any], shared: tuple[Any, ...]
    ) -> Iterator[Any]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Scattered data dies with the workers that hold it. A task's result is made again.
            held = self.client.submit(tuple, shared, pure=False)
        futures = [self.client.submit(_apply, function, item, held, pure=False) for item in items]
        try:
            for future in futures:
                yield future.result()
        except KilledWorker:
            raise BibclustError(
                "Several workers died on the same part of the job. Give them more memory."
            ) from None
        except CancelledError:
            raise BibclustError(
                "The Dask scheduler was lost. Start it, and run this again."
            ) from None
        finally:
            for future in (held, *futures):
                future.release()


def _apply(function: Callable[..., Any], item: Any, shared: tuple[Any, ...]) -> Any:
    return function(item, *shared)


def _unseen(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
