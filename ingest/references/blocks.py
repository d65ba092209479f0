"""Blocks: the few descriptions with which a description is worth comparing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints

WINDOW = 8
"""How many of its successors in a block a description is compared with."""

_ORDER_BITS = 9


class Blocking(NamedTuple):
    table: pl.DataFrame  # descriptions, each with its number as `item`
    same: Sequence[str]
    order: Sequence[str]  # up to three numbers that bring likely matches together in a block


def blockings(table: pl.DataFrame) -> Iterator[Blocking]:
    """Two descriptions are compared only if one of these puts them in the same block."""
    # A reference without a title may name either the title or the source of one that has both.
    columns = ["item", "name", "initial", "year", "page"]
    titled = table.select(*columns, opening="source_opening").filter(table["title"].is_not_null())
    openings = pl.concat([table.select(*columns, "opening"), titled])
    yield Blocking(openings, ["name", "opening"], ["initial", "year", "page"])
    yield Blocking(table, ["name", "year"], ["initial", "volume", "page"])
    yield Blocking(table, ["volume", "page"], ["year", "name", "initial"])
    yield Blocking(table, ["doi_letters"], ["page"])
    # Only the start, since a comma in a source makes some of it look like the end of the title.
    is_anonymous = pl.col("name").is_null()
    start = pl.coalesce("title_start", pl.when(is_anonymous).then("source_start"))
    yield Blocking(table.with_columns(start=start), ["start"], ["heading", "name", "year"])
    # A book or a report may be cited with no author, or with its author's acronym.
    books = table.select(
        "item", "year", "opening", "letters", is_wanted=is_anonymous | pl.col("is_acronym")
    )
    books = books.filter(table["volume"].is_null() | table["page"].is_null())
    wanted = books.filter("is_wanted")
    books = books.join(wanted, on=["year", "opening"], how="semi", maintain_order="left")
    yield Blocking(books, ["year", "opening"], ["letters"])


def neighbours(blocking: Blocking) -> Iterator[tuple[Ints, Ints]]:
    """Each item with the next in its block, then with the next but one, and so on up to `WINDOW`.

    So a block of any size costs linear time. Block and order are packed into one number, which
    sorts much faster than its parts. Two blocks that get the same number cost no more than some
    needless comparisons.
    """
    table, same, order = blocking
    rank = pl.struct(same).hash() // 2 ** (_ORDER_BITS * len(order))
    for key in order:
        rank = rank * 2**_ORDER_BITS + pl.col(key).fill_null(0).cast(pl.UInt64) % 2**_ORDER_BITS
    known = table.select("item", *{*same, *order}).drop_nulls(same)
    ordered = known.select("item", rank=rank).sort("rank", maintain_order=True)
    items = ordered["item"].to_numpy().astype(np.int32)
    blocks = ordered["rank"].to_numpy() >> np.uint64(_ORDER_BITS * len(order))
    for step in range(1, WINDOW + 1):
        places = np.flatnonzero(blocks[:-step] == blocks[step:])
        yield items[places], items[places + step]
