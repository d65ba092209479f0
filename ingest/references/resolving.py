"""Deciding which work each variant stands for."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.ingest.references import descriptions
from bibclust.ingest.references.grammars import parse
from bibclust.ingest.references.matching import match


@dataclass(frozen=True)
class Resolved:
    works: Ints  # for each provisional number, the lowest one of the same work, or UNUSABLE
    parsed: pl.DataFrame  # the variants, taken apart


def resolve(
    variants: pl.DataFrame,
    versions: pl.DataFrame,
    record_count: int,
    stated: pl.DataFrame,
    lists: pl.DataFrame,
) -> Resolved:
    """Match variants with each other and with the `versions` of the records.

    `stated` is what sources say about the works behind their references, and `lists` are the
    references of merged records.
    """
    works = np.arange(record_count + variants.height, dtype=np.int32)
    parsed = parse(variants, _fullest(stated), versions["doi"].drop_nulls())
    described = descriptions.of_references(parsed.filter(~_is_bare_id()))
    if described.height:
        table = pl.concat([descriptions.of_records(versions), described])
        works[table["work"].to_numpy()] = match(table, record_count, lists)
    return Resolved(works, parsed)


def _fullest(stated: pl.DataFrame) -> pl.DataFrame:
    """One statement for each reference: the one that has most fields."""
    missing = pl.sum_horizontal(pl.all().is_null())
    return stated.sort("text", missing, pl.exclude("text")).filter(
        pl.col("text").is_first_distinct()
    )


def _is_bare_id() -> pl.Expr:
    """Whether a variant is an id of which nothing more is known, so that nothing can match it."""
    return pl.col("is_id") & pl.all_horizontal(pl.col("doi", "first_author", "title").is_null())
