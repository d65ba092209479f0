"""Grouping the descriptions of records and references that stand for the same work."""

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, in_background, in_threads
from bibclust.ingest.grouping import Groups
from bibclust.ingest.references import comparison as kinds
from bibclust.ingest.references.blocks import Blocking, arranged, blockings
from bibclust.ingest.references.comparison import Descriptions, compare_neighbours
from bibclust.ingest.references.descriptions import compiled

_IDS = ["record", "doi"]
_ALL = [*_IDS, "volume", "page"]
_ROUNDS = {
    kinds.DOI_AND_PLACE: ["record"],
    kinds.SAME_DOI: ["record"],
    kinds.SAME_PLACE: ["record"],  # so that a mistyped DOI does not part two variants
    kinds.RECORD_TITLE: _IDS,
    kinds.SAME_TITLE: _ALL,
    kinds.LIKE_TITLE: _ALL,
    kinds.ONE_SLIP: _IDS,
    kinds.NUMBERED_RECORD: _IDS,
    kinds.SAME_VOLUME: _ALL,
    kinds.SAME_BOOK: _ALL,
    kinds.LIKE_BOOK: _ALL,
    kinds.OTHER_PAGE: [*_IDS, "volume"],
    kinds.EARLY_RECORD: _ALL,
    kinds.LESS_DETAIL: [*_ALL, "has_issue"],
    kinds.RECORD_IN_PRESS: _IDS,
    kinds.OTHER_YEAR: [*_ALL, "has_issue"],
    kinds.NO_YEAR: [*_ALL, "year"],
    kinds.NO_AUTHOR: [*_ALL, "name"],
}


def match(table: pl.DataFrame, record_count: int, lists: pl.DataFrame | None = None) -> Ints:
    """For each description, the lowest `work` among those that stand for the same work.

    Descriptions with the same `work` are known to do so. `lists` has the `citing_id`, `list` and
    `work` of the references of merged records.
    """
    table = table.with_row_index("item")
    with in_background(compiled, table) as compiling:
        groups = Groups(_marks(table, record_count))
        groups.join_equal(table["work"])
        arrangements = [arranged(blocking) for blocking in blockings(table)]
    descriptions = compiling.result()

    def matches(arrangement: tuple[Ints, Ints]) -> Ints:
        items, blocks = arrangement
        found = compare_neighbours(descriptions, items, blocks, False)
        found[:, :2] = items[found[:, :2]]
        return found

    groups.join_in_rounds(np.concatenate(in_threads(matches, arrangements)), _ROUNDS)
    if lists is not None and lists.height:
        listed = lists.join(table.unique("work", keep="first"), on="work")
        for key in ("year", "name", "opening"):
            _align(groups, descriptions, listed.sort("citing_id", "list", "item"), key)
    firsts, works = groups.firsts(), table["work"].to_numpy()
    lowest = works.copy()
    np.minimum.at(lowest, firsts, works)
    return lowest[firsts]


def _marks(table: pl.DataFrame, record_count: int) -> pl.DataFrame:
    has_title, has_volume = pl.col("title").is_not_null(), pl.col("volume").is_not_null()
    # The page of a book is a chapter's if it recurs, and otherwise just the place that was meant.
    is_book = ~has_volume & ~has_title & ~pl.col("is_meeting")
    is_numbered_article = has_title & (pl.col("page") == 1) & ~pl.col("is_record")
    return table.select(
        *("doi", "volume", "name", "year"),
        # So that a vague variant does not join a record in early access to an article in an issue.
        has_issue=pl.when(has_volume | pl.col("awaits_issue")).then(has_volume),
        record=pl.when(pl.col("work") < record_count).then("work"),
        page=pl.when(~(is_book & ~pl.col("is_recurring") | is_numbered_article)).then("page"),
    )


def _align(groups: Groups, descriptions: Descriptions, listed: pl.DataFrame, key: str) -> None:
    """Pair off what is left of two databases' lists for one paper, which name the same works."""
    listed = listed.with_columns(group=groups.firsts()[listed["item"].to_numpy()])
    lists = pl.col("list").n_unique()
    left_over = listed.filter(lists.over("citing_id", "group") < lists.over("citing_id"))
    order = [pl.col("name").hash(), pl.col("opening").hash()]
    rows, blocks = arranged(
        Blocking(left_over.drop("item").with_row_index("item"), ["citing_id", key], order)
    )
    entries = left_over.select("citing_id", "list", "group", "item")[rows]
    found = compare_neighbours(
        descriptions, entries["item"].to_numpy().astype(np.int32), blocks, True
    )
    one, other, points = np.concatenate([found, found[:, [1, 0, 2]]]).T
    pairs = entries[one].with_columns(
        other_list=entries["list"][other], other=entries["group"][other], points=points
    )
    # Two works that one list names side by side are not the same.
    side_by_side = listed.select("citing_id", "list", other="group")
    pairs = pairs.join(side_by_side, on=["citing_id", "list", "other"], how="anti")
    rivals = ["citing_id", "group", "other_list"]
    best = pairs.filter(pl.col("points") == pl.col("points").max().over(rivals))
    best = best.filter(pl.col("other").n_unique().over(rivals) == 1)
    turned = best.select("citing_id", group="other", other="group")
    mutual = best.join(turned, on=turned.columns, how="semi")
    mutual = mutual.sort("points", "group", "other", descending=True)
    groups.join(mutual["group"].to_numpy(), mutual["other"].to_numpy(), _IDS)
