"""Variants: the distinct texts of references, each with the number of the work it stands for.

While a batch is being linked, numbers are provisional: records have their `doc_id`, the cited
works from before follow them, and then each new variant has a number of its own.
"""

from dataclasses import dataclass

import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.schema import ID, Schema
from bibclust.ingest.batch import GRAMMARS
from bibclust.ingest.references.blocks import KEYS

SCHEMA: Schema = {"text": pl.String, "grammar": GRAMMARS, "count": pl.UInt32, "doc_id": ID, **KEYS}
"""What is kept of each variant, so that a later one can find its likes."""


def packed(variants: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Without the texts that are their work's `reference`. Most are, and they are slow to save."""
    text, usual = pl.col("text"), documents["reference"].rechunk().gather(variants["doc_id"])
    return variants.with_columns(pl.when(text.ne_missing(usual)).then(text))


def unpacked(variants: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    usual = documents["reference"].rechunk().gather(variants["doc_id"])
    return variants.rechunk().with_columns(pl.col("text").fill_null(usual))


@dataclass(frozen=True)
class Variants:
    known: pl.DataFrame  # of SCHEMA, with `is_touched` if the batch has more to say on it
    new: pl.DataFrame  # `text`, `grammar`, `count` and `doc_id`
    numbers: Ints  # the work of each distinct text of the batch
    record_count: int
    work_count: int


def number_variants(
    texts: pl.DataFrame, known: pl.DataFrame, record_count: int, first_new: int
) -> Variants:
    """Find the batch's `texts` among the `known` variants, or number them from `first_new`.

    Texts that have a `doc_id` are ids of records, and need no variant.
    """
    unnamed = texts.with_row_index("place").filter(pl.col("doc_id").is_null()).drop("doc_id")
    again = known.select("text", "doc_id").with_row_index("variant").join(unnamed, on="text")
    new = unnamed.filter(~pl.col("place").is_in(again["place"].implode()))
    new = new.with_row_index("doc_id", first_new)
    numbers = texts["doc_id"].fill_null(0).to_numpy(writable=True)
    for part in (again, new):
        numbers[part["place"].to_numpy()] = part["doc_id"].to_numpy()
    more = pl.zeros(known.height, pl.UInt32, eager=True).scatter(again["variant"], again["count"])
    recounted = known.with_columns(pl.col("count") + more, is_touched=more > 0)
    return Variants(recounted, new.drop("place"), numbers, record_count, first_new + new.height)
