"""A project's summary and import report."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from bibclust.analyses.study import Needs, Study, derived, record_count


def info(study: Study) -> dict[str, Any]:
    """The import report and a summary of the analysis, as plain values fit for JSON."""
    counts, notes = _counts(study), study.snapshot.notes
    return counts | {
        "parameters": notes["parameters"],
        "files": notes["files"],
        "import": notes["account"],
        "advice": _advice(_counts(study.whole), notes),
    }


@derived(Needs.PEOPLE | Needs.SCOPE)
def _counts(study: Study) -> dict[str, Any]:
    def value(table: str, expression: pl.Expr, owner: str = "doc_id") -> Any:
        is_kept = study.scope.holds(owner)
        return (
            study.snapshot.tables[table]
            .query(lambda t: t.filter(is_kept).select(expression))
            .item()
        )

    is_record, size = pl.col("is_record"), pl.col("size").cast(pl.Float64)
    records = value("documents", is_record.sum())
    levels = study.clusters.group_by("level").agg(
        clusters=pl.len(),
        typical_size=(size.dot(size) / size.sum()).round(1),
        largest=pl.col("size").max(),
    )
    placed = value("memberships", (pl.col("is_primary") & (pl.col("level") == 0)).sum())
    return {
        "records": records,
        "cited_works": value("documents", pl.len()) - records,
        "citations": value("citations", pl.len(), "citing_id"),
        "citations_to_records": value(
            "citations",
            ((pl.col("cited_id") < record_count(study)) & study.scope.holds("cited_id")).sum(),
            "citing_id",
        ),
        "records_with_references": value("citations", pl.col("citing_id").n_unique(), "citing_id"),
        "records_with_abstracts": value("abstracts", pl.len()),
        "authors": value("authorships", pl.col("author_id").drop_nulls().n_unique()),
        "first_year": value("documents", pl.col("year").filter(is_record).min()),
        "last_year": value("documents", pl.col("year").filter(is_record).max()),
        "absorbed": value("absorbed", pl.len(), "absorbed_by"),
        "unplaced": records - placed,
        "levels": levels.sort("level").to_dicts(),
    }


def _advice(counts: dict[str, Any], notes: Mapping[str, Any]) -> list[str]:
    advice = []
    if not counts["citations"] and counts["levels"]:
        advice.append(
            "The records have no references, so they were clustered by their text alone. "
            "An export with cited references gives better clusters and local citation counts."
        )
    if counts["unplaced"]:
        advice.append(
            f"Unplaced records: {counts['unplaced']:,}. Nothing relates them to another record; "
            "they stay in every table, in no cluster."
        )
    if counts["records"] >= 1.1 * max(clustered := notes["records_clustered"], 1):
        advice.append(
            f"The collection has grown from {clustered:,} to {counts['records']:,} records since "
            "it was clustered. Cluster it again (bibclust recluster) for the best result."
        )
    return advice
