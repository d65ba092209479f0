"""What a reader makes of one file, and how the files of an import become one batch.

Exports come as dozens or thousands of small files. So each file is only split into fields, and
the fields of all the files from one database are then mapped together.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from bibclust.files import Table
from bibclust.ingest.batch import Batch, FileReport, Problem
from bibclust.ingest.readers.report import completed

_SHEET_CELL = (32_759, 32_767)  # the characters at which Excel cuts a cell, from text or not

Mapper = Callable[[pl.DataFrame], Batch]
"""Turns fields, with each record's `row`, `file` and `line`, into a batch."""

Origin = tuple[Mapper, Callable[[pl.DataFrame], pl.DataFrame]]
"""A mapper, and the step that names a format's fields as that mapper expects them."""


@dataclass(frozen=True)
class Parsed:
    """A file's report so far, and its records' raw fields under the mapper that they need."""

    report: FileReport
    fields: Mapping[Mapper, pl.DataFrame] = field(default_factory=dict)


def passed_over(name: str, reason: str) -> Parsed:
    return Parsed(FileReport(name, None, problems=(Problem(None, reason),)))


def table_report(table: Table, format: str, *more: Problem) -> FileReport:
    problems = [Problem(line, f"skipped: {reason}") for line, reason in table.skipped]
    if table.ends_early and table.rows.height:
        problems.append(Problem(table.rows["line"][-1], "the file ends in the middle of this row"))
    lengths = pl.col(table.headers).str.len_bytes()
    long = table.rows.filter(pl.max_horizontal(lengths) >= _SHEET_CELL[0])
    is_full = pl.col(table.headers).str.len_chars().is_in(_SHEET_CELL)
    reason = "a spreadsheet seems to have cut a long cell; use the file as it was downloaded"
    problems += [Problem(line, reason) for line in long.filter(pl.any_horizontal(is_full))["line"]]
    return FileReport(table.name, format, problems=(*problems, *more))


def by_origin(
    report: FileReport, records: pl.DataFrame, origin: pl.Expr, origins: Mapping[str, Origin]
) -> Parsed:
    """For a reference manager's file, whose records may come from several databases."""
    parts = records.with_columns(origin=origin).partition_by("origin", as_dict=True)
    fields = {}
    for (name,), part in parts.items():
        mapper, named = origins[str(name)]
        fields[mapper] = named(part)
        if len(parts) == 1:
            report = replace(report, format=f"{name} {report.format}".strip())
    return Parsed(report, fields)


def batch_of(files: Sequence[Parsed]) -> Batch:
    parts: dict[Mapper, list[pl.DataFrame]] = {}
    for file in files:
        for mapper, fields in file.fields.items():
            named = fields.drop("row", strict=False).with_columns(file=pl.lit(file.report.name))
            parts.setdefault(mapper, []).append(named)
    batch = Batch.concat(
        [
            mapper(pl.concat(fields, how="diagonal").with_row_index("row"))
            for mapper, fields in parts.items()
        ]
    )
    return replace(batch, files=completed([file.report for file in files], batch))
