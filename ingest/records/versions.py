"""Versions: records as single files state them, in an order that owes nothing to the files'."""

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

SCHEMA: Schema = {**batches.SCHEMAS["records"], "first_author": pl.String, "doc_id": ID}

_PREPRINT_SERVER = (
    r"(?i)rxiv|preprint|^(?:ssrn|research square|authorea|corr$|social science research network)"
)
# arXiv, Research Square, SSRN, Preprints.org, ChemRxiv, TechRxiv, Authorea, the OSF's servers, and
# bioRxiv and medRxiv, whose publisher's journals have letters after the slash.
_PREPRINT_DOI = (
    r"^10\.(?:48550/|21203/|2139/|20944/|26434/|36227/|22541/|1101/[0-9])|osf\.io/|preprint"
)


def is_preprint() -> pl.Expr:
    """A database may leave a preprint's DOI on the article, which then has a volume."""
    return pl.any_horizontal(
        pl.col("type") == "preprint",
        pl.col("venue").str.contains(_PREPRINT_SERVER) & pl.col("first_page").is_null(),
        pl.col("doi").str.contains(_PREPRINT_DOI) & pl.col("volume").is_null(),
    ).fill_null(False)


def trust_order() -> list[pl.Expr]:
    """Sort keys that put a final version before an early-access one, and that before a preprint."""
    trust = pl.col("source").replace_strict(
        DATABASES, range(len(DATABASES)), default=len(DATABASES)
    )
    is_early = pl.col("volume").is_null() & pl.col("first_page").is_null()
    return [is_preprint(), is_early, trust, pl.col("source"), pl.col("key")]


def versions_of(batch: Batch) -> pl.DataFrame:
    """The batch's records in trust order, with `first_author` and `fingerprint`."""
    first_authors = batch.authors.group_by("row").agg(
        first_author=pl.col("name").get(pl.col("position").arg_min())
    )
    return (
        batch.records.with_columns(fingerprint=fingerprints(batch))
        .join(first_authors, on="row", how="left")
        .sort(*trust_order(), "fingerprint", "first_author", "row")
    )


def fingerprints(batch: Batch) -> pl.Series:
    """A hash of all that each record says. Another polars may hash differently."""
    totals = np.zeros(batch.records.height, np.uint64)
    for name in batches.BY_ROW:
        table = getattr(batch, name)
        for column in table.drop("row", "file", "line", strict=False):
            if column.null_count() < column.len():
                texts = column.list.join(" ") if column.dtype == pl.List else column
                plain = texts.cast(pl.String) if texts.dtype == pl.Enum else texts
                # A missing value counts for nothing, whatever other records have in its column.
                hashes = plain.hash(crc32(column.name.encode())) * plain.is_not_null()
                np.add.at(totals, table["row"].to_numpy(), hashes.to_numpy())
    return pl.Series(totals[batch.records["row"].to_numpy()])
