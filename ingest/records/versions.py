"""Versions: records as single files state them, in an order that owes nothing to the files'."""

from dataclasses import replace
from zlib import crc32

import numpy as np
import polars as pl

from bibclust.core.schema import ID, Schema
from bibclust.ingest import batch as batches
from bibclust.ingest.batch import Batch

DATABASES = (
    *("wos", "scopus", "pubmed", "crossref", "openalex"),
    *("dimensions", "lens", "semanticscholar"),
)
"""Sources whose ids mean the same in every file, in the order in which their fields are trusted."""

SCHEMA: Schema = {
    **{k: v for k, v in batches.SCHEMAS["records"].items() if k not in {"row", "line", "abstract"}},
    "first_author": pl.String,
    "fingerprint": pl.UInt64,
    "doc_id": ID,
}

_PARTS = [name for name, schema in batches.SCHEMAS.items() if "row" in schema and name != "records"]


def trust_order() -> list[pl.Expr]:
    """Sort keys that put the most trusted version first: a final one before an early-access one."""
    trust = pl.col("source").replace_strict(
        DATABASES, range(len(DATABASES)), default=len(DATABASES)
    )
    is_early = pl.col("volume").is_null() & pl.col("first_page").is_null()
    return [is_early, trust, pl.col("source"), pl.col("key"), pl.col("fingerprint")]


def unseen_versions(batch: Batch, known: pl.DataFrame) -> tuple[pl.DataFrame, Batch]:
    """The batch's versions in trust order, and the batch without those that were added before."""
    first_authors = batch.authors.group_by("row").agg(
        first_author=pl.col("name").get(pl.col("position").arg_min())
    )
    versions = (
        batch.records.with_columns(fingerprint=_fingerprints(batch))
        .join(known, on=["file", "fingerprint"], how="anti", nulls_equal=True)
        .join(first_authors, on="row", how="left")
        .sort(*trust_order(), "file", "row")
    )
    if versions.height == batch.records.height:
        return versions, batch
    is_unseen = pl.col("row").is_in(versions["row"].implode())
    return versions, replace(batch, **{n: getattr(batch, n).filter(is_unseen) for n in _PARTS})


def _fingerprints(batch: Batch) -> pl.Series:
    """A hash of all that a version says. Another polars may hash differently, to no ill effect."""
    totals = np.zeros(batch.records.height, np.uint64)
    for table in [batch.records.drop("file", "line"), *(getattr(batch, name) for name in _PARTS)]:
        for column in table.drop("row"):
            if column.null_count() < column.len():
                texts = column.list.join(" ") if column.dtype == pl.List else column
                plain = texts.cast(pl.String) if texts.dtype == pl.Enum else texts
                np.add.at(
                    totals,
                    table["row"].to_numpy(),
                    plain.hash(crc32(column.name.encode())).to_numpy(),
                )
    return pl.Series(totals[batch.records["row"].to_numpy()])
