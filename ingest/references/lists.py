"""The reference lists of merged records, which name the same works once for each database."""

import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.schema import ID

NAMED_BONUS = 1.25
"""How much longer a list of bare ids must be to be preferred to a list of named works."""


def rival_lists(versions: pl.DataFrame, rows: pl.Series, works: Ints) -> pl.DataFrame:
    """The `citing_id`, `list` and `work` of each `mention` by a record that has several lists.

    Mentions are the references of the versions in `rows`, and `works` has what each of them cites.
    """
    has_rivals = pl.col("list").n_unique().over("citing_id") > 1
    lists = versions.select("row", citing_id="doc_id", list=pl.col("source").fill_null(""))
    mixed = lists.filter(pl.col("citing_id").is_duplicated()).filter(has_rivals)
    mentions = rows.to_frame("row").with_row_index("mention")
    table = mentions.join(mixed, on="row", maintain_order="left").drop("row").filter(has_rivals)
    return table.with_columns(work=pl.Series(works[table["mention"].to_numpy()], dtype=ID))


def counted_twice(
    lists: pl.DataFrame, same_as: Ints, works: pl.DataFrame, record_count: int
) -> Ints:
    """The mentions to leave out because a list of bare ids cannot be compared with another list.

    Links to records are all kept. For the cited `works`, the longest list stands for both.
    """
    if lists.is_empty():
        return lists["mention"].to_numpy()
    unnamed = works.filter(pl.all_horizontal(pl.col("first_author", "title", "venue").is_null()))
    table = (
        lists.with_columns(work=same_as[lists["work"].to_numpy()])
        .filter(pl.col("work") >= 0)
        .with_columns(is_unnamed=pl.col("work").cast(ID).is_in(unnamed["doc_id"].implode()))
    )
    is_cited_work = pl.col("work") >= record_count
    longest = (
        table.group_by("citing_id", "list")
        .agg(
            length=pl.col("work").n_unique(),
            is_bare=pl.col("is_unnamed").filter(is_cited_work).mean() > 0.5,
        )
        .sort(
            pl.col("length") * pl.when("is_bare").then(1.0).otherwise(NAMED_BONUS),
            "list",
            descending=True,
        )
        .unique("citing_id", keep="first")
    )
    others = table.join(longest, on="citing_id").filter(pl.col("list") != pl.col("list_right"))
    return others.filter(is_cited_work & (pl.col("is_unnamed") | pl.col("is_bare")))[
        "mention"
    ].to_numpy()
