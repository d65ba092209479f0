"""Choosing the cover that is most like the others (Osteen's section 5.2)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import scipy

from bibclust.cluster.cliques.sets import Sets
from bibclust.core.arrays import Sparse


def distance(first: Sets, second: Sets) -> int:
    """D: the least total symmetric difference over one-to-one pairings of two covers' sets.

    A set without a partner counts in full.

    >>> distance(Sets.of([range(1, 9)]), Sets.of([range(1, 7), [6, 7, 8]]))
    5
    """
    ours, theirs = _aligned(first, second)
    # Each pairing saves twice what its sets share. The solver wants every row matched at a cost
    # other than 0, so each row also has a partner of its own, and all costs are shifted by 1.
    savings = ours @ theirs.T
    savings.data += 1
    choices = scipy.sparse.hstack([savings, scipy.sparse.eye_array(len(first))], format="csr")
    rows, columns = scipy.sparse.csgraph.min_weight_full_bipartite_matching(choices, maximize=True)
    shared = choices[rows, columns].sum() - len(first) if len(first) else 0
    return int(ours.nnz + theirs.nnz - 2 * shared)


def pair_distance(first: Sets, second: Sets) -> int:
    """D₁: the number of pairs of points that are together in only one of two covers."""
    ours, theirs = (
        scipy.sparse.triu(sets.T @ sets, 1).astype(bool) for sets in _aligned(first, second)
    )
    return int((ours != theirs).nnz)


def most_typical(covers: Sequence[Sets]) -> int:
    """The place of the cover with the least root-mean-square D to all; the first of equals."""
    squares = np.zeros(len(covers))
    for i, j in combinations(range(len(covers)), 2):
        squares[[i, j]] += distance(covers[i], covers[j]) ** 2
    return int(squares.argmin())


def _aligned(first: Sets, second: Sets) -> tuple[Sparse, Sparse]:
    second = second.over(first.points)
    return first.over(second.points).counts, second.counts
