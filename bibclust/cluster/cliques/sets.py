"""Families of sets of points: the cliques of a graph, or the clusters of a cover."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import scipy

from bibclust.core.arrays import Ints, Sparse, sparse

_PAIRS_AT_A_TIME = 4_000_000


@dataclass(frozen=True, eq=False)
class Sets:
    """A matrix of sets by points, and the name of each point. Iteration gives frozensets."""

    matrix: Sparse
    points: Sequence[Hashable]

    @classmethod
    def of(cls, sets: Iterable[Iterable[Hashable]], points: Iterable[Hashable] = ()) -> Self:
        """From any sets. Columns follow `points`, then other members as they appear."""
        column = {point: i for i, point in enumerate(points)}
        rows = [{column.setdefault(point, len(column)) for point in members} for members in sets]
        starts = np.cumsum([0, *map(len, rows)])
        return cls.packed(starts, np.array([i for row in rows for i in row], int), list(column))

    @classmethod
    def packed(cls, starts: Ints, members: Ints, points: Sequence[Hashable]) -> Self:
        """From the columns of all sets in one array, with the place where each set starts."""
        cells = np.ones(len(members), np.int8), members, starts.astype(members.dtype, copy=False)
        return cls(scipy.sparse.csr_array(cells, shape=(len(starts) - 1, len(points))), points)

    @classmethod
    def from_pairs(cls, sets: Ints, members: Ints, points: Sequence[Hashable]) -> Self:
        """From a set number and a column for each membership. Unused numbers are skipped."""
        rank = np.cumsum(np.bincount(sets) > 0) - 1
        matrix = sparse(rank[sets], members, (int(rank.max(initial=-1)) + 1, len(points)))
        return cls.packed(matrix.indptr, matrix.indices, points)

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __iter__(self) -> Iterator[frozenset[Hashable]]:
        names = [self.points[i] for i in self.matrix.indices.tolist()]
        return (frozenset(names[a:b]) for a, b in pairwise(self.matrix.indptr.tolist()))

    @property
    def sizes(self) -> Ints:
        return np.asarray(np.diff(self.matrix.indptr))

    @property
    def counts(self) -> Sparse:
        """The matrix in a type whose products do not overflow."""
        return self.matrix.astype(np.int32)

    def equals(self, other: "Sets") -> bool:
        """Whether the two hold the same sets, in any order."""
        alike = len(self) == len(other) and self.matrix.nnz == other.matrix.nnz
        return alike and set(self) == set(other)

    def over(self, points: Sequence[Hashable]) -> "Sets":
        """The same sets with their columns in the order of `points`."""
        return self if self.points is points else Sets.of(self, points)

    def unions(self, group: Ints) -> "Sets":
        """The union of each group of sets, less any that is contained in another."""
        rows = np.repeat(group, self.sizes)
        return Sets.from_pairs(rows, self.matrix.indices, self.points).maximal()

    def maximal(self) -> "Sets":
        """Without the sets that are contained in another. Of equal sets, the first stays."""
        sizes, kept = self.sizes, np.ones(len(self), bool)
        for first, second, shared in self.meetings():
            second_inside = shared == sizes[second]
            kept[second[second_inside]] = False
            kept[first[(shared == sizes[first]) & ~second_inside]] = False
        return self if kept.all() else Sets(self.matrix[kept], self.points)

    def meetings(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """In blocks, each pair of sets that meet: the earlier, the later and the points shared."""
        counts = self.counts
        holders = counts.T.tocsr()
        work = np.cumsum(counts @ np.diff(holders.indptr).astype(np.int64)) // _PAIRS_AT_A_TIME
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(work)) + 1), len(self)]):
            block = (counts if stop - start == len(self) else counts[start:stop]) @ holders
            first = np.repeat(np.arange(start, stop, dtype=np.int32), np.diff(block.indptr))
            later = block.indices > first
            yield first[later], block.indices[later], block.data[later]
