"""Going down the cluster tree with a query (Salton and Bergmark 1976; Osteen 1972, chapter 6)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools, Floats, Ints, Sparse, sparse
from bibclust.core.tree import UNPLACED, ClusterTree

Compare: TypeAlias = Callable[[Ints], Floats]


class SearchTree:
    """The clusters as nodes, and one more leaf under the root that holds the unplaced records.

    A shallow branch repeats its leaf through several levels; here it ends at the first of them.
    """

    def __init__(self, tree: ClusterTree, record_count: int) -> None:
        self.record_count = record_count
        self.unplaced, self.root = tree.id_limit, tree.id_limit + 1
        outside = np.flatnonzero(tree.primary(0, record_count) == UNPLACED)
        members = tree.memberships.sort("cluster_id", "doc_id")
        self._members = np.concatenate([members["doc_id"].to_numpy(), outside], dtype=np.intp)
        placed = np.bincount(members["cluster_id"].to_numpy(), minlength=self.unplaced)
        self.sizes = np.append(placed, [len(outside), record_count])
        self._starts = np.cumsum(self.sizes) - self.sizes
        above = tree.parents()
        self.parents = np.append(np.where(above < 0, self.root, above), [self.root, -1])
        self._children = _children(self.parents, self.sizes)
        self.leaf_count = max(tree.clusters.filter(level=0).height, 1)

    def children(self, node: int) -> list[int]:
        return self._children.get(node, [])

    def path(self, node: int) -> list[int]:
        """The nodes from a child of the root down to `node`, without those that are passed over."""
        parent = int(self.parents[node])
        while parent != self.root and node not in self.children(parent):
            node, parent = parent, int(self.parents[parent])
        above = [] if parent == self.root else self.path(parent)
        return [*above, node]

    def members(self, nodes: list[int]) -> Ints:
        """The distinct records under some nodes, in order."""
        if self.root in nodes:
            return np.arange(self.record_count)
        held = np.zeros(self.record_count, bool)
        for node in nodes:
            held[self._members[self._starts[node] : self._starts[node + 1]]] = True
        return np.flatnonzero(held)

    def counts(self, allowed: Bools | None) -> Ints:
        """How many of the `allowed` records each node holds."""
        if allowed is None:
            return self.sizes
        before = np.concatenate([[0], np.cumsum(allowed[self._members])])
        return np.append(np.diff(before[self._starts]), allowed.sum())

    def centroids(self, vectors: Sparse) -> Sparse:
        """For each node below the root, the sum of its distinct records' vectors."""
        nodes = np.repeat(np.arange(self.root), self.sizes[: self.root])
        return sparse(nodes, self._members, (self.root, self.record_count)) @ vectors


@dataclass(frozen=True)
class Descent:
    nodes: list[int]
    """Where the search ended, best first."""
    comparisons: int
    """The number of centroids compared with the query."""

    def within(self, comparisons: int, counts: Ints) -> "Descent":
        """The best nodes, one at least, that can be searched with so many comparisons in all."""
        spent = self.comparisons + np.cumsum(counts[self.nodes])
        return Descent(self.nodes[: max(int(np.sum(spent <= comparisons)), 1)], self.comparisons)


def descend(
    tree: SearchTree, compare: Compare, start: int, counts: Ints, *, breadth: int, nmax: int = 0
) -> Descent:
    """Follow the `breadth` best centroids at each level, down to leaves or classes of `nmax`.

    A breadth of 1 is Salton's narrow search and, with `nmax`, Osteen's basic mode. Nodes with a
    count or a score of 0 are passed over. Of equal scores, the lower id wins.
    """
    followed, comparisons = {start: 1.0}, 0
    while opened := [node for node in followed if counts[node] > nmax and tree.children(node)]:
        below = [child for node in opened for child in tree.children(node) if counts[child]]
        scores = {node: score for node, score in followed.items() if node not in opened}
        scores.update(zip(below, compare(np.array(below, int)).tolist(), strict=True))
        comparisons += len(below)
        ranked = sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))
        followed = dict([pair for pair in ranked if pair[1] != 0][:breadth])
    return Descent(list(followed), comparisons)


def _children(parents: Ints, sizes: Ints) -> dict[int, list[int]]:
    """Each node's children, looking through any only child, which holds the same records."""
    nodes = pl.DataFrame({"parent": parents}).with_row_index("node").filter(sizes > 0)
    direct: dict[int, list[int]] = dict(nodes.group_by("parent").agg("node").iter_rows())

    def branches(node: int) -> list[int]:
        below = direct.get(node, [])
        return branches(below[0]) if len(below) == 1 else below

    root = len(parents) - 1
    return {node: branches(node) for node in direct} | {root: direct.get(root, [])}
