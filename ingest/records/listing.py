"""The `duplicates` table: every merge with its reason, and the pairs that came close to one."""

import polars as pl

from bibclust.core.corpus import SCHEMAS
from bibclust.core.schema import conform
from bibclust.ingest import keys
from bibclust.ingest.records.rules import KEPT_APART, MERGED, SUSPECTED


def listed_duplicates(
    versions: pl.DataFrame, verdicts: pl.DataFrame, record_keys: pl.Series
) -> pl.DataFrame:
    """One row for each version that was merged away, and one for each near miss."""
    doc_ids = versions["doc_id"]
    verdicts = verdicts.with_columns(
        one=doc_ids.gather(verdicts["left"]), other=doc_ids.gather(verdicts["right"])
    )
    merged, near = _merges(doc_ids, verdicts), _near_misses(verdicts)
    pairs = pl.concat([merged, near])
    described = versions.select("doc_id", "title", "file", "line")
    other_keys = [
        keys.stated_keys(versions[merged["right"]]),
        record_keys.gather(doc_ids.gather(near["right"])),
    ]
    table = (
        pairs.hstack(described[pairs["left"]])
        .hstack(described[pairs["right"]].select(pl.all().name.prefix("other_")))
        .with_columns(
            key=record_keys.gather(doc_ids.gather(pairs["left"])), other_key=pl.concat(other_keys)
        )
    )
    return conform(table.sort("doc_id", "right"), SCHEMAS["duplicates"])


def _merges(doc_ids: pl.Series, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Each later version beside the first, with the surest match that ties it to an earlier one."""
    matches = verdicts.filter(pl.col("one") == pl.col("other"), status=MERGED)
    matches = matches.sort("grade", "rank", "reason")
    reasons = pl.concat(matches.select("status", "reason", right=end) for end in ("right", "left"))
    return (
        doc_ids.to_frame()
        .with_row_index("right")
        .filter(pl.col("doc_id").is_duplicated())
        .select(left=pl.col("right").first().over("doc_id"), right="right")
        .filter(pl.col("left") != pl.col("right"))
        .join(reasons.unique("right", keep="first"), on="right")
    )


def _near_misses(verdicts: pl.DataFrame) -> pl.DataFrame:
    """Of many records that are kept apart from one another, each is listed once."""
    is_in_order = pl.col("one") < pl.col("other")
    was_overruled = pl.col("status") == MERGED
    overruled = pl.col("reason") + ", but another version contradicts it or fits as well"
    return (
        verdicts.filter(pl.col("one") != pl.col("other"))
        .with_columns(
            status=pl.when(was_overruled).then(pl.lit(SUSPECTED)).otherwise("status"),
            reason=pl.when(was_overruled).then(overruled).otherwise("reason"),
            left=pl.when(is_in_order).then("left").otherwise("right"),
            right=pl.when(is_in_order).then("right").otherwise("left"),
            first=pl.min_horizontal("one", "other"),
            second=pl.max_horizontal("one", "other"),
        )
        .sort("grade", "first", "left", "right", "reason", nulls_last=True)
        .filter(pl.struct("first", "second").is_first_distinct())
        .filter(
            (pl.col("status") != KEPT_APART) | pl.struct("second", "reason").is_first_distinct()
        )
        .select("left", "right", "status", "reason")
    )
