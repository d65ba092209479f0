"""Files from reference managers, whose records may come from several databases."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import polars as pl

from bibclust.ingest.batch import Batch, FileReport

Mapper = Callable[[FileReport, pl.DataFrame], Batch]


def by_origin(
    report: FileReport, records: pl.DataFrame, origin: pl.Expr, mappers: Mapping[str, Mapper]
) -> Batch:
    """Read each record as its database wrote it. `origin` gives a key of `mappers`."""
    parts = records.drop("row").with_columns(origin=origin).partition_by("origin", as_dict=True)
    unreported = replace(report, problems=())
    batch = Batch.concat(
        [
            mappers[str(name)](unreported, part.with_row_index("row"))
            for (name,), part in parts.items()
        ]
    )
    names = [name for (name,) in parts]
    format = f"{names[0]} {report.format}".strip() if len(names) == 1 else report.format
    problems = (*report.problems, *(problem for file in batch.files for problem in file.problems))
    return replace(batch, files=(replace(report, format=format, problems=problems),))
