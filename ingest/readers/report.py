"""What was read from a file, and what to do if its references are missing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from bibclust.files.file import File
from bibclust.ingest.batch import Batch, FileReport, Problem

_LISTED_PROBLEMS = 100
_ELSEWHERE = "Add an export of the same papers from Web of Science, Scopus or OpenAlex."
_REMEDIES = {
    "wos": 'Export again from the Core Collection as "Plain text file", with the record content '
    '"Full Record and Cited References".',
    "scopus": 'Export again as CSV, and tick "Include references" under "Other information".',
    "openalex": 'Download the works with "bibclust fetch", which includes their references.',
    "lens": 'Export again with the field "References" ticked.',
    "dimensions": 'Export again with "Export for bibliometric mapping".',
    "semanticscholar": 'Ask the API for the field "references".',
    "table": 'Add a "references" column, or a list of citations with "citing" and "cited".',
}


def with_encoding(report: FileReport, file: File) -> FileReport:
    advice = (*report.advice, *filter(None, [file.doubt]))
    return replace(report, encoding=file.encoding, advice=advice)


def completed(reports: Sequence[FileReport], batch: Batch) -> tuple[FileReport, ...]:
    """The reports with their counts and advice, and with the problems that mapping has found."""
    tallies = {tally["file"]: tally for tally in _tallies(batch).iter_rows(named=True)}
    found = {report.name: report.problems for report in batch.files}
    whole = []
    for report in reports:
        report = replace(report, problems=_listed(report.problems + found.get(report.name, ())))
        if tally := tallies.get(report.name):
            # A table needs no references of its own when a list of citations comes with it.
            is_served = tally["source"] == "table" and batch.links.height
            advice = () if is_served else _advice(tally)
            counts = {"records": tally["records"], "references": tally["references"]}
            report = replace(report, **counts, advice=report.advice + advice)
        whole.append(report)
    return tuple(whole)


def _listed(problems: tuple[Problem, ...]) -> tuple[Problem, ...]:
    listed = tuple(sorted(problems, key=lambda problem: problem.line or 0)[:_LISTED_PROBLEMS])
    unlisted = len(problems) - len(listed)
    return (*listed, Problem(None, f"and {unlisted:,} more problems")) if unlisted else listed


def _tallies(batch: Batch) -> pl.DataFrame:
    counts = pl.Series("listed", np.bincount(batch.references["row"], minlength=len(batch.records)))
    lists = batch.records.select("file", "source", "declared_references")
    listed = pl.col("listed")
    # The declared count is often one or two too high in a sound export.
    is_short = listed.fill_null(0) < 0.8 * pl.col("declared_references") - 2
    return (
        lists.with_columns(counts.replace(0, None))
        .group_by("file")
        .agg(
            pl.col("source").first(),
            records=pl.len(),
            references=listed.sum(),
            short=is_short.sum(),
            lists=listed.count(),
            longest=listed.max(),
            typical=listed.median(),
        )
    )


def _advice(tally: dict[str, Any]) -> tuple[str, ...]:
    remedy = _REMEDIES.get(tally["source"], _ELSEWHERE)
    if not tally["references"]:
        return (f"The file has no references. {remedy}",)
    if tally["short"] >= 0.05 * tally["records"]:  # a few such records are the database's own gaps
        share = f"{tally['short']:,} of {tally['records']:,} records"
        return (f"{share} list far fewer references than they declare. {remedy}",)
    is_level = tally["lists"] >= 20 and 8 <= tally["longest"] <= 12 and tally["typical"] > 6
    if tally["source"] == "scopus" and is_level:
        return (
            "The reference lists are cut off at about 10 a record, as in some recent Scopus "
            f"exports. Export again; if that does not help: {_ELSEWHERE}",
        )
    return ()
