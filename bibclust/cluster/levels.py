"""Nested partitions of a graph at wanted cluster sizes, so that nobody guesses a resolution."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

from bibclust.cluster.graph import Graph, renumbered
from bibclust.cluster.leiden import iterate, iterate_in_blocks
from bibclust.core.arrays import Floats, Ints, kernel
from bibclust.progress import announce

_TOLERANCE = 0.08
_EDGE_VISITS = 40_000_000


def typical_size(sizes: Floats | Ints) -> float:
    """The size of the cluster that a random record is in, on average: Σs² / Σs."""
    return float(np.square(sizes, dtype=np.float64).sum() / max(sizes.sum(), 1))


def default_sizes(records: int) -> tuple[int, ...]:
    """From topics that can be read through, to about a dozen areas, in steps of about seven."""
    finest = min(max(records ** (1 / 3), min(12, records / 3), min(records, 4), 2), 100)
    coarsest = records / min(max(records ** (1 / 3), 3), 12)
    steps = round(log(max(coarsest / finest, 1), 7))
    return tuple(round(size) for size in np.geomspace(finest, max(coarsest, finest), steps + 1))


def nested_partitions(
    graph: Graph, sizes: Sequence[float], seed: int, start: Ints | None = None
) -> list[Ints]:
    """One partition for each typical size, finest first, each made from the last one's clusters."""
    partitions: list[Ints] = []
    for level, size in enumerate(sizes):
        announce("Clustering", level / len(sizes))
        clusters, graph = _partition_at_size(graph, size, seed, None if level else start)
        partitions.append(clusters[partitions[-1]] if partitions else clusters)
    return partitions


def _partition_at_size(
    graph: Graph, size: float, seed: int, clusters: Ints | None
) -> tuple[Ints, Graph]:
    """The partition nearest to a typical size that a search finds, and the graph it reduces to.

    Each Leiden iteration starts from the last one's partition at a corrected resolution, so the
    search also does the optimising. A large graph gets fewer iterations and a looser fit.
    `clusters` to start from come with the promise that neighbours have nearby numbers.
    """
    least = max(min(5.0, size / 2), size / 20)
    iterations = int(np.clip(_EDGE_VISITS // max(len(graph.indices), 1), 2, 12))
    # A node stays in a cluster while its links into it outweigh the resolution times its size.
    resolution = 0.2 * float(graph.weights.sum(dtype=np.float64) / graph.sizes.sum()) / size
    slope, reach = 1.0, 2.0
    best_miss, miss, step = np.inf, 0.0, 0.0
    if clusters is not None:
        clusters, iterations = iterate_in_blocks(graph, resolution, seed, clusters), iterations - 1
        miss = log(typical_size(np.bincount(clusters, graph.sizes)) / size)
        step = float(np.clip(miss, -reach, reach))
        resolution *= exp(step)
    for iteration in range(iterations):
        clusters, reduced = iterate(graph, resolution, (seed, iteration), clusters)
        joined = without_small(reduced, least)
        last_miss, miss = miss, log(typical_size(np.bincount(joined, reduced.sizes)) / size)
        if abs(miss) < max(best_miss, _TOLERANCE):
            best, best_miss = (joined[clusters], reduced.reduced(joined)), abs(miss)
        if abs(miss) < _TOLERANCE and iteration >= iterations // 4:
            break
        # The size goes as a power of the resolution; the last step tells which.
        slope = float(np.clip((last_miss - miss) / step, 0.4, 2)) if step else slope
        if miss * last_miss < 0:  # the last step went past the wanted size
            reach = abs(step) / 2
        step = float(np.clip(miss / slope, -reach, reach))
        resolution *= exp(step)
    return best


def without_small(reduced: Graph, least: float) -> Ints:
    """Join each node smaller than `least` to its most densely linked neighbour, if any."""
    smallest_first = np.argsort(reduced.sizes, kind="stable")
    return renumbered(_join_small(reduced, smallest_first, least))


@kernel
def _join_small(graph: Graph, order: Ints, least: float) -> Ints:
    indptr, indices, weights, _ = graph
    sizes = graph.sizes.copy()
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
