"""Deciding which work each variant of a reference stands for.

Until the cited works are put in order, a work has a provisional number: records have their
`doc_id`, the cited works known before follow them, and then each new variant has its own.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Ints
from bibclust.ingest.batch import GRAMMARS
from bibclust.ingest.references import descriptions, matching
from bibclust.ingest.references.grammars import PARTS, parse
from bibclust.ingest.references.mentions import Mentions
from bibclust.schema import ID, Schema, conform

VARIANTS: Schema = {
    "text": pl.String,
    "grammar": GRAMMARS,
    "count": pl.UInt32,
    "doc_id": ID,
    **matching.KEYS,
}
"""What is kept of each distinct reference, so that a later one can find its likes."""

UNUSABLE = -1


@dataclass(frozen=True)
class Resolved:
    works: Ints  # for each provisional number, the lowest one of the same work, or UNUSABLE
    variants: pl.DataFrame  # all that are kept, with the provisional number as `doc_id`
    parsed: pl.DataFrame  # those of them that were looked at, with their PARTS


def numbered(mentions: Mentions, known: pl.DataFrame, first: int) -> tuple[Ints, pl.DataFrame, int]:
    """The provisional number of each variant of the batch; known and new variants; the next number."""
    stated = mentions.variants.with_row_index("place").filter(pl.col("doc_id").is_null())
    again = known.select("text", "doc_id").join(stated.drop("doc_id"), on="text")
    new = stated.join(again, on="place", how="anti").sort("text").drop("doc_id")
    new = new.with_row_index("doc_id", first)
    numbers = mentions.variants["doc_id"].fill_null(0).to_numpy(writable=True)
    for part in (again, new):
        numbers[part["place"].to_numpy()] = part["doc_id"].to_numpy()
    recounted = known.join(
        again.select("text", more="count"), on="text", how="left", maintain_order="left"
    )
    variants = pl.concat(
        [
            recounted.with_columns(
                count=pl.col("count") + pl.col("more").fill_null(0),
                is_new=False,
                is_touched=pl.col("more").is_not_null(),
            ).drop("more"),
            conform(new, VARIANTS).with_columns(is_new=True, is_touched=True),
        ]
    )
    return numbers, variants, first + new.height


def resolve(
    variants: pl.DataFrame,
    count: int,
    records: pl.DataFrame,
    stated: pl.DataFrame,
    lists: pl.DataFrame,
    named: pl.DataFrame,
) -> Resolved:
    """Match the new variants and records with each other, and with the earlier ones like them.

    `count` is the number of provisional numbers, `records` are the versions with `is_new`, `lists`
    are the references of merged records, and `named` pairs an earlier cited `work` with the new
    record, `doc_id`, that has its id.
    """
    works = np.arange(count, dtype=np.int32)
    if variants.is_empty():
        return Resolved(works, conform(variants, VARIANTS), conform(None, {**VARIANTS, **PARTS}))

    def examined(part: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        parsed = parse(part.drop(*matching.KEYS, "is_touched"), stated, records["doi"].drop_nulls())
        parts = parsed.with_columns(last_page=pl.lit(None, pl.String))
        return parsed, _items(parts, is_record=False)

    record_items = _items(descriptions.of_records(records), is_record=True)
    new, new_items = examined(variants.filter("is_new"))
    earlier = variants.filter(~pl.col("is_new"))
    arrivals = pl.concat([record_items.filter("is_new"), new_items])
    is_near = pl.col("is_touched") | matching.is_near(arrivals)
    touched = pl.concat([earlier.filter(is_near)["doc_id"], lists["work"], named["work"]])
    is_examined = pl.col("doc_id").is_in(touched.implode())
    old, old_items = examined(earlier.filter(is_examined))

    parsed, items = pl.concat([old, new]), pl.concat([old_items, new_items])
    is_id = (parsed["grammar"].is_in(["id", "free"])) & ~parsed["text"].str.contains(
        " ", literal=True
    ) | (parsed["grammar"] == "id")
    is_vague = items.select(descriptions.is_too_vague()).to_series()
    is_unusable = is_vague & ~is_id & parsed["is_new"]
    table = pl.concat([record_items, items.filter(~is_vague)])
    if table.height > record_items.height:
        firsts = table.select("work").with_row_index("item").unique("work", keep="first")
        numbers = table["work"].to_numpy()
        groups = matching.match(table, lists.join(firsts, on="work"))
        lowest = np.full(table.height, count, np.int32)
        np.minimum.at(lowest, groups, numbers.astype(np.int32))
        works[numbers] = lowest[groups]
    works[works[named["work"].to_numpy()]] = named["doc_id"].to_numpy()
    works[named["work"].to_numpy()] = named["doc_id"].to_numpy()
    works = works[works]
    works[parsed.filter(is_unusable)["doc_id"].to_numpy()] = UNUSABLE
    kept = conform(parsed.with_columns(items.select(matching.KEYS.keys())), VARIANTS)
    return Resolved(
        works,
        pl.concat([conform(earlier.filter(~is_examined), VARIANTS), kept]),
        parsed.with_columns(is_id=is_id),
    )


def _items(table: pl.DataFrame, *, is_record: bool) -> pl.DataFrame:
    return (
        descriptions.reduced(table)
        .with_columns(
            work=table["doc_id"],
            is_new=table["is_new"],
            is_record=is_record,
            is_recurring=is_record or table["count"] > 1,
        )
        .with_columns(**matching.block_keys())
    )
