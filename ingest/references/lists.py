"""The reference lists of merged records, which name the same works once for each database."""

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools, Ints
from bibclust.core.schema import ID
from bibclust.ingest.references.blocks import Blocking, neighbours
from bibclust.ingest.references.comparison import Descriptions, likeness

_ENOUGH_POINTS = 4
_ENOUGH_PAPERS = 3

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


def counterparts(
    listed: pl.DataFrame, descriptions: Descriptions, key: str
) -> tuple[Ints, Ints, Bools]:
    """Pair off the groups that are left of a paper's lists, comparing those with the same `key`.

    `listed` has the rival lists, with the description and the `group` of each mention. A pair is
    settled if the databases agree on each of the two, so that neither is one's own name for a work.
    """
    lists = pl.col("list").n_unique()
    left = listed.filter(lists.over("citing_id", "group") < lists.over("citing_id"))
    places = left.drop("item").with_row_index("item")
    pairs = np.hstack(list(neighbours(Blocking(places, ["citing_id", key], ["name", "opening"]))))
    points = likeness(descriptions, *left["item"].to_numpy().astype(np.int32)[pairs])
    one, other = np.hstack([pairs, pairs[::-1]])
    scored = left.select("citing_id", "list", "group")[one].with_columns(
        other_list=left["list"][other], other=left["group"][other], points=np.tile(points, 2)
    )
    # Two works that one list names side by side are not the same.
    side_by_side = listed.select("citing_id", "list", other="group")
    rivals = ["citing_id", "group", "other_list"]
    best = (
        scored.filter(pl.col("points") >= _ENOUGH_POINTS)
        .join(side_by_side, on=side_by_side.columns, how="anti")
        .filter(pl.col("points") == pl.col("points").max().over(rivals))
        .filter(pl.col("other").n_unique().over(rivals) == 1)
    )
    turned = best.select("citing_id", group="other", other="group")
    mutual = best.join(turned, on=turned.columns, how="semi").select("group", "other").unique()
    chosen = _borne_out(mutual, listed)
    agreed = listed.filter(lists.over("group") > 1)["group"].implode()
    is_settled = chosen["group"].is_in(agreed) & chosen["other"].is_in(agreed)
    return chosen["group"].to_numpy(), chosen["other"].to_numpy(), is_settled.to_numpy()


def _borne_out(pairs: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """A join holds for all papers, so most of those that list the rarer group must list both.

    A vague reference may mean another work each time, so its citations elsewhere count as well.
    """
    citations = pl.col("count").filter(pl.col("item").is_first_distinct()).sum()
    vague = pl.col("is_vague").all() * citations.clip(upper_bound=2 * _ENOUGH_PAPERS - 1)
    citing = listed.group_by("group").agg(papers=pl.col("citing_id").unique(), vague=vague)
    papers, other_papers = pl.col("papers"), pl.col("papers_right")
    rarer = pl.min_horizontal(papers.list.len(), other_papers.list.len())
    together = papers.list.set_intersection(other_papers).list.len()
    return (
        pairs.join(citing, on="group")
        .join(citing, left_on="other", right_on="group")
        .filter(2 * together > pl.max_horizontal(rarer, "vague", "vague_right"))
    )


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
