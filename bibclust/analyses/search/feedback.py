"""Osteen's feedback mode: the user goes down the tree, and may change the query at each node."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from bibclust.analyses.search import THETA
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import SearchQuery
from bibclust.analyses.search.request import resolve
from bibclust.analyses.search.results import Catalogue
from bibclust.core.arrays import Bools


@dataclass(frozen=True)
class Feedback:
    """A query at one node. Each step gives a new object, and nothing else is remembered."""

    query: str
    node: int | None
    """A `cluster_id`, or None at the root."""
    _parse: Callable[[str], SearchQuery] = field(repr=False, compare=False)
    _catalogue: Callable[[], Catalogue] = field(repr=False, compare=False)
    _within: Bools | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._catalogue().check(self.node)

    def choices(self, theta: float = THETA) -> pl.DataFrame:
        """The clusters under the node that pass the filters, best first; none under a leaf.

        Columns: `cluster_id`, `label`, `size`, `score` (the query's cosine with the centroid),
        `is_leaf`, `terms` and `weights` (the θ-characterisation, as lists), `representative_id`
        and `representative` (its title, or else its key).
        """
        catalogue = self._catalogue()
        tree = catalogue.index.tree
        request = resolve(catalogue.index, self._parse(self.query), within=self._within)
        below = np.array(tree.children(tree.root if self.node is None else self.node), int)
        below = below[(below != tree.unplaced) & (tree.counts(request.allowed)[below] > 0)]
        scores = np.zeros(len(below))
        if request.vectors:
            scores += request.comparer("centroids")(below)
        return catalogue.nodes(below, scores, theta)

    def recall(self, top: int = 20) -> pl.DataFrame:
        """The records under the node, ranked, with the columns of `Project.search`."""
        catalogue = self._catalogue()
        request = resolve(catalogue.index, self._parse(self.query), self.node, self._within)
        return catalogue.records(respond(catalogue.index, request, mode="recall", top=top))

    def path(self) -> pl.DataFrame:
        """The clusters that one chooses to reach the node, from the top down to the node itself."""
        catalogue = self._catalogue()
        steps = [] if self.node is None else catalogue.index.tree.path(self.node)
        clusters = catalogue.clusters.filter(pl.col("cluster_id").is_in(steps))
        return clusters.sort("level", descending=True)

    def choose(self, cluster_id: int | None) -> Self:
        """The same query at another node."""
        return replace(self, node=cluster_id)

    def up(self) -> Self:
        """One step back toward the root."""
        above = self.path()["cluster_id"][:-1]
        return self.choose(above[-1] if len(above) else None)

    def refine(self, query: str) -> Self:
        """Another query at the same node."""
        return replace(self, query=query)
