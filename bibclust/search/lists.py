"""Stored tables that are sorted by their first column, and read only as far as they are needed."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from bibclust.arrays import Floats, Ints
from bibclust.schema import ID

Reader: TypeAlias = Callable[[Callable[[pl.LazyFrame], pl.LazyFrame]], pl.DataFrame]
"""Runs a plan on one stored table."""
Tables: TypeAlias = dict[str, pl.DataFrame]
Derived: TypeAlias = Callable[[str, Callable[[], Tables], str], Reader]
"""Opens one table of a named part of the index, which the function builds if it is not stored."""

_PARTIAL_READS = 4
_SIDES: tuple[Literal["left", "right"], ...] = "left", "right"


class Stored:
    """A table whose first few look-ups read only the row groups that hold their keys.

    One search from the command line never gets further. A program that goes on asking is better
    served from memory, so the table is then loaded whole.
    """

    def __init__(self, read: Reader, key: str) -> None:
        self.read = read
        self.key = key
        self._reads = 0
        self._whole: pl.DataFrame | None = None

    def covering(self, keys: pl.Series | Ints) -> pl.DataFrame:
        """A sorted part of the table that has all the rows of these keys."""
        self._reads += 1
        if self._reads <= _PARTIAL_READS:
            values = keys if isinstance(keys, pl.Series) else pl.Series(keys, dtype=ID)
            wanted = pl.col(self.key).is_in(values.implode())
            return self.read(lambda rows: rows.filter(wanted))
        if self._whole is None:
            self._whole = self.read(lambda rows: rows).rechunk()
        return self._whole

    def rows(self, keys: pl.Series | Ints) -> pl.DataFrame:
        """The rows of each key in turn. Keys are strings in a series, or numbers in an array."""
        table = self.covering(keys)
        column = table[self.key]
        if isinstance(keys, pl.Series):
            starts, ends = (column.search_sorted(keys, side).to_numpy() for side in _SIDES)
        else:
            starts, ends = _bounds(column.to_numpy(), keys)
        lengths = ends.astype(np.int64) - starts
        places = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        return pl.DataFrame(gathered(table, places))


class Lists(Stored):
    """For each whole-number `key`, a list of `item` with a `weight`."""

    def __init__(self, read: Reader) -> None:
        super().__init__(read, "key")

    def entries(self, keys: Ints, factors: Floats | Ints | None = None) -> tuple[Ints, Floats]:
        """The items of these keys' lists end to end, and their weights times each key's factor."""
        owners, items, weights = (column.to_numpy() for column in self.covering(keys))
        starts, ends = _bounds(owners, keys)
        spans = [slice(0, 0), *map(slice, starts.tolist(), ends.tolist())]
        found = np.concatenate([weights[span] for span in spans])
        if factors is not None:
            found *= np.repeat(factors.astype(np.float32), ends - starts)
        return np.concatenate([items[span] for span in spans], dtype=np.intp), found

    def lengths(self, keys: Ints) -> Ints:
        starts, ends = _bounds(self.covering(keys)["key"].to_numpy(), keys)
        return ends - starts


def gathered(table: pl.DataFrame, rows: Ints) -> list[pl.Series]:
    """Some rows, column by column: handing a few to polars' threads costs more than the work."""
    places = pl.Series(rows.astype(np.uint32))
    return [column[places] for column in table]


def _bounds(column: Ints, keys: Ints) -> tuple[Ints, Ints]:
    keys = keys.astype(column.dtype)  # or numpy would convert the whole column
    return column.searchsorted(keys), column.searchsorted(keys, "right")
