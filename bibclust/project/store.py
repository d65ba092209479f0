"""A project's folder: immutable Parquet files, and a manifest that names the current ones.

A change writes new files and then replaces the manifest in one step, so it takes effect whole or
not at all. Files that the manifest no longer names are removed afterwards.
"""

import json
import os
import re
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import polars as pl
from filelock import FileLock, Timeout

from bibclust.core.arrays import in_threads
from bibclust.errors import ProjectError

FORMAT = "bibclust project"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CACHE = "cache/"
"""Prefix of tables that can be rebuilt from the others, and go when those change."""

_LOCK = ".lock"
_LOCK_SECONDS = 120
_OWN_FILE = re.compile(r"[a-z0-9_]*-[0-9a-f]{32}\.(parquet|tmp)")


@dataclass
class Change:
    """What a write will do. A table set to None is removed."""

    notes: dict[str, Any]
    tables: dict[str, pl.DataFrame | None] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)
    """Prefixes of stored tables to remove, such as `CACHE`."""
    ready: dict[str, bytes] = field(default_factory=dict)
    """The files of those `tables` that have been `encoded` beforehand."""


class Store:
    """Named tables and JSON `notes`, in a folder or, without one, in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.notes: dict[str, Any] = {}
        self._files: dict[str, str] = {}
        self._loaded: dict[str, pl.DataFrame] = {}  # by file name, so never out of date
        self._manifest: dict[str, Any] = {}  # as last read from the folder
        self._guard = threading.RLock()
        self._writing = False

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def names(self) -> list[str]:
        return list(self._files)

    def version(self, name: str) -> str | None:
        """A token that changes whenever the table does."""
        return self._files.get(name)

    def table(self, name: str) -> pl.DataFrame:
        file = self._files[name]
        table = self._loaded.get(file)
        if table is None:
            table = self._loaded[file] = self.query(name, lambda rows: rows)
        return table

    def tables(self, prefix: str = "") -> dict[str, pl.DataFrame]:
        """The tables whose names start with `prefix`, by the rest of their names."""
        names = [name for name in self._files if name.startswith(prefix)]
        return {name.removeprefix(prefix): self.table(name) for name in names}

    def query(self, name: str, plan: Callable[[pl.LazyFrame], pl.LazyFrame]) -> pl.DataFrame:
        """Part of a table, reading no more of its file than `plan` needs."""
        file = self._files[name]
        if (table := self._loaded.get(file)) is not None:
            return plan(table.lazy()).collect()
        assert self.folder is not None
        try:
            return plan(pl.scan_parquet(self.folder / file, glob=False)).collect()
        except (OSError, pl.exceptions.ComputeError, pl.exceptions.PanicException) as error:
            if file not in _read_manifest(self.folder)["tables"].values():
                raise ProjectError(
                    f"{self.folder} was changed by another program. Open it again."
                ) from error
            raise _damaged(self.folder, f"{file} is missing or unreadable") from error

    def refresh(self) -> None:
        """Catch up with the manifest on disk."""
        if self.folder is not None:
            with self._guard:
                manifest = _read_manifest(self.folder)
                if manifest != self._manifest:
                    self._manifest = manifest
                    self._adopt(_usable(self.folder, manifest["tables"]), manifest["notes"])

    def require(self, tables: Iterable[str], notes: Iterable[str]) -> None:
        """Refuse a project whose manifest has lost any of these."""
        lost = [name for name in tables if name not in self] + [
            n for n in notes if n not in self.notes
        ]
        if lost:
            raise _damaged(self.folder, f"{MANIFEST} lacks {lost[0]!r}")

    @contextmanager
    def change(self, *, replace: bool = False) -> Iterator[Change]:
        """Hold off other writers, catch up with them, and apply the change if the block succeeds.

        With `replace` the change starts from an empty project.
        """
        with self._guard, self._locked():
            if not replace:
                self._manifest = {}  # forgets the tables that `hold` took, which have no file
                self.refresh()
            change = Change({}, stale=[""]) if replace else Change(deepcopy(self.notes))
            yield change
            self._apply(change)

    def hold(self, tables: dict[str, pl.DataFrame]) -> None:
        """Serve tables that could not be written from memory, until the folder next changes."""
        with self._guard:
            for name, table in tables.items():
                if name not in self._files:
                    file = _new_file(name, "parquet")
                    self._loaded[file] = table
                    self._files = self._files | {name: file}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self._writing:
            raise ProjectError("A change cannot start inside another.")
        lock = self.folder and FileLock(self.folder / _LOCK, timeout=_LOCK_SECONDS)
        try:
            if self.folder and lock:
                self.folder.mkdir(parents=True, exist_ok=True)
                lock.acquire()
        except Timeout as error:
            raise ProjectError(
                f"{self.folder} is being written by another program. Try again when it is done."
            ) from error
        except OSError as error:
            raise _unwritable(self.folder, error) from error
        self._writing = True
        try:
            yield
        finally:
            self._writing = False
            if lock:
                lock.release()

    def _apply(self, change: Change) -> None:
        files = {
            name: file
            for name, file in self._files.items()
            if name not in change.tables and not name.startswith(tuple(change.stale))
        }
        new: dict[str, pl.DataFrame] = {}
        for name, table in change.tables.items():
            if table is not None:
                files[name] = _new_file(name, "parquet")
                new[files[name]] = table
        if self.folder is not None:
            manifest = {"format": FORMAT, "format_version": FORMAT_VERSION}
            contents = new | {files[name]: file for name, file in change.ready.items()}
            _commit(self.folder, contents, manifest | {"notes": change.notes, "tables": files})
        self._loaded |= new
        self._adopt(files, change.notes)

    def _adopt(self, files: dict[str, str], notes: dict[str, Any]) -> None:
        self._files, self.notes = files, notes
        self._loaded = {f: self._loaded[f] for f in files.values() if f in self._loaded}


def encoded(table: pl.DataFrame) -> bytes:
    """A table's file, for a job that has a core to spare before it saves."""
    _write(table, stream := BytesIO())
    return stream.getvalue()


def is_project(folder: Path) -> bool:
    """Whether the folder holds a project of any format version."""
    try:
        return bool(json.loads((folder / MANIFEST).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse a place where writing a new project would cost the user something."""
    if is_project(folder):
        if not overwrite:
            raise ProjectError(
                f"{folder} already holds a project. Use --overwrite to replace it, "
                "or `bibclust add` to file new records into it."
            )
    elif folder.exists() and (
        not folder.is_dir()
        or any(f.name != _LOCK and not _OWN_FILE.fullmatch(f.name) for f in folder.iterdir())
    ):
        raise ProjectError(
            f"{folder} exists and is not a bibclust project, so it is left as it is. "
            "Name a new or empty folder."
        )


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise ProjectError(
            f"{folder} is not a bibclust project. Make one with `bibclust run FILES -o FOLDER`."
        )
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ProjectError(
                f"{folder} has project format {manifest['format_version']}, and this bibclust "
                f"reads up to {FORMAT_VERSION}. Upgrade bibclust to open it."
            )
        if manifest["notes"] and all(map(_OWN_FILE.fullmatch, manifest["tables"].values())):
            return manifest
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, f"{MANIFEST} is unreadable") from error
    raise _damaged(folder, f"{MANIFEST} does not describe a project")


def _usable(folder: Path, files: dict[str, str]) -> dict[str, str]:
    """Without the cache, if someone has deleted a part of it to save space."""
    cached = {name for name in files if name.startswith(CACHE)}
    is_whole = all((folder / files[name]).exists() for name in cached)
    return files if is_whole else {name: files[name] for name in files if name not in cached}


def _commit(
    folder: Path, new: Mapping[str, pl.DataFrame | bytes], manifest: dict[str, Any]
) -> None:
    def write(file: str) -> None:
        with _durable(folder / file) as stream:
            _write(new[file], stream)

    draft = _new_file("manifest", "tmp")
    try:
        in_threads(write, new)
        with _durable(folder / draft) as stream:
            stream.write(json.dumps(manifest, indent=1).encode())
        (folder / draft).replace(folder / MANIFEST)
    except (OSError, pl.exceptions.ComputeError) as error:
        _remove(folder, {*new, draft})
        raise _unwritable(folder, error) from error
    present = {file.name for file in folder.iterdir() if _OWN_FILE.fullmatch(file.name)}
    _remove(folder, present - set(manifest["tables"].values()))


def _write(content: pl.DataFrame | bytes, stream: IO[bytes]) -> None:
    if isinstance(content, bytes):
        stream.write(content)
    else:
        content.write_parquet(stream, compression="lz4", row_group_size=1 << 16)


@contextmanager
def _durable(path: Path) -> Iterator[Any]:
    with path.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def _remove(folder: Path, files: set[str]) -> None:
    for file in files:
        with suppress(OSError):  # on Windows a reader may hold it; the next write tries again
            (folder / file).unlink()


def _new_file(name: str, extension: str) -> str:
    return f"{re.sub('[^a-z0-9]+', '_', name.lower())[:40]}-{uuid.uuid4().hex}.{extension}"


def _damaged(folder: Path | None, cause: str) -> ProjectError:
    return ProjectError(
        f"The project {folder} is damaged: {cause}. "
        "Restore it from a backup, or make it again with `bibclust run` in a new folder."
    )


def _unwritable(folder: Path | None, error: Exception) -> ProjectError:
    cause = getattr(error, "strerror", None) or error
    return ProjectError(f"Cannot write to {folder}: {cause}. Nothing was changed.")
