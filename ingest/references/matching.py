"""Grouping records and references that describe the same work."""

import numpy as np
import polars as pl

from bibclust.arrays import Ints, in_threads
from bibclust.ingest.grouping import Groups
from bibclust.ingest.references import comparison as kinds
from bibclust.ingest.references.comparison import Descriptions, compare_neighbours
from bibclust.ingest.references.descriptions import compiled
from bibclust.schema import Schema

_ALL = ["record", "doi", "volume", "page"]
_ROUNDS = {
    kinds.DOI_AND_PLACE: ["record"],
    kinds.SAME_DOI: ["record"],
    kinds.SAME_PLACE: ["record"],  # so that a mistyped DOI does not part two variants
    kinds.RECORD_TITLE: ["record", "doi"],
    kinds.SAME_TITLE: _ALL,
    kinds.LIKE_TITLE: _ALL,
    kinds.ONE_SLIP: ["record", "doi"],
    kinds.SAME_VOLUME: _ALL,
    kinds.SAME_BOOK: _ALL,
    kinds.LIKE_BOOK: _ALL,
    kinds.OTHER_PAGE: ["record", "doi", "volume"],
    kinds.LESS_DETAIL: _ALL,
    kinds.RECORD_IN_PRESS: ["record", "doi"],
    kinds.OTHER_YEAR: _ALL,
    kinds.NO_YEAR: [*_ALL, "year"],
    kinds.NO_AUTHOR: [*_ALL, "surname"],
}


KEYS: Schema = {
    "doi": pl.String,
    "year": pl.Int32,
    "name": pl.String,
    "place": pl.Int64,
    "opening": pl.String,
}


def is_near(arrivals: pl.DataFrame) -> pl.Expr:
    """Whether a row with `KEYS` shares a block with one of the arrivals."""

    def shares(*keys: str, among: pl.DataFrame = arrivals) -> pl.Expr:
        block = pl.struct(keys).hash()
        return block.is_in(among.drop_nulls(keys).select(block).to_series().implode())

    is_anonymous = pl.col("name").is_null()
    return pl.any_horizontal(
        shares("doi"),
        shares("place", "year"),
        shares("name", "year"),
        shares("name", "opening"),
        shares("year", "opening") & is_anonymous,
        shares("year", "opening", among=arrivals.filter(is_anonymous)) & pl.col("place").is_null(),
    )


def block_keys() -> dict[str, pl.Expr]:
    """Two descriptions of one work agree in at least one of these, or they are not compared."""
    return {
        "doi": pl.col("doi"),
        "name": pl.col("surname").str.head(6),
        "place": pl.col("volume").cast(pl.Int64) * 2**32 + pl.col("page"),
        "opening": pl.coalesce("title_key", "source_key"),
    }


def match(table: pl.DataFrame, lists: pl.DataFrame) -> Ints:
    """For each row of a `reduced` table, the first row that describes the same work.

    Rows with the same `work` are known to do so already. `lists` holds the references of merged
    records: the `citing_id`, the `list` that each is from, and its `item`, a row of the table.
    """
    descriptions = compiled(table)
    # The page of a book is a chapter's if it recurs, and otherwise just the place that was meant.
    is_book = pl.col("volume").is_null() & pl.col("title").is_null() & ~pl.col("is_meeting")
    is_book_page = is_book & ~pl.col("is_recurring")
    is_numbered = pl.col("title").is_not_null() & (pl.col("page") == 1) & ~pl.col("is_record")
    groups = Groups(
        table.select(
            *("doi", "volume", "surname", "year"),
            record=pl.when("is_record").then("work"),
            page=pl.when(~is_book_page & ~is_numbered).then("page"),
        )
    )
    groups.join_equal(table["work"])
    keyed = table.with_row_index("item")
    pairs = np.concatenate(in_threads(lambda b: _pairs(descriptions, keyed, *b), _blocks()))
    groups.join_in_rounds(
        pl.DataFrame(pairs, schema=["left", "right", "round"], orient="row"), _ROUNDS
    )
    if lists.height:
        for block in (["year"], ["name"], ["opening"]):
            _align(groups, descriptions, keyed, lists, block)
    return groups.firsts()


def _blocks() -> list[tuple[list[pl.Expr], list[pl.Expr]]]:
    """What is the same within a block, and how it is ordered to bring likely matches together."""
    name, year, place, opening = (pl.col(key) for key in ("name", "year", "place", "opening"))
    volume, page, source = pl.col("volume"), pl.col("page"), pl.col("source_key")
    initial = pl.col("author").str.strip_prefix(pl.col("surname")).str.head(2)
    return [
        ([pl.col("doi")], [page]),
        ([place], [year, name]),
        ([name, year], [initial, volume, page]),
        ([name, opening], [initial, year, page]),
        ([name, source], [initial, year, page]),
        ([year, opening], [pl.coalesce("title", "source").str.head(4)]),
        ([pl.col("title")], [name, year]),
    ]


def _pairs(
    descriptions: Descriptions, table: pl.DataFrame, block: list[pl.Expr], order: list[pl.Expr]
) -> Ints:
    items, blocks = _ordered(table, block, order)
    found = compare_neighbours(descriptions, items, blocks, False)
    found[:, :2] = items[found[:, :2]]
    return found


def _ordered(table: pl.DataFrame, block: list[pl.Expr], order: list[pl.Expr]) -> tuple[Ints, Ints]:
    is_known = pl.all_horizontal(key.is_not_null() for key in block)
    ordered = (
        table.lazy()
        .select(
            "item",
            *(key.alias(f"order_{i}") for i, key in enumerate(order)),
            block=pl.struct(block).hash(),
            is_known=is_known,
        )
        .filter("is_known")
        .filter(pl.col("block").is_duplicated())
        .sort("block", pl.col("^order_.*$"), "item")
        .select(pl.col("item").cast(pl.Int32), "block")
        .collect(engine="in-memory")
    )
    return ordered["item"].to_numpy(writable=True), ordered["block"].to_numpy(writable=True)


def _align(
    groups: Groups,
    descriptions: Descriptions,
    table: pl.DataFrame,
    lists: pl.DataFrame,
    block: list[str],
) -> None:
    """Pair off what is left of two databases' lists for one paper, which must be the same works."""
    lists = lists.with_columns(group=pl.Series(groups.firsts()).gather(lists["item"]))
    is_alone = pl.col("list").n_unique().over("citing_id", "group") < pl.col(
        "list"
    ).n_unique().over("citing_id")
    left_over = lists.filter(is_alone).join(table, on="item").sort("citing_id", "list", "item")
    places, blocks = _ordered(
        left_over.drop("item").with_row_index("item"),
        [pl.col("citing_id"), *map(pl.col, block)],
        [pl.col("name"), pl.col("opening")],
    )
    entries = left_over.select("citing_id", "list", "group", pl.col("item").cast(pl.Int32))[places]
    found = compare_neighbours(descriptions, entries["item"].to_numpy(writable=True), blocks, True)
    one, other = (
        entries[np.concatenate([found[:, 0], found[:, 1]])],
        entries[np.concatenate([found[:, 1], found[:, 0]])],
    )
    pairs = one.with_columns(
        other_list=other["list"], other=other["group"], points=np.tile(found[:, 2], 2)
    ).filter(pl.col("list") != pl.col("other_list"), pl.col("group") != pl.col("other"))
    # Two works that one list names side by side are not the same.
    listed = lists.select("citing_id", "list", other="group")
    pairs = pairs.join(listed, on=["citing_id", "list", "other"], how="anti")
    rivals = ["citing_id", "group", "other_list"]
    best = pairs.filter(pl.col("points") == pl.col("points").max().over(rivals))
    best = best.filter(pl.col("other").n_unique().over(rivals) == 1)
    mutual = best.join(
        best,
        left_on=["citing_id", "group", "other"],
        right_on=["citing_id", "other", "group"],
        how="semi",
    ).sort("points", "group", "other", descending=True)
    groups.join(mutual["group"].to_numpy(), mutual["other"].to_numpy(), ["record", "doi"])
