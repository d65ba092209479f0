"""Osteen's feedback mode: the user goes down the tree, and may change the query at each node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.search import THETA, results
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import parse
from bibclust.analyses.search.searching import request_for
from bibclust.analyses.study import Study


@dataclass(frozen=True)
class Feedback:
    """A query at one node. Each step gives a new object, and nothing else is remembered."""

    query: str
    node: int | None
    """A `cluster_id`, or None at the root."""
    _asked: Mapping[str, Any] = field(repr=False, compare=False)
    """The other arguments of `parse`."""
    _study: Callable[[], Study] = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.node is not None:
            hierarchy.cluster(self._study(), self.node)

    def choices(self, theta: float = THETA) -> pl.DataFrame:
        """The clusters under the node that pass the filters, best first; none under a leaf.

        Columns: `cluster_id`, `label`, `size`, `score` (the query's cosine with the centroid),
        `is_leaf`, `terms` and `weights` (the θ-characterisation, as lists), `representative_id`
        and `representative` (its title, or else its key).
        """
        catalogue = results.catalogue(self._study())
        tree = catalogue.index.tree
        request = request_for(self._study(), parse(self.query, **self._asked))
        below = np.array(tree.children(tree.root if self.node is None else self.node), int)
        below = below[(below != tree.unplaced) & (tree.counts(request.allowed)[below] > 0)]
        scores = np.zeros(len(below))
        if request.vectors:
            scores += request.comparer("centroids")(below)
        return catalogue.nodes(below, scores, theta)

    def recall(self, top: int = 20) -> pl.DataFrame:
        """The records under the node, ranked, with the columns of `Project.search`."""
        catalogue = results.catalogue(self._study())
        request = request_for(self._study(), parse(self.query, **self._asked), self.node)
        return catalogue.records(respond(catalogue.index, request, mode="recall", top=top))

    def path(self) -> pl.DataFrame:
        """The clusters that one chooses to reach the node, from the top down to the node itself."""
        catalogue = results.catalogue(self._study())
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
