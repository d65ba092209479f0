"""Covers made by joining maximal cliques (Osteen's chapter 3 and Algorithm 5.2)."""

from collections.abc import Iterator

import numpy as np
import scipy

from bibclust.cluster.cliques.limits import CLIQUE_LIMIT, MEETINGS_PER_CLIQUE, past_clique_limit
from bibclust.cluster.cliques.sets import Sets
from bibclust.cluster.settings import CoverRule
from bibclust.core.arrays import Floats, Ints, Sparse
from bibclust.errors import InputError


def joining_level(rule: CoverRule, first: Ints, second: Ints, shared: Ints, largest: int) -> Floats:
    """The highest k at which cliques of sizes `first` and `second` with `shared` points are joined.

    `largest` is the size of the graph's largest clique. Under s-similarity the result is the
    cliques' Tanimoto similarity, and they are joined at every s below it.
    """
    union = first + second - shared
    match rule:
        case "type-1" | "jardine-sibson":
            level = shared
        case "type-2":
            level = np.where(shared >= np.minimum(first, second) - 1, largest - 1, shared)
        case "type-3":
            level = -(-(largest + 1) * shared.astype(np.int64) // union)
        case "s-similarity":
            return shared / union
        case _:
            raise InputError(f"There is no cover rule {rule!r}.")
    return level.astype(float)


def cover(cliques: Sets, rule: CoverRule, level: float, limit: int = CLIQUE_LIMIT) -> Sets:
    """The clusters at one `level`: k for the three types and Jardine–Sibson, s for s-similarity.

    k = 1 and s = 0 give the graph's components; a k of the largest clique's size gives its cliques.
    """
    forest = _strongest_joins(cliques, rule, limit)
    joined = _join(
        cliques, forest, np.nextafter(level, np.inf) if rule == "s-similarity" else level
    )
    if rule == "jardine-sibson" and len(joined) < len(cliques):
        return cover(joined, rule, level, limit)
    return joined


def cover_chain(cliques: Sets, rule: CoverRule, limit: int = CLIQUE_LIMIT) -> Iterator[Sets]:
    """Every distinct cover under a rule, from the cliques to the components.

    Each refines the next. The covers are made as they are asked for.
    """
    yield cliques
    forest = _strongest_joins(cliques, rule, limit)
    levels = np.unique(-forest.data)
    if rule == "jardine-sibson":  # unions can share more points than any two cliques do
        levels = np.arange(1, levels.max(initial=0) + 1)
    last = cliques
    for level in levels[::-1]:
        if rule == "jardine-sibson":
            joined = cover(last, rule, level, limit)
        else:
            joined = _join(cliques, forest, level)
        if not joined.equals(last):
            yield joined
        last = joined


def _strongest_joins(cliques: Sets, rule: CoverRule, limit: int) -> Sparse:
    """A forest with the same components as the clique graph at every level; levels are negated."""
    holders = np.bincount(cliques.matrix.indices).astype(float)
    if holders @ (holders - 1) / 2 > MEETINGS_PER_CLIQUE * limit:
        raise past_clique_limit(f"The {len(cliques):,} cliques of a graph overlap too much to join")
    sizes, shape = cliques.sizes, (len(cliques), len(cliques))
    forest = scipy.sparse.coo_array(shape)
    for first, second, shared in cliques.meetings():
        levels = joining_level(rule, sizes[first], sizes[second], shared, sizes.max(initial=0))
        cells = np.concatenate([forest.row, first]), np.concatenate([forest.col, second])
        joins = scipy.sparse.coo_array((np.concatenate([forest.data, -levels]), cells), shape=shape)
        forest = scipy.sparse.csgraph.minimum_spanning_tree(joins.tocsr(), overwrite=True).tocoo()
    return forest


def _join(cliques: Sets, forest: Sparse, level: float) -> Sets:
    held = -forest.data >= level
    if not held.any():
        return cliques
    joins = scipy.sparse.coo_array(
        (forest.data[held], (forest.row[held], forest.col[held])), shape=forest.shape
    )
    return cliques.unions(
        scipy.sparse.csgraph.connected_components(joins.tocsr(), directed=False)[1]
    )
