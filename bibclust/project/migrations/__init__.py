"""Opening a project of an earlier format. Its folder changes only when it is next written to."""

from importlib import import_module

from bibclust.core.snapshot import Snapshot

FORMAT_VERSION = 2


def upgraded(snapshot: Snapshot, version: int) -> Snapshot:
    """The module `format_N` turns a snapshot of format N into one of the next."""
    for earlier in range(max(version, 1), FORMAT_VERSION):
        snapshot = import_module(f"{__name__}.format_{earlier}").upgraded(snapshot)
    return snapshot
