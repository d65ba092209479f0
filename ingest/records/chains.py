"""Joining matched versions into works, without ever joining two that contradict each other."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Ints, sparse


def connected(count: int, pairs: pl.DataFrame) -> Ints:
    """For each item, the first one to which a chain of `left` and `right` leads."""
    if pairs.is_empty():
        return np.arange(count)
    links = sparse(pairs["left"], pairs["right"], (count, count))
    labels = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    firsts: Ints = np.unique(labels, return_index=True)[1][labels]
    return firsts


def upheld(matches: pl.DataFrame, barriers: pl.DataFrame, chains: Ints) -> pl.DataFrame:
    """The matches that stand when they are applied by `grade` and `rank`, surest first.

    A barrier holds against matches of its `grade` and weaker. Whatever fits both sides of one
    equally well joins neither. `chains` is what all the matches would have `connected`.
    """
    barriers = barriers.with_columns(chain=chains[barriers["left"].to_numpy()])
    matches = matches.with_columns(chain=chains[matches["left"].to_numpy()])
    weakest = matches.group_by("chain").agg(weakest=pl.max("grade"))
    barriers = barriers.join(weakest, on="chain").filter(pl.col("grade") <= pl.col("weakest"))
    is_disputed = pl.col("chain").is_in(barriers["chain"].implode())
    works = _Works()
    for left, right, grade in barriers.select("left", "right", "grade").iter_rows():
        works.bar(left, right, grade)
    disputed = matches.filter(is_disputed).sort("grade", "rank", "left", "right")
    stands = []
    for (grade, _), equals in disputed.group_by("grade", "rank", maintain_order=True):
        pairs = equals.select("left", "right").rows()
        works.bar_ambiguous(pairs, grade)
        stands += [works.join(left, right, grade) for left, right in pairs]
    kept = disputed.filter(pl.Series(stands, dtype=pl.Boolean))
    return pl.concat([matches.filter(~is_disputed), kept]).drop("chain")


class _Works:
    """Disjoint sets of versions, with the lowest grade of a barrier between each two."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self._barriers: defaultdict[int, dict[int, int]] = defaultdict(dict)

    def bar(self, one: int, other: int, grade: int) -> None:
        lowest = min(grade, self._barriers[one].get(other, grade))
        self._barriers[one][other] = self._barriers[other][one] = lowest

    def bar_ambiguous(self, pairs: list[tuple[int, int]], grade: int) -> None:
        offers = defaultdict(set)
        for left, right in pairs:
            one, other = self._root(left), self._root(right)
            if one != other and not self._is_barred(one, other, grade):
                offers[one].add(other)
                offers[other].add(one)
        ambiguous = [
            (work, rival)
            for work, offered in offers.items()
            for rivals in combinations(offered, 2)
            if self._is_barred(rivals[0], rivals[1], grade)
            for rival in rivals
        ]
        for work, rival in ambiguous:
            self.bar(work, rival, grade)

    def join(self, left: int, right: int, grade: int) -> bool:
        """Whether the two are in one set afterwards."""
        one, other = sorted([self._root(left), self._root(right)])
        if one != other:
            if self._is_barred(one, other, grade):
                return False
            self._parents[other] = one
            for third, lowest in self._barriers.pop(other, {}).items():
                del self._barriers[third][other]
                if third != one:
                    self.bar(one, third, lowest)
        return True

    def _is_barred(self, one: int, other: int, grade: int) -> bool:
        return self._barriers[one].get(other, grade + 1) <= grade

    def _root(self, version: int) -> int:
        while version in self._parents:
            version = self._parents[version]
        return version
