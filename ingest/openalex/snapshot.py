"""Filtering a snapshot into a collection, in memory that depends on the size of neither."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

import polars as pl
from filelock import FileLock, Timeout

from bibclust.core.workers import for_workers, spread
from bibclust.errors import InputError
from bibclust.files.output import cannot_write, writing
from bibclust.ingest.openalex.parts import SnapshotSource
from bibclust.ingest.openalex.query import WorksQuery
from bibclust.ingest.openalex.scanning import VERSION, scan_part
from bibclust.ingest.openalex.work_filter import WorkFilter
from bibclust.progress import announce

_VERSIONS_AT_ONCE = 2_000_000
_WORKS_A_FILE = 2_000
_OWN_FILE = re.compile(r"works-\d{6}\.parquet|\.DS_Store|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Selection:
    """What the snapshot filter read and kept."""

    folder: Path
    parts: int
    absent_parts: int
    """Listed in the snapshot's manifest, but not there."""
    versions_read: int
    works: int
    outdated: int
    """Versions that passed the filter, but were replaced by a newer one or deleted."""


def select(
    source: SnapshotSource, query: WorksQuery, output: Path, *, overwrite: bool
) -> Selection:
    """Write the works whose newest version fits the query to a folder of Parquet files."""
    work_filter = WorkFilter.of(query)
    _check_output(output, overwrite)
    parts, absent = source.parts()
    with _workspace(output, sha256(repr((source, query)).encode()).hexdigest()) as scratch:
        for_workers([scratch] if source.is_remote else [scratch, Path(source.location)])
        announce(stage := "Filtering the snapshot")
        folders = spread(scan_part, enumerate(parts), source, work_filter, scratch, stage=stage)
        passed, seen, removed = (
            [file for folder in folders for file in sorted(folder.glob(f"{kind}-*"))]
            for kind in ("passed", "seen", "removed")
        )
        draft = scratch / "collection"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        works = _keep_newest(passed, seen + removed, draft)
        read, outdated = sum(map(_height, seen)), sum(map(_height, passed)) - works
        if works:
            _check_output(output, overwrite)
            if output.exists():
                output.rename(scratch / "replaced")
            draft.rename(output)
    if not works:
        raise InputError(f"None of the {read:,} works in {source.location} fits the request.")
    return Selection(
        output, sum(not p.lists_removals for p in parts), absent, read, works, outdated
    )


def _keep_newest(passed: Sequence[Path], ledgers: Sequence[Path], folder: Path) -> int:
    """Write out the versions that no other beats, whether or not that other passed the filter."""
    works, numbers, done = 0, count(), 0
    for files in _in_groups(passed, _VERSIONS_AT_ONCE):
        announce("Keeping the newest versions", done / len(passed))
        newest = pl.concat(pl.read_parquet(file, columns=VERSION, glob=False) for file in files)
        for ledger in ledgers:
            newest = _unbeaten(newest, pl.read_parquet(ledger, glob=False))
        for few in _in_groups(files, _WORKS_A_FILE):
            table = pl.concat(pl.read_parquet(file, glob=False) for file in few)
            table = table.join(newest, ["part", "row"], "semi", maintain_order="left")
            if table.height:
                with writing(folder / f"works-{next(numbers):06}.parquet") as stream:
                    table.drop(VERSION).write_parquet(stream)
        works, done = works + newest.height, done + len(files)
    return works


def _unbeaten(versions: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    is_later = pl.lit(False)
    for name in reversed(VERSION[1:]):
        ours, theirs = pl.col(name), pl.col(f"{name}_right")
        is_later = (theirs > ours) | (theirs == ours) & is_later
    beaten = versions.join(others, "work").filter(is_later)
    return versions.join(beaten, ["part", "row"], "anti") if beaten.height else versions


def _in_groups(files: Sequence[Path], rows: int) -> Iterator[list[Path]]:
    """Runs of files that have just over `rows` rows together."""
    group, held = [], 0
    for file in files:
        group.append(file)
        if (held := held + _height(file)) >= rows:
            yield group
            group, held = [], 0
    if group:
        yield group


def _height(file: Path) -> int:
    return int(pl.scan_parquet(file, glob=False).select(pl.len()).collect().item())


def _check_output(output: Path, overwrite: bool) -> None:
    names = [path.name for path in output.iterdir()] if output.is_dir() else []
    if output.is_file() or not all(map(_OWN_FILE.fullmatch, names)):
        raise InputError(f"{output} exists and is not a filtered snapshot. Name a new folder.")
    if names and not overwrite:
        raise InputError(f"{output} already holds works. Replace them with --overwrite.")


@contextmanager
def _workspace(output: Path, request: str) -> Iterator[Path]:
    """A hidden folder beside the output, which stays after a failure for the next try to use."""
    root = output.resolve().parent / f".{output.resolve().name}.unfinished"
    scratch = root / request[:16]
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "lock", timeout=0):
            for other in root.iterdir():
                if other.is_dir() and other != scratch:
                    shutil.rmtree(other)
            scratch.mkdir(exist_ok=True)
            yield scratch
    except Timeout:
        raise InputError(f"Another filter is writing {output}. Wait for it to end.") from None
    except OSError as error:
        raise cannot_write(output, error) from None
    shutil.rmtree(root, ignore_errors=True)
