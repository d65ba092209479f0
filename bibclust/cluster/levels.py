"""Nested partitions of a graph at wanted cluster sizes, so that nobody guesses a resolution."""

from collections.abc import Sequence
from math import log

import numpy as np

from bibclust.arrays import Floats, Ints, kernel
from bibclust.cluster.graph import Graph, renumbered
from bibclust.cluster.leiden import leiden
from bibclust.progress import announce

_TOLERANCE = 0.08
_ATTEMPTS = 8


def typical_size(sizes: Floats | Ints) -> float:
    """The size of the cluster that a random record is in, on average: Σs² / Σs."""
    return float(np.square(sizes, dtype=np.float64).sum() / max(sizes.sum(), 1))


def default_sizes(records: int) -> tuple[int, ...]:
    """From topics that can be read through, to about a dozen areas, in steps of about seven."""
    finest = min(max(records**0.37, min(12, records / 3), 2), 100)
    coarsest = records / min(max(records ** (1 / 3), 3), 12)
    steps = round(log(max(coarsest / finest, 1), 7))
    return tuple(round(size) for size in np.geomspace(finest, max(coarsest, finest), steps + 1))


def nested_partitions(graph: Graph, sizes: Sequence[float], seed: int) -> list[Ints]:
    """One partition for each typical size, finest first, each made from the last one's clusters."""
    partitions: list[Ints] = []
    for level, size in enumerate(sizes):
        announce("Clustering", level / len(sizes))
        clusters = partition_at_size(graph, size, seed)
        partitions.append(clusters[partitions[-1]] if partitions else clusters)
        if level + 1 < len(sizes):
            graph = graph.reduced(clusters)
    return partitions


def partition_at_size(graph: Graph, size: float, seed: int) -> Ints:
    """Search for the resolution that gives the typical size, or the nearest the graph allows."""
    least = max(min(5.0, size / 2), size / 8)
    # A node stays in a cluster while its links into it outweigh the resolution times its size.
    resolution = 0.25 * float(graph.weights.sum(dtype=np.float64) / graph.sizes.sum()) / size
    too_low, too_high = 0.0, np.inf
    best, best_miss = np.arange(graph.order), np.inf
    for _ in range(_ATTEMPTS):
        clusters = without_small(graph, leiden(graph, resolution, seed=seed), least)
        miss = log(typical_size(np.bincount(clusters, graph.sizes)) / size)
        if abs(miss) < best_miss:
            best, best_miss = clusters, abs(miss)
        if best_miss < _TOLERANCE:
            break
        too_low, too_high = (resolution, too_high) if miss > 0 else (too_low, resolution)
        resolution *= np.exp(miss)
        if not too_low < resolution < too_high:
            resolution = np.sqrt(too_low * too_high)
    return best


def without_small(graph: Graph, clusters: Ints, least: float) -> Ints:
    """Join each cluster under `least` to the neighbour it is most densely linked to, if any."""
    reduced = graph.reduced(clusters)
    smallest_first = np.argsort(reduced.sizes, kind="stable")
    return renumbered(_join_small(*reduced, smallest_first, least))[clusters]


@kernel
def _join_small(
    indptr: Ints, indices: Ints, weights: Floats, sizes: Floats, order: Ints, least: float
) -> Ints:
    count = len(sizes)
    group, following = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for node in range(count):
        group[node] = following[node] = node  # each group's members form a ring
    link, touched = np.zeros(count, np.float32), np.empty(count + 1, np.uint32)
    for node in order:
        while sizes[group[node]] < least:
            own, member, met = group[node], node, 0
            while True:
                for edge in range(indptr[member], indptr[member + 1]):
                    other = group[indices[edge]]
                    touched[met] = other
                    met += link[other] == 0
                    link[other] += weights[edge]
                member = following[member]
                if member == node:
                    break
            best, best_density = own, 0.0
            for other in touched[:met]:
                if other != own and link[other] / sizes[other] > best_density:
                    best, best_density = other, link[other] / sizes[other]
                link[other] = 0
            if best == own:
                break
            while group[member] != best:
                group[member] = best
                member = following[member]
            following[node], following[best] = following[best], following[node]
            sizes[best] += sizes[own]
    return group
