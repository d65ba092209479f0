"""A project's folder: Parquet files that never change, and a manifest that names the current ones.

A write adds files and then replaces the manifest in one step, so it takes effect whole or not at
all. It leaves a second copy of the manifest under a name of its own. Where a sync service brings
back an older manifest, that copy shows that there is newer work, and keeps it within reach.
"""

import json
import os
import re
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

import polars as pl
from filelock import FileLock, Timeout

from bibclust.core.arrays import in_threads
from bibclust.core.cache import READ_ERRORS, Cache, write_rows
from bibclust.core.corpus import SCHEMAS
from bibclust.core.snapshot import Ids, LazyTable, Plan, Snapshot
from bibclust.errors import ProjectError
from bibclust.project import migrations

T = TypeVar("T")

FORMAT = "bibclust project"
MANIFEST = "manifest.json"
CACHE = "cache"

_LOCK = ".lock"
_LOCK_SECONDS = 120
_OWN_FILE = re.compile(r"[a-z0-9_]*-[0-9a-f]{32}\.(parquet|json|tmp)")
_REVISIONS_KNOWN = 200
_TABLES = {*SCHEMAS, "clusters", "memberships", "absorbed", "labels"}
_NOTES = {"project_id", "tree_id", "files", "account", "parameters", "records_clustered"}


class Store:
    """Holds a project's latest snapshot, in a folder or, until it is saved, in memory."""

    def __init__(
        self,
        snapshot: Snapshot,
        cache: Cache,
        folder: Path | None = None,
        manifest: dict[str, Any] | None = None,
    ) -> None:
        self.snapshot = snapshot
        self.cache = cache
        self.folder = folder
        self._manifest = manifest or {}
        self._known = snapshot.numberings  # those by which the user of this store goes
        self._guard = threading.RLock()

    @classmethod
    def open(cls, folder: Path) -> "Store":
        manifest = _read_manifest(folder)
        return cls(_snapshot(folder, manifest, []), Cache(folder / CACHE), folder, manifest)

    def refresh(self) -> None:
        """Catch up with what other programs have written."""
        with self._guard:
            self._manifest, self.snapshot = self._latest()
            self._known = self.snapshot.numberings

    def update(self, edit: Callable[[Snapshot], tuple[Snapshot, T]], ids: Ids = "project") -> T:
        """Hold off other writers, and apply an edit to the latest that they have written.

        The edit gives the new snapshot and its own outcome. It is refused if another program has
        renumbered the `ids` that the edit goes by.
        """
        with self._guard, _locked(self.folder):
            manifest, latest = self._latest()
            stale = {k for k, token in latest.numberings.items() if token != self._known[k]}
            if stale & {ids, "project"}:
                raise _changed(self.folder)
            if self.folder is not None:
                _check_no_newer_work(self.folder, manifest)
            snapshot, outcome = edit(latest)
            if self.folder is not None:
                self._manifest = _write(self.folder, snapshot, manifest["revisions"])
                # Only what the replaced manifest named: any other file may be a colleague's.
                copies = map(_copy_name, manifest["revisions"])
                _clear(self.folder, [*manifest["tables"].values(), *copies], self._manifest)
            self.snapshot = snapshot
            self._known |= {k: token for k, token in snapshot.numberings.items() if k not in stale}
            return outcome

    def saved(self, folder: Path, *, overwrite: bool) -> "Store":
        """A store of the same snapshot in another folder."""
        check_destination(folder, overwrite=overwrite)
        with _locked(folder):
            check_destination(folder, overwrite=overwrite)  # now no writer can get in between
            # It descends from what it overwrites, whose remains after a crash are no newer work.
            overwritten = [Path(copy).stem.removeprefix("manifest-") for copy in _copies(folder)]
            manifest = _write(folder, self.snapshot, overwritten)
            _clear(folder, _own_files(folder), manifest)
        return Store(self.snapshot, self.cache.copied_to(folder / CACHE), folder, manifest)

    def _latest(self) -> tuple[dict[str, Any], Snapshot]:
        if self.folder is None or (manifest := _read_manifest(self.folder)) == self._manifest:
            return self._manifest, self.snapshot
        return manifest, _snapshot(self.folder, manifest, self.snapshot.tables.values())


def is_project(folder: Path) -> bool:
    """Whether the folder holds a project of any format version."""
    try:
        return bool(json.loads((folder / MANIFEST).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def is_project_file(path: Path) -> bool:
    is_named_so = path.name.lower() == MANIFEST or _OWN_FILE.fullmatch(path.name)
    return bool(is_named_so) and is_project(path.parent)


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse a place where writing a new project would cost the user something."""
    if is_project(folder) or _own_files(folder):
        if not overwrite:
            adding = ", or `bibclust add` to file new records into it" if is_project(folder) else ""
            raise ProjectError(
                f"{folder} already holds a project{_recovery(folder)}. "
                f"Use --overwrite to replace it{adding}."
            )
    elif folder.exists() and (folder.is_file() or {f.name for f in folder.iterdir()} - {_LOCK}):
        raise ProjectError(
            f"{folder} exists and is not a bibclust project, so it is left as it is. "
            "Name a new or empty folder."
        )


@contextmanager
def _locked(folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    lock = FileLock(folder / _LOCK, timeout=_LOCK_SECONDS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise ProjectError(
            f"{folder} is being written by another program. Try again when it is done."
        ) from error
    except OSError as error:
        raise _unwritable(folder, error) from error
    try:
        yield
    finally:
        lock.release()


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        if _own_files(folder):
            raise ProjectError(f"{folder} holds a project{_recovery(folder)}.")
        raise ProjectError(
            f"{folder} is not a bibclust project. Make one with `bibclust run FILES -o FOLDER`."
        )
    try:
        manifest: dict[str, Any] = {"revisions": []} | json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > migrations.FORMAT_VERSION:
            raise ProjectError(
                f"{folder} has project format {manifest['format_version']}, and this bibclust "
                f"reads up to {migrations.FORMAT_VERSION}. Upgrade bibclust to open it."
            )
        if manifest["notes"] and all(map(_OWN_FILE.fullmatch, manifest["tables"].values())):
            return manifest
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, f"{MANIFEST} is unreadable", {}) from error
    raise _damaged(folder, f"{MANIFEST} does not describe a project", {})


def _snapshot(folder: Path, manifest: dict[str, Any], loaded: Iterable[LazyTable]) -> Snapshot:
    known = {_file_name(table): table for table in loaded}
    tables = {
        name: known.get(file) or LazyTable(Path(file).stem, partial(_read, folder, file))
        for name, file in manifest["tables"].items()
    }
    try:
        latest = migrations.upgraded(
            Snapshot(tables, manifest["notes"]), manifest["format_version"]
        )
    except KeyError as error:
        raise _damaged(folder, f"{MANIFEST} lacks {error}", {}) from error
    if lost := (_TABLES - latest.tables.keys()) | (_NOTES - latest.notes.keys()):
        raise _damaged(folder, f"{MANIFEST} lacks {min(lost)!r}", {})
    return latest


def _read(folder: Path, file: str, plan: Plan) -> pl.DataFrame:
    try:
        return plan(pl.scan_parquet(folder / file, glob=False)).collect()
    except READ_ERRORS as error:
        manifest = _read_manifest(folder)
        if file not in manifest["tables"].values():
            raise _changed(folder) from error
        raise _damaged(folder, f"{file} is missing or unreadable", manifest) from error


def _write(folder: Path, snapshot: Snapshot, revisions: list[str]) -> dict[str, Any]:
    """Write the tables that the folder lacks, then the manifest and its copy."""
    revision = uuid.uuid4().hex
    manifest = {
        "format": FORMAT,
        "format_version": migrations.FORMAT_VERSION,
        "revisions": [*revisions[-_REVISIONS_KNOWN:], revision],
        "notes": dict(snapshot.notes),
        "tables": {name: _file_name(table) for name, table in snapshot.tables.items()},
    }
    new = [table for table in snapshot.tables.values() if not (folder / _file_name(table)).exists()]
    for table in new:
        table.whole()  # a migration reads other tables, and should not do so from many threads

    def write_table(table: LazyTable) -> None:
        with _durable(folder / _file_name(table)) as stream:
            write_rows(table.whole(), stream)

    def write_manifest(name: str) -> None:
        with _durable(folder / name) as stream:
            stream.write(json.dumps(manifest, indent=1).encode())

    try:
        in_threads(write_table, new)
        write_manifest(MANIFEST)
    except (OSError, pl.exceptions.ComputeError) as error:
        _remove(folder, map(_file_name, new))
        raise _unwritable(folder, error) from error
    with suppress(OSError):  # the change itself is safe
        write_manifest(_copy_name(revision))
    return manifest


@contextmanager
def _durable(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content appears at `path` only when all of it is on the disk."""
    draft = path.with_name(f"draft-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        _remove(path.parent, [draft.name])


def _clear(folder: Path, files: Iterable[str], manifest: dict[str, Any]) -> None:
    current = {*manifest["tables"].values(), _copy_name(manifest["revisions"][-1])}
    _remove(folder, set(files) - current)


def _remove(folder: Path, files: Iterable[str]) -> None:
    for file in files:
        with suppress(OSError):  # on Windows a reader may hold it
            (folder / file).unlink()


def _file_name(table: LazyTable) -> str:
    return f"{table.version}.parquet"


def _copy_name(revision: str) -> str:
    return f"manifest-{revision}.json"


def _own_files(folder: Path) -> list[str]:
    return [file.name for file in folder.glob("*") if _OWN_FILE.fullmatch(file.name)]


def _copies(folder: Path) -> list[str]:
    return [name for name in _own_files(folder) if name.endswith(".json")]


def _newer_work(folder: Path, manifest: dict[str, Any]) -> str | None:
    """The latest copy of a manifest from which this one does not descend."""
    known = {_copy_name(revision) for revision in manifest.get("revisions", [])}
    others = set(_copies(folder)) - known
    return max(others, key=lambda name: (folder / name).stat().st_mtime, default=None)


def _check_no_newer_work(folder: Path, manifest: dict[str, Any]) -> None:
    if newer := _newer_work(folder, manifest):
        raise ProjectError(
            f"{folder} holds work that its {MANIFEST} does not know of, as when a sync service "
            "brings back an older one. Nothing was changed. To go on from that work, copy "
            f"{newer} over {MANIFEST}. To give it up, delete {newer}."
        )


def _recovery(folder: Path) -> str:
    if is_project(folder):
        return ""
    copy = _newer_work(folder, {})
    return f" whose {MANIFEST} is lost" + (f" (to restore it, copy {copy})" if copy else "")


def _changed(folder: Path | None) -> ProjectError:
    return ProjectError(f"{folder or 'The project'} was changed by another program. Open it again.")


def _damaged(folder: Path, cause: str, manifest: dict[str, Any]) -> ProjectError:
    remedy = "Restore it from a backup, or make it again with `bibclust run` in a new folder."
    if copy := _newer_work(folder, manifest):
        remedy = f"Copy {copy} over {MANIFEST} to go on from its latest state."
    return ProjectError(f"The project {folder} is damaged: {cause}. {remedy}")


def _unwritable(folder: Path, error: Exception) -> ProjectError:
    cause = getattr(error, "strerror", None) or error
    return ProjectError(f"Cannot write to {folder}: {cause}. Nothing was changed.")
