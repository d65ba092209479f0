"""The recursive derivation of a classification (Osteen's Algorithm 5.1)."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bibclust.cluster.cliques.candidates import candidate_covers
from bibclust.cluster.cliques.consolidation import best_sets
from bibclust.cluster.cliques.graphs import AnyGraph, SimilarityGraph
from bibclust.cluster.cliques.limits import REPEAT_LIMIT, past_limit
from bibclust.cluster.cliques.plans import CostPlan, SizePlan
from bibclust.cluster.cliques.sets import Sets
from bibclust.cluster.cliques.typicality import most_typical
from bibclust.cluster.cliques.value import cover_value
from bibclust.cluster.settings import CliqueOptions
from bibclust.core.arrays import Bools, Ints
from bibclust.progress import announce


@dataclass(frozen=True, eq=False)
class Class:
    """A class of points and its subclasses, which cover it and may overlap."""

    members: Ints
    """Positions in `points`."""
    is_primary: Bools
    """Whether each member belongs here rather than in any other class of this depth."""
    children: tuple["Class", ...]
    points: Sequence[Hashable]

    @property
    def names(self) -> frozenset[Hashable]:
        return frozenset(self.points[i] for i in self.members)

    def leaves(self) -> Iterator["Class"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def derive(
    graph: AnyGraph, options: CliqueOptions | None = None, sizes: Sequence[int] | None = None
) -> Class:
    """Cover all points of a similarity graph with clusters, then each cluster, and so on.

    `sizes`, a typical size for each level from the finest, takes the place of the cost function.

    >>> import networkx as nx
    >>> root = derive(nx.connected_caveman_graph(4, 8))
    >>> [len(child.members) for child in root.children]
    [8, 8, 8, 8]
    """
    whole = SimilarityGraph.of(graph)
    return _Derivation(whole, options or CliqueOptions(), sizes).root()


class _Derivation:
    def __init__(
        self, whole: SimilarityGraph, options: CliqueOptions, sizes: Sequence[int] | None
    ) -> None:
        self.whole, self.options = whole, options
        self.plan = SizePlan(sizes) if sizes else CostPlan.of(len(whole), options)
        self.members_seen = self.points_placed = 0

    def root(self) -> Class:
        everything = np.arange(len(self.whole))
        return self._classify(self.whole, everything, everything, everything >= 0, 0)

    def _classify(
        self, above: SimilarityGraph, inside: Ints, members: Ints, is_primary: Bools, depth: int
    ) -> Class:
        """The class whose points are `inside` the graph `above`, and `members` of the whole."""
        self._count(len(members), depth)
        if self._is_passed_on(depth) or self.plan.bounds(len(members), 0, depth):
            graph = above.among(inside)
            if cover := self._best_cover(graph, depth):
                children = self._subclasses(graph, cover, members, is_primary, depth + 1)
                return Class(members, is_primary, tuple(children), self.whole.points)
        self.points_placed += int(is_primary.sum())
        announce("Deriving clusters from cliques", self.points_placed / max(len(self.whole), 1))
        return Class(members, is_primary, (), self.whole.points)

    def _subclasses(
        self, graph: SimilarityGraph, cover: Sets, members: Ints, is_primary: Bools, depth: int
    ) -> Iterator[Class]:
        homes = best_sets(cover, graph)
        sets = np.split(cover.matrix.indices, cover.matrix.indptr[1:-1])
        for number, inside in enumerate(map(np.sort, sets)):
            primary = is_primary[inside] & (homes[inside] == number)
            child = self._classify(graph, inside, members[inside], primary, depth)
            # The parts of a class that is too large for the last level take its place there.
            yield from child.leaves() if depth >= self.plan.depth else [child]

    def _best_cover(self, graph: SimilarityGraph, depth: int) -> Sets | None:
        related = int(np.count_nonzero(graph.degrees))
        bounds = self.plan.bounds(related, len(graph) - related, depth)
        covers = candidate_covers(graph, bounds, self.options) if bounds else []
        if bounds is None or not covers:
            is_whole = related and self._is_passed_on(depth)
            return Sets.of([graph.points], graph.points) if is_whole else None
        if len(covers) == 1:
            return covers[0]
        if self.options.selection == "typicality":
            return covers[most_typical(covers)]
        return max(covers, key=lambda cover: cover_value(cover, graph, bounds))

    def _is_passed_on(self, depth: int) -> bool:
        """Whether a class that cannot be split at this depth may yet be split at the next."""
        return isinstance(self.plan, SizePlan) and depth < self.plan.depth

    def _count(self, members: int, depth: int) -> None:
        self.members_seen += members
        if depth > REPEAT_LIMIT or self.members_seen > REPEAT_LIMIT * len(self.whole):
            raise past_limit(
                f"The clusters shrink so slowly that a document is in over {REPEAT_LIMIT} of them",
                ", or raise --cost",
            )
