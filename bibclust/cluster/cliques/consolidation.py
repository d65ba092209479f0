"""Bringing a fragmented cover within the bounds. This step is not in the thesis.

The covers of a thinned graph go from thousands of small sets straight to one giant with crumbs
around it, so that none has the wanted number of clusters.
"""

import numpy as np

from bibclust.cluster.cliques.graphs import SimilarityGraph
from bibclust.cluster.cliques.sets import Sets
from bibclust.cluster.neighbours import CsrArrays
from bibclust.core.arrays import Floats, Ints, Sparse, kernel

_OVERLAP = 0.8
"""A document also stays in a cluster to which it is tied at least this share of its best."""


def consolidate(cover: Sets, graph: SimilarityGraph, smallest: int) -> Sets:
    """Merge each set under `smallest`, smallest first, into the one it is most like on average.

    A document counts for the set that it is most strongly tied to. In the end it stays in the
    cluster that it is most strongly tied to, and in any that come close.
    """
    edges = _lists(graph.matrix)
    homes = _merge(edges, best_sets(cover, graph), len(cover), smallest)
    return Sets.from_pairs(*_settle(edges, homes, len(cover)), graph.points).maximal()


def best_sets(cover: Sets, graph: SimilarityGraph) -> Ints:
    """For each point, the set that holds it and has the highest total similarity to it."""
    return _best_sets(_lists(graph.matrix), *_lists(cover.matrix)[:2])


def _lists(matrix: Sparse) -> CsrArrays:
    return np.asarray(matrix.indptr, np.int32), np.asarray(matrix.indices, np.int32), matrix.data


@kernel
def _best_sets(edges: CsrArrays, starts: Ints, members: Ints) -> Ints:
    firsts, others, weights = edges
    count = len(firsts) - 1
    homes, last_set, best = np.full(count, -1), np.full(count, -1), np.full(count, -1.0)
    for one in range(len(starts) - 1):
        for point in members[starts[one] : starts[one + 1]]:
            last_set[point] = one
        for point in members[starts[one] : starts[one + 1]]:
            tie = 0.0
            for edge in range(firsts[point], firsts[point + 1]):
                tie += weights[edge] * (last_set[others[edge]] == one)
            if tie > best[point]:
                homes[point], best[point] = one, tie
    return homes


@kernel
def _merge(edges: CsrArrays, homes: Ints, count: int, smallest: int) -> Ints:
    sizes, first_member = np.zeros(count, np.int64), np.full(count, -1)
    next_member = np.full(len(homes), -1)
    for point, home in enumerate(homes):
        next_member[point], first_member[home] = first_member[home], point
        sizes[home] += 1
    # Sets wait in a stack for each size; one that has grown since is passed on when its turn comes.
    waiting, next_waiting = np.full(smallest + 1, -1), np.full(count, -1)
    for one in range(count):
        size = min(sizes[one], smallest)
        next_waiting[one], waiting[size] = waiting[size], one
    ties, touched = np.zeros(count), np.empty(count, np.int64)
    for size in range(1, smallest):
        while waiting[size] >= 0:
            one = waiting[size]
            waiting[size] = next_waiting[one]
            if sizes[one] > size:
                grown = min(sizes[one], smallest)
                next_waiting[one], waiting[grown] = waiting[grown], one
                continue
            met, point = 0, first_member[one]
            while point >= 0:
                met = _tally(edges, homes, point, ties, touched, met)
                point = next_member[point]
            target, best = one, 0.0
            for other in touched[:met]:
                if other != one and ties[other] / sizes[other] > best:
                    target, best = other, ties[other] / sizes[other]
                ties[other] = 0
            while target != one and first_member[one] >= 0:
                point = first_member[one]
                first_member[one] = next_member[point]
                next_member[point], first_member[target] = first_member[target], point
                homes[point] = target
                sizes[target] += 1
    return homes


@kernel
def _settle(edges: CsrArrays, homes: Ints, count: int) -> tuple[Ints, Ints]:
    """Memberships, as clusters and points."""
    ties, touched = np.zeros(count), np.empty(count, np.int64)
    clusters = np.empty(len(edges[1]) + len(homes), np.int32)
    points = np.empty_like(clusters)
    sizes, end = np.zeros(count), 0
    for home in homes:
        sizes[home] += 1
    for point in range(len(homes)):
        met = _tally(edges, homes, point, ties, touched, 0)
        best = 0.0
        for other in touched[:met]:
            ties[other] /= np.sqrt(sizes[other])  # or the large would only grow
            best = max(best, ties[other])
        if not met:
            touched[0], met = homes[point], 1
        for other in touched[:met]:
            if ties[other] >= _OVERLAP * best:
                clusters[end], points[end] = other, point
                end += 1
            ties[other] = 0
    return clusters[:end], points[:end]


@kernel
def _tally(edges: CsrArrays, homes: Ints, point: int, ties: Floats, touched: Ints, met: int) -> int:
    """Add a point's similarities to the `ties` of its neighbours' homes, listing the new ones."""
    firsts, others, weights = edges
    for edge in range(firsts[point], firsts[point + 1]):
        home = homes[others[edge]]
        if not ties[home]:
            touched[met] = home
            met += 1
        ties[home] += weights[edge]
    return met
