"""Osteen's Algorithm 4.1, the older method that his two are timed against. At most 63 points."""

import numpy as np

from bibclust.core.arrays import kernel


def point_removal(graph):
    """The maximal cliques of a `Graph`, each as the bits of one number."""
    return _add_points(graph.matrix.astype(bool).astype(np.int64) @ (1 << np.arange(len(graph))))


@kernel
def _add_points(neighbours):
    cliques = [np.int64(1)]
    for point in range(1, len(neighbours)):
        near, bit = neighbours[point], 1 << point
        unchanged = [clique for clique in cliques if clique & ~near]
        extended = [clique | bit for clique in cliques if not clique & ~near]
        parts = [clique & near | bit for clique in unchanged]
        cliques = unchanged + extended
        for i, part in enumerate(parts):
            is_new = True
            for j, other in enumerate(parts):
                if part & other == part and (other != part or j < i):
                    is_new = False
                    break
            for other in extended:
                is_new &= part & other != part
            if is_new:
                cliques.append(part)
    return cliques
