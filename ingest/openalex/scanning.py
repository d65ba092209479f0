"""Reading one part of a snapshot, a block at a time.

It leaves two kinds of file: the works that pass, and a ledger of every version that the part holds.
"""

import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import cast

import polars as pl
from isal import igzip, igzip_lib  # unpacks more than twice as fast as gzip

from bibclust.errors import InputError
from bibclust.files.output import writing
from bibclust.ingest.openalex.parts import Part, SnapshotSource
from bibclust.ingest.openalex.work_filter import WorkFilter
from bibclust.ingest.readers.json_records import decoded
from bibclust.ingest.readers.nested import fitted
from bibclust.ingest.readers.openalex import SCHEMA

VERSION = ["work", "updated", "part", "row"]
"""A work's number, and what orders its versions."""

_WORKS_A_FILE = 1_000
_VERSIONS_A_FILE = 500_000
_BLOCK_BYTES = 8 * 2**20
_BLOCK_ROWS = 10_000
_LINE_BYTES = 200 * 10**6
_ID = r'^\{\s*"id"\s*:\s*"([^"]*)"'
_UPDATED = r'"updated_date"\s*:\s*"([^"]*)"'
_PACKING = cast("type[Exception]", igzip_lib.IsalError)  # its stub declares an instance
_DAMAGE = (EOFError, OSError, _PACKING, pl.exceptions.PolarsError, pl.exceptions.PanicException)

Block = tuple[pl.DataFrame, pl.DataFrame | None]
"""The `id`, `updated_date` and `passes` of some works, and the whole of those that pass."""


def scan_part(
    numbered: tuple[int, Part], source: SnapshotSource, work_filter: WorkFilter, folder: Path
) -> Path:
    """The folder that holds a part's files. It appears whole or not at all, and is made once."""
    number, part = numbered
    if (result := folder / f"{number:06}-{zlib.crc32(repr(part).encode()):08x}").exists():
        return result
    with tempfile.TemporaryDirectory(dir=folder) as scratch, source.opened(part) as path:
        (draft := Path(scratch, "draft")).mkdir()
        ledger = _Spool(draft / ("removed" if part.lists_removals else "seen"), _VERSIONS_A_FILE)
        passed, row = _Spool(draft / "passed", _WORKS_A_FILE), 0
        for outline, works in _blocks(part, path, work_filter):
            versions = _versions(outline.with_row_index("row", row), number, part)
            ledger.add(versions.drop_nulls("work"))
            if works is not None:
                passed.add(works.hstack(versions.filter(outline["passes"])).drop_nulls("work"))
            row += outline.height
        ledger.flush()
        passed.flush()
        with suppress(OSError):  # a worker that was given up for dead may have got there first
            draft.rename(result)
    return result.resolve(strict=True)


@dataclass
class _Spool:
    """Gathers frames into numbered files of about `limit` rows."""

    stem: Path
    limit: int
    frames: list[pl.DataFrame] = field(default_factory=list)
    files: int = 0

    def add(self, frame: pl.DataFrame) -> None:
        self.frames.append(frame)
        if sum(map(len, self.frames)) >= self.limit:
            self.flush()

    def flush(self) -> None:
        if any(map(len, self.frames)):
            with writing(Path(f"{self.stem}-{self.files:06}.parquet")) as stream:
                pl.concat(self.frames).write_parquet(stream)
            self.frames, self.files = [], self.files + 1


def _versions(outline: pl.DataFrame, number: int, part: Part) -> pl.DataFrame:
    """A work without a date of its own has its folder's. A removal counts from its day's end."""
    dated = re.search(r"updated_date=([\d-]+)", part.path)
    text = pl.col("updated_date").fill_null(dated[1] if dated else "0001-01-01")
    time = text.str.extract(r"[T ](\d\d:\d\d:\d\d(?:\.\d+)?)").fill_null("00:00:00")
    updated = (text.str.head(10) + " " + time).str.to_datetime("%F %T%.f", strict=False)
    if part.lists_removals:
        updated = updated.dt.truncate("1d") + timedelta(days=1, microseconds=-1)
    versions = outline.select(
        work=pl.col("id").str.extract(r"(?:^|[Ww])([0-9]+)$").cast(pl.Int64, strict=False),
        updated=updated.dt.epoch("us").fill_null(-(2**62)),
        part=pl.lit(number, pl.UInt32),
        row="row",
    )
    if outline.height and not versions["work"].count():
        raise InputError(f"{part.path} holds no OpenAlex works. Name the folder `works`.")
    return versions


def _blocks(part: Part, path: Path, work_filter: WorkFilter) -> Iterator[Block]:
    try:
        if part.lists_removals:
            yield from _removals(path)
        elif part.path.endswith(".parquet"):
            yield from _parquet(path, work_filter)
        else:
            yield from _json_lines(path, work_filter)
    except _DAMAGE as error:
        reason = str(error).partition("\n")[0][:200]
        raise InputError(f"{part.path} cannot be read ({reason}). Download it again.") from None


def _outline(works: pl.DataFrame, work_filter: WorkFilter) -> pl.DataFrame:
    return fitted(works, work_filter.schema).select("id", "updated_date", passes=work_filter.passes)


def _parquet(path: Path, work_filter: WorkFilter) -> Iterator[Block]:
    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False, low_memory=True)
    wanted = [name for name in scan.collect_schema() if name in {*SCHEMA, *work_filter.schema}]
    # Polars's own batches read so far ahead that memory grows with the file.
    for start in range(0, scan.select(pl.len()).collect().item(), _BLOCK_ROWS):
        works = scan.select(wanted).slice(start, _BLOCK_ROWS).collect()
        outline = _outline(works, work_filter)
        yield outline, fitted(works.filter(outline["passes"]), SCHEMA).drop("line")


def _json_lines(path: Path, work_filter: WorkFilter) -> Iterator[Block]:
    """Parsing is the slow step, so a work that plainly fails gives only its id and date."""
    line = pl.col("line")
    is_plain = (line.str.count_matches(_UPDATED) <= 1) & line.str.contains(r"\}\s*$")
    for block in _blocks_of_lines(path):
        lines = pl.read_lines(block).filter(line.str.contains(r"\S"))
        lines = lines.with_columns(
            id=line.str.extract(_ID), updated_date=line.str.extract(_UPDATED), passes=False
        ).with_row_index("at")
        unsure = lines.filter(work_filter.may_pass(line) | ~is_plain | pl.col("id").is_null())
        parsed = _outline(decoded(unsure["line"], work_filter.schema), work_filter).with_columns(
            unsure["at"]
        )
        outline = lines.drop("line").update(parsed, on="at", include_nulls=True).drop("at")
        yield outline, decoded(unsure["line"].filter(parsed["passes"]), SCHEMA)


def _removals(path: Path) -> Iterator[Block]:
    """From `work_id` and `deleted_date`, or the older `id` and `merge_date`."""
    header = b""
    for block in _blocks_of_lines(path):
        table = pl.read_csv(header + block, infer_schema=False)
        header = header or block.partition(b"\n")[0] + b"\n"
        names = ("work_id", "deleted_date") if "work_id" in table else ("id", "merge_date")
        yield table.select(id=names[0], updated_date=pl.col(names[1]).fill_null("9999-01-01")), None


def _blocks_of_lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw:
        stream = igzip.open(raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        while block := stream.read(_BLOCK_BYTES):
            rest = stream.readline(_LINE_BYTES)
            if len(rest) == _LINE_BYTES:
                raise OSError(f"a line is longer than {_LINE_BYTES // 10**6} MB")
            yield block + rest
