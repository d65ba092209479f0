"""Stored tables that are sorted by their first column, and read only as far as they are needed."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from bibclust.core.arrays import Floats, Ints
from bibclust.core.cache import Tables
from bibclust.core.schema import ID
from bibclust.core.snapshot import Plan

Reader: TypeAlias = Callable[[Plan], pl.DataFrame]
"""Runs a plan on one stored table."""
Derived: TypeAlias = Callable[[str, Callable[[], Tables], str], Reader]
"""Opens one table of a named part of the index, which the function builds if it is not stored."""

_PARTIAL_READS = 4
_SHORT_LIST = 200  # items; longer lists are quicker copied one by one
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

    def covering(self, keys: list[str] | Ints) -> pl.DataFrame:
        """A sorted part of the table that has all the rows of these keys."""
        self._reads += 1
        if self._reads <= _PARTIAL_READS:
            values = pl.Series(keys, dtype=pl.String if isinstance(keys, list) else ID)
            wanted = pl.col(self.key).is_in(values.implode())
            return self.read(lambda rows: rows.filter(wanted))
        if self._whole is None:
            self._whole = self.read(lambda rows: rows).rechunk()
        return self._whole

    def rows(self, keys: list[str] | Ints) -> pl.DataFrame:
        """The rows of each key in turn."""
        table = self.covering(keys)
        column = table[self.key]
        if isinstance(keys, list):
            texts = pl.Series(keys, dtype=pl.String)
            starts, ends = (column.search_sorted(texts, side).to_numpy() for side in _SIDES)
        else:
            starts, ends = _bounds(column.to_numpy(), keys)
        return table[_places(starts.astype(np.intp), ends.astype(np.intp))]


class Numbered(Stored):
    """A table whose row i has the key i."""

    def columns(self, keys: Ints) -> list[pl.Series]:
        if self._whole is None:
            return self.rows(keys).get_columns()
        return gathered(self._whole, keys)


class Lists(Stored):
    """For each whole-number `key`, a list of `item` with a `weight`."""

    def __init__(self, read: Reader) -> None:
        super().__init__(read, "key")
        self._held: tuple[Ints, Ints, Floats] | None = None

    def entries(self, keys: Ints, factors: Floats | None = None) -> tuple[Ints, Floats]:
        """The items of these keys' lists end to end, and their weights times each key's factor."""
        starts, ends, items, weights = self._spans(keys)
        lengths = ends - starts
        factors = np.ones(len(keys), np.float32) if factors is None else factors.astype(np.float32)
        if lengths.sum() <= _SHORT_LIST * len(keys):
            places = _places(starts, ends)
            return items[places].astype(np.intp), weights[places] * factors.repeat(lengths)
        spans = list(map(slice, starts.tolist(), ends.tolist()))
        scaled = np.empty(lengths.sum(), np.float32)
        for span, factor, end in zip(spans, factors, lengths.cumsum().tolist(), strict=True):
            np.multiply(weights[span], factor, scaled[end - span.stop + span.start : end])
        return np.concatenate([items[span] for span in spans], dtype=np.intp), scaled

    def lengths(self, keys: Ints) -> Ints:
        starts, ends, _, _ = self._spans(keys)
        return ends - starts

    def _spans(self, keys: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """Where each key's list starts and ends among some items and their weights."""
        if self._held is None:
            table = self.covering(keys)
            owners, items, weights = (column.to_numpy() for column in table)
            if table is not self._whole:
                return *_bounds(owners, keys), items, weights
            every = np.arange(int(owners[-1]) + 2 if len(owners) else 1, dtype=owners.dtype)
            self._held = owners.searchsorted(every), items, weights
        starts, items, weights = self._held
        return starts.take(keys, mode="clip"), starts.take(keys + 1, mode="clip"), items, weights


def gathered(table: pl.DataFrame, rows: Ints) -> list[pl.Series]:
    """Some rows, column by column: handing a few to polars' threads costs more than the work."""
    places = pl.Series(rows.astype(np.uint32))
    return [column[places] for column in table.get_columns()]


def _places(starts: Ints, ends: Ints) -> Ints:
    """The numbers from each start to its end."""
    lengths = ends - starts
    places: Ints = (ends - lengths.cumsum()).repeat(lengths)
    return places + np.arange(len(places))


def _bounds(column: Ints, keys: Ints) -> tuple[Ints, Ints]:
    keys = keys.astype(column.dtype)  # or numpy would convert the whole column
    return column.searchsorted(keys), column.searchsorted(keys, "right")
