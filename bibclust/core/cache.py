"""Results that can be derived again, kept in memory and in a folder that anyone may delete."""

import hashlib
import json
import shutil
import threading
import uuid
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import polars as pl

from bibclust.core.snapshot import LazyTable, Plan

T = TypeVar("T")
Tables: TypeAlias = dict[str, pl.DataFrame]

READ_ERRORS = OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException
_INDEX = "index.json"


class Address(NamedTuple):
    """Where a result lies. Writing one clears away those that it puts out of date."""

    generation: str
    """Stands for what all results rest on."""
    name: str
    version: str
    """Stands for what else this one rests on."""


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._held: dict[Hashable, tuple[Hashable, Any]] = {}
        self._locks: dict[Hashable, threading.RLock] = {}
        self._unwritten: dict[str, tuple[Address, Tables]] = {}

    def held(self, name: Hashable, version: Hashable, build: Callable[[], T]) -> T:
        """`build()`, kept in memory until another version is asked for."""
        entry = self._held.get(name)
        if entry is None or entry[0] != version:
            with self._locks.setdefault(name, threading.RLock()):  # a second thread waits for it
                entry = self._held.get(name)
                if entry is None or entry[0] != version:
                    entry = self._held[name] = version, build()
        return cast(T, entry[1])

    def stored(self, address: Address, build: Callable[[], Tables]) -> dict[str, LazyTable]:
        """`held`, for tables, which are also kept in the folder if it can be written."""

        @cache
        def built() -> dict[str, LazyTable]:
            tables = build()
            self._write(address, tables)
            return {name: LazyTable.of(name, rows) for name, rows in tables.items()}

        def read(name: str, file: Path, plan: Plan) -> pl.DataFrame:
            try:
                return plan(pl.scan_parquet(file, glob=False)).collect()
            except READ_ERRORS:  # cleared away since it was opened
                return built()[name].query(plan)

        def opened() -> dict[str, LazyTable]:
            files = self._intact_files(address).items()
            tables = {name: LazyTable(name, partial(read, name, file)) for name, file in files}
            return tables or built()

        return self.held(address.name, address, opened)

    def copied_to(self, folder: Path) -> "Cache":
        """A cache in a folder, with the tables that this one has built and had no folder for."""
        copy = Cache(folder)
        for address, tables in list(self._unwritten.values()):
            copy.stored(address, partial(dict, tables))
        return copy

    def _place(self, address: Address) -> Path:
        assert self._folder is not None
        generation, name, version = map(digest, address)
        return self._folder / f"generation-{generation}" / f"{name}-{version}"

    def _intact_files(self, address: Address) -> dict[str, Path]:
        """Nothing unless all are as they were written. Only a touched file is read to find out."""
        if self._folder is None:
            return {}
        place, files = self._place(address), {}
        try:
            for name, (time, checksum) in json.loads((place / _INDEX).read_bytes()).items():
                file = files[name] = place / _file_name(name)
                if file.stat().st_mtime_ns != time and _checksum(file) != checksum:
                    return {}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}
        return files

    def _write(self, address: Address, tables: Tables) -> None:
        if self._folder is None:
            self._unwritten[address.name] = address, tables
            return
        place = self._place(address)
        outdated = [
            *(other for other in self._folder.glob("generation-*") if other != place.parent),
            *place.parent.glob(f"{digest(address.name)}-*"),
        ]
        for folder in outdated:
            shutil.rmtree(folder, ignore_errors=True)
        draft, index = place.with_name(f"draft-{uuid.uuid4().hex}"), {}
        with suppress(OSError, pl.exceptions.ComputeError):  # read-only or full: memory will do
            for folder in self._folder, place.parent, draft:
                folder.mkdir(exist_ok=True)
            for name, rows in tables.items():
                file = draft / _file_name(name)
                write_rows(rows, file)
                index[name] = file.stat().st_mtime_ns, _checksum(file)
            (draft / _INDEX).write_text(json.dumps(index))
            draft.rename(place)
        shutil.rmtree(draft, ignore_errors=True)


def write_rows(rows: pl.DataFrame, file: Any) -> None:
    """In small row groups, so that a look-up reads little."""
    rows.write_parquet(file, compression="lz4", row_group_size=1 << 16)


def digest(value: object, length: int = 16) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:length]


def _file_name(table: str) -> str:
    """In the pattern of a project's own files, by which no reader takes it for an input."""
    return f"part-{digest(table, 32)}.parquet"


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())
