"""Growing a balanced tree of centroids from vectors that arrive one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.cluster.single_pass import kernels
from bibclust.core.arrays import Ints, Sparse, sparse
from bibclust.errors import InputError
from bibclust.ingest.vectors import unit_rows

SCALE = 255
"""Vectors are scaled to this length and rounded up to whole numbers."""
_MOST_LEVELS = 64


@dataclass(frozen=True)
class GrownTree:
    """Nodes numbered from 0, with every leaf at level 0 and the root alone at the top."""

    parents: Ints
    """-1 for the root."""
    levels: Ints
    members: pl.DataFrame
    """`item`, its leaf as `node`, and `is_primary`. Absorbed items are not listed."""
    comparisons: int
    """How often an item was compared with a centroid."""
    _directories: list[Ints]
    _first_node: int
    _width: int

    @property
    def centroids(self) -> Sparse:
        """One row per node: the sum of its members' vectors. The root's is not kept."""
        cells = np.concatenate([directory[1:] for directory in self._directories])
        terms, children, weights = cells[cells[:, kernels.WEIGHT] > 0].T
        shape = len(self.parents), self._width
        return sparse(children - self._first_node, terms, shape, weights / SCALE)


def grow(
    vectors: Sparse,
    capacities: Sequence[int],
    *,
    threshold: float = 0.0,
    breadth: int = 1,
    overlap: int = 1,
    max_clusters: int | None = None,
    order: Ints | None = None,
    citers: Sparse | None = None,
) -> GrownTree:
    """File the rows of `vectors`, or those in `order`, each into the leaf with the best cosine.

    `capacities` holds the most children of a node at each level from the leaves up; the last holds
    for all higher levels. The best `breadth` centroids are followed at each level. An item starts
    a new leaf if none reaches `threshold`, and joins up to `overlap` that reach 0.8 of the best.

    An item whose row of `citers` lists other items is absorbed while they all lie in one leaf, and
    is otherwise filed within the lowest cluster that holds them. It must follow them in `order`.
    """
    count, width = vectors.shape
    order = np.arange(count) if order is None else np.arange(count)[order]
    citers = sparse([], [], (count, count)) if citers is None else citers
    limits = np.pad(capacities, (0, _MOST_LEVELS), "edge").astype(np.int64)
    if limits[0] < 2 or limits[1:].min() < 3 or min(breadth, overlap) < 1:
        raise InputError("A leaf must have room for 2 items, and any other node for 3 children.")
    memberships = len(order) * overlap
    if max_clusters and max_clusters * limits[0] < memberships:
        raise InputError(
            f"{max_clusters:,} clusters of {limits[0]:,} items cannot hold {memberships:,}. "
            "Raise --max-clusters or --leaf-size."
        )
    _check_arrivals(vectors, order, citers)
    units = unit_rows(vectors)
    nodes = np.zeros((3 * memberships + _MOST_LEVELS, 8), np.int64)
    primary = np.zeros(count, np.int64)
    tally, directories = kernels.run(
        (*_lists(units), np.ceil(SCALE * units.data).astype(np.int32)),
        order,
        _lists(citers),
        limits,
        float(threshold),
        breadth,
        overlap,
        max_clusters or memberships + 1,
        nodes,
        primary,
        np.zeros(width, np.int32),
    )
    first = memberships + 1
    clusters = nodes[first : tally[kernels.CLUSTERS_END]]
    rows = np.arange(tally[kernels.MEMBERS]) + 1
    items = nodes[rows, kernels.ITEM]
    members = pl.DataFrame(
        {
            "item": items,
            "node": nodes[rows, kernels.PARENT] - first,
            "is_primary": primary[items] == rows,
        }
    )
    parents = np.maximum(clusters[:, kernels.PARENT] - first, -1)
    levels, comparisons = clusters[:, kernels.LEVEL].copy(), int(tally[kernels.COMPARISONS])
    return GrownTree(parents, levels, members, comparisons, directories, first, width)


def _check_arrivals(vectors: Sparse, order: Ints, citers: Sparse) -> None:
    if not ((vectors.data >= 0) & (vectors.data < np.inf)).all():
        raise InputError("Term weights must be finite numbers of at least 0.")
    turn = np.full(vectors.shape[0], len(order))
    turn[order] = np.arange(len(order))
    waits = np.diff(citers.indptr)
    if (turn[citers.indices] >= np.repeat(turn, waits)).any() or waits[citers.indices].any():
        raise InputError("An item must arrive after its citers, which cannot have citers listed.")


def _lists(matrix: Sparse) -> tuple[Ints, Ints]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
