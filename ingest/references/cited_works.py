"""Describing a work that is only cited, from the variants in which it is cited."""

import numpy as np
import polars as pl

from bibclust.core.corpus import SCHEMAS
from bibclust.core.schema import conform
from bibclust.ingest.references.resolving import Resolved

_FILLED = ["doi", "title", "year", "first_author", "venue", "volume", "first_page"]


def describe_works(resolved: Resolved, record_count: int) -> pl.DataFrame:
    """The cited works, each field from the commonest variant that has it."""
    numbers = resolved.works[resolved.parsed["doc_id"].to_numpy()]
    variants = resolved.parsed.select(
        *("count", "text", *_FILLED),
        id=pl.when("is_id").then("text"),
        reference=pl.when(~pl.col("is_id")).then("text"),
        doc_id=numbers,
    )
    is_cited_work = numbers >= record_count
    has_others = np.bincount(numbers + 1)[numbers + 1] > 1
    fields = [*_FILLED, "id", "reference"]
    several = (
        variants.filter(is_cited_work & has_others)
        .sort("count", pl.col("text").str.len_bytes(), "text", descending=True)
        .group_by("doc_id")
        .agg(pl.col(fields).first(ignore_nulls=True))
        .sort("doc_id")
    )
    single = variants.filter(is_cited_work & ~has_others).select("doc_id", *fields)
    fresh = pl.concat([several, single]).with_columns(
        key=pl.coalesce("id", "doi", "reference"), is_record=False
    )
    return conform(fresh, SCHEMAS["documents"])
