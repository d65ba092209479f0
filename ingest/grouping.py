"""Joining matched descriptions into groups without ever joining two that contradict each other."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, kernel


class Groups:
    """Items that are joined in rounds, the surest evidence first.

    A mark is something of which one work has a single value, such as its DOI. A group takes each
    mark from the first member that has it. In a round that respects a mark, groups that differ in
    it stay apart, and a group without it that could join several such groups joins none of them.
    """

    def __init__(self, marks: pl.DataFrame) -> None:
        self._bits = {name: 1 << index for index, name in enumerate(marks.columns)}
        codes = marks.select(
            pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash() | 1).otherwise(0)
            for name in marks.columns
        )
        self._marks = np.array(codes.to_numpy(), np.uint64, order="C")
        self._parents = np.arange(marks.height, dtype=np.int64)
        self._contested = np.zeros(marks.height, np.int32)

    def join(self, left: Ints, right: Ints, respecting: Iterable[str] = ()) -> None:
        """One round: join the groups of `left[i]` and `right[i]`."""
        is_pair = left != right
        if is_pair.any():
            mask = sum(self._bits[name] for name in respecting)
            pairs = np.column_stack([left[is_pair], right[is_pair]]).astype(np.int64)
            _join(self._parents, self._marks, self._contested, pairs, mask)

    def join_in_rounds(self, pairs: Ints, rounds: Mapping[int, Iterable[str]]) -> None:
        """Join rows of two items and a round, respecting the marks listed for each round."""
        for number, respecting in rounds.items():
            chosen = pairs[pairs[:, 2] == number]
            self.join(chosen[:, 0], chosen[:, 1], respecting)

    def join_equal(self, values: pl.Series) -> None:
        """Join the items that have the same id."""
        items = values.is_not_null().arg_true().to_numpy()
        numbers = values.drop_nulls().to_numpy()
        firsts = np.zeros(numbers.max(initial=0) + 1, items.dtype)
        firsts[numbers] = items
        self.join(firsts[numbers], items)

    def firsts(self) -> Ints:
        """For each item, the first item of its group."""
        firsts = self._parents
        while not np.array_equal(above := firsts[firsts], firsts):
            firsts = above
        return above


@kernel
def _root(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def _are_kept_apart(marks: Ints, contested: Ints, one: int, other: int, mask: int) -> bool:
    for mark in range(marks.shape[1]):
        mine, theirs = marks[one, mark], marks[other, mark]
        if mask >> mark & 1 and mine != theirs:
            if mine and theirs:
                return True
            if contested[other if mine else one] >> mark & 1:
                return True
    return False


@kernel
def _join(parents: Ints, marks: Ints, contested: Ints, pairs: Ints, mask: int) -> None:
    offered = np.empty(len(parents), np.uint64)
    found = np.zeros(len(parents), np.int32)
    for mark in range(marks.shape[1]):
        if mask >> mark & 1:
            offered[:] = 0
            for index in range(2 * len(pairs)):
                one = _root(parents, pairs[index >> 1, index & 1])
                other = _root(parents, pairs[index >> 1, 1 - (index & 1)])
                theirs = marks[other, mark]
                if marks[one, mark] or not theirs:
                    continue
                if not _are_kept_apart(marks, contested, one, other, mask):
                    if offered[one] and offered[one] != theirs:
                        found[one] |= 1 << mark
                    offered[one] = theirs
    for item in range(len(parents)):
        contested[item] |= found[item]
    for index in range(len(pairs)):
        one = _root(parents, pairs[index, 0])
        other = _root(parents, pairs[index, 1])
        if one != other and not _are_kept_apart(marks, contested, one, other, mask):
            one, other = min(one, other), max(one, other)
            parents[other] = one
            contested[one] |= contested[other]
            for mark in range(marks.shape[1]):
                if not marks[one, mark]:
                    marks[one, mark] = marks[other, mark]
