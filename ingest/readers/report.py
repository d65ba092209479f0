"""What was read from a file, and what to do if its references are missing."""

from dataclasses import replace

import polars as pl

from bibclust.ingest.batch import Batch, Problem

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


def reported(batch: Batch) -> Batch:
    """The batch of one file, with the counts and advice filled into its report."""
    (report,) = batch.files
    problems = tuple(sorted(report.problems, key=lambda p: p.line or 0)[:_LISTED_PROBLEMS])
    if unlisted := len(report.problems) - len(problems):
        problems += (Problem(None, f"and {unlisted:,} more problems"),)
    report = replace(
        report,
        records=batch.records.height,
        references=batch.references.height + batch.links.height,
        problems=problems,
        advice=report.advice + _advice(batch),
    )
    return replace(batch, files=(report,))


def _advice(batch: Batch) -> tuple[str, ...]:
    if batch.records.is_empty():
        return ()
    source = batch.records["source"][0]
    remedy = _REMEDIES.get(source, _ELSEWHERE)
    if batch.references.is_empty():
        return (f"The file has no references. {remedy}",)
    counts = batch.references.group_by("row").len("listed")
    lists = batch.records.select("row", "declared_references").join(counts, "row", "left")
    listed, declared = pl.col("listed").fill_null(0), pl.col("declared_references")
    # The declared count is often one or two too high in a sound export.
    if short := lists.filter(listed < 0.8 * declared - 2).height:
        share = f"{short:,} of {len(lists):,} records"
        return (f"{share} list far fewer references than they declare. {remedy}",)
    longest, typical = counts.select(listed.max(), typical=listed.median()).row(0)
    if source == "scopus" and len(counts) >= 20 and 8 <= longest <= 12 and typical > longest / 2:
        return (
            "The reference lists are cut off at about 10 a record, as in some recent Scopus "
            f"exports. Try exporting again, or fill them up: {_ELSEWHERE}",
        )
    return ()


def without_needless_advice(batch: Batch) -> Batch:
    """A table needs no references of its own when a list of citations comes with it."""
    if batch.links.is_empty():
        return batch
    files = [replace(file, advice=()) if file.format == "table" else file for file in batch.files]
    return replace(batch, files=tuple(files))
