"""Deciding which work each variant stands for."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, in_background
from bibclust.core.schema import conform
from bibclust.ingest.references import blocks, descriptions
from bibclust.ingest.references.grammars import parse
from bibclust.ingest.references.matching import match
from bibclust.ingest.references.variants import SCHEMA, Variants

UNUSABLE = -1


@dataclass(frozen=True)
class Resolved:
    works: Ints  # for each provisional number, the lowest one of the same work, or UNUSABLE
    variants: pl.DataFrame  # old and new, still with their provisional numbers
    parsed: pl.DataFrame  # those of them that were examined, taken apart


def resolve(
    variants: Variants, records: pl.DataFrame, stated: pl.DataFrame, lists: pl.DataFrame
) -> Resolved:
    """Match new variants and records with each other, and with the known variants near them.

    `records` are versions with `is_new`, `stated` is what sources say about the works behind their
    references, and `lists` are the references of merged records.
    """
    known, record_dois = variants.known, records["doi"].drop_nulls()
    parsed = parse(variants.new.with_columns(is_new=True), stated, record_dois)
    bare_ids, parsed = parsed.filter(_is_bare_id()), parsed.filter(~_is_bare_id())
    records = records if parsed.height or known.height else records.clear()
    with in_background(descriptions.of_records, records) as describing:
        described = descriptions.of_references(parsed)
    citable = describing.result()
    if known.height:
        arrivals = pl.concat([citable.filter("is_new"), described])
        near = known["doc_id"].filter(known["is_touched"] | blocks.is_near(known, arrivals))
        is_examined = pl.col("doc_id").is_in(pl.concat([near, lists["work"]]).implode())
        old = known.filter(is_examined).select(*variants.new.columns, is_new=False)
        old, known = parse(old, stated, record_dois), known.filter(~is_examined)
        parsed = pl.concat([old, parsed])
        described = pl.concat([descriptions.of_references(old), described])

    works = np.arange(variants.work_count, dtype=np.int32)
    is_vague = described.select(descriptions.is_too_vague()).to_series()
    if not is_vague.all():
        table = pl.concat([citable, described.filter(~is_vague)])
        works[table["work"].to_numpy()] = match(table, variants.record_count, lists)
    works[parsed["doc_id"].filter(is_vague & ~parsed["is_id"] & parsed["is_new"])] = UNUSABLE
    examined = parsed.with_columns(described.select(blocks.KEYS.keys()))
    kept = pl.concat(conform(part, SCHEMA) for part in (known, examined, bare_ids))
    return Resolved(works, kept, pl.concat([parsed, bare_ids]))


def _is_bare_id() -> pl.Expr:
    """Whether a variant is an id of which nothing more is known, so that nothing can match it."""
    return pl.col("is_id") & pl.all_horizontal(pl.col("doi", "first_author", "title").is_null())
