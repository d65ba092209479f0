"""Describing a work that is only cited, from the variants in which it is cited."""

import polars as pl

from bibclust.corpus import SCHEMAS
from bibclust.schema import conform

_FILLED = ["doi", "title", "year", "first_author", "venue", "volume", "first_page"]


def describe(parsed: pl.DataFrame) -> pl.DataFrame:
    """A row of `documents` for each `doc_id`, each field from the commonest variant that has it."""
    table = parsed.select(
        *("doc_id", "count", "text", *_FILLED),
        id=pl.when("is_id").then("text"),
        reference=pl.when(~pl.col("is_id")).then("text"),
    )
    has_others = pl.col("doc_id").is_duplicated()
    fields = [*_FILLED, "id", "reference"]
    several = (
        table.filter(has_others)
        .sort("count", pl.col("text").str.len_bytes(), "text", descending=True)
        .group_by("doc_id")
        .agg(pl.col(fields).first(ignore_nulls=True))
    )
    works = pl.concat([table.filter(~has_others).select("doc_id", *fields), several])
    key = pl.coalesce("id", "doi", "reference")
    return conform(works.with_columns(key=key, is_record=False), SCHEMAS["documents"])
