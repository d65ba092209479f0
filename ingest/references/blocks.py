"""Blocks: the few descriptions with which a description is worth comparing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints

_ORDER_BITS = 9


class Blocking(NamedTuple):
    table: pl.DataFrame  # descriptions, each with its number as `item`
    same: Sequence[str]
    order: Sequence[pl.Expr]  # up to three integers that bring likely matches together in a block


def blockings(table: pl.DataFrame) -> Iterator[Blocking]:
    """Two descriptions are compared only if one of these puts them in the same block."""
    year, page, initial = pl.col("year"), pl.col("page"), pl.col("initial")
    name = pl.col("name").hash()
    titled = table.filter(pl.col("title").is_not_null())
    # A reference without a title may name either the title or the source of one that has both.
    columns = ["item", "name", "initial", "year", "page"]
    openings = [
        table.select(*columns, "opening"),
        titled.select(*columns, opening="source_opening"),
    ]
    yield Blocking(pl.concat(openings), ["name", "opening"], [initial, year, page])
    yield Blocking(table, ["name", "year"], [initial, pl.col("volume"), page])
    yield Blocking(table, ["place"], [year, name, initial])
    yield Blocking(table, ["doi"], [page])
    # Only the start, since a comma in a source makes some of it look like the end of the title.
    starts = titled.with_columns(start=pl.col("title").str.head(32))
    yield Blocking(starts, ["start"], [pl.col("title").hash(), name, year])
    anonymous = table.filter(pl.col("name").is_null())
    books = table.filter(_shares(["year", "opening"], anonymous) & pl.col("place").is_null())
    yield Blocking(books, ["year", "opening"], [pl.coalesce("title", "source").str.head(4).hash()])


def arranged(blocking: Blocking) -> tuple[Ints, Ints]:
    """The items, block by block and in order within each, and the block of each.

    Block and order are packed into one number, which sorts much faster than its parts. Two blocks
    that get the same number cost no more than some needless comparisons.
    """
    table, same, order = blocking
    rank = _block(same) // 2 ** (_ORDER_BITS * len(order))
    for key in order:
        rank = (
            rank * 2**_ORDER_BITS
            + key.fill_null(0).cast(pl.UInt64, strict=False).fill_null(0) % 2**_ORDER_BITS
        )
    known = table.select("item", rank=rank).filter(_is_known(table, same))
    ordered = known.sort("rank", maintain_order=True)
    blocks = ordered["rank"].to_numpy() >> np.uint64(_ORDER_BITS * len(order))
    return ordered["item"].to_numpy().astype(np.int32), blocks


def _is_known(table: pl.DataFrame, keys: Sequence[str]) -> pl.Series:
    return table.select(pl.all_horizontal(pl.col(keys).is_not_null())).to_series()


def _block(keys: Sequence[str]) -> pl.Expr:
    block = pl.col(keys[0]).hash()
    for key in keys[1:]:
        block = block.hash() ^ pl.col(key).hash()
    return block


def _shares(keys: Sequence[str], among: pl.DataFrame) -> pl.Expr:
    blocks = among.select(_block(keys)).to_series().filter(_is_known(among, keys))
    return _block(keys).is_in(blocks.implode())
