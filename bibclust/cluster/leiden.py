"""The Leiden algorithm (Traag, Waltman and van Eck 2019) for the constant Potts model."""

import numpy as np

from bibclust.cluster.graph import Graph, renumbered
from bibclust.core.arrays import Floats, Ints, in_threads, kernel

# Node visits in one round of moves, per node of the original graph. Settling the last few moves
# of single nodes costs most of the time, and the rounds on reduced graphs do the same for less.
_VISITS = 2
_BLOCK = 1 << 16  # nodes


def iterate(
    graph: Graph, resolution: float, seed: tuple[int, int], start: Ints | None
) -> tuple[Ints, Graph]:
    """Move, refine and reduce, until no two nodes of the reduced graph belong together.

    Returns the partition, whose clusters are connected, and that reduced graph. The result depends
    on the seed alone, not on the number of threads.
    """
    random = np.random.default_rng(seed)
    node_of: Ints = np.arange(graph.order, dtype=np.uint32)
    clusters = node_of.copy() if start is None else renumbered(start)
    while True:
        order = _visiting_order(graph.order, random)
        _move_nodes(graph, clusters, order.copy(), resolution, int(_VISITS * len(node_of)))
        parts = _refined(graph, clusters, order, resolution)
        count = int(parts.max(initial=0)) + 1
        if count >= graph.order:
            return node_of, graph
        node_of = parts[node_of]
        of_parts = np.empty(count, np.uint32)
        of_parts[parts] = clusters
        graph, clusters = graph.reduced(parts), renumbered(of_parts)


def iterate_in_blocks(graph: Graph, resolution: float, seed: int, start: Ints) -> Ints:
    """An iteration on each run of nodes by itself, for a graph whose neighbours lie close together.

    The runs have a fixed length, so all cores can share them without changing the result.
    """
    adjacency = graph.adjacency()

    def clusters_of(first: int) -> Ints:
        span = slice(first, first + _BLOCK)
        block = Graph.of(adjacency[span, span], graph.sizes[span])
        return np.asarray(first + iterate(block, resolution, (seed, first), start[span])[0])

    return np.concatenate(in_threads(clusters_of, range(0, graph.order, _BLOCK)))


def _visiting_order(count: int, random: np.random.Generator) -> Ints:
    """Random, but in a large graph by runs of nodes, whose edges lie together in memory."""
    run = 1 + count // 8192
    firsts = random.permutation(-(-count // run)).astype(np.uint32) * np.uint32(run)
    order = (firsts[:, None] + random.permutation(run).astype(np.uint32)).ravel()
    return np.asarray(order[order < count])


def _refined(graph: Graph, clusters: Ints, order: Ints, resolution: float) -> Ints:
    parts = np.arange(graph.order, dtype=np.uint32)
    totals = graph.sizes.copy()
    # Clusters are refined independently, so how they are shared out cannot change the result.
    thread = clusters[order].astype(np.int64) * graph.threads // (int(clusters.max(initial=0)) + 1)
    in_threads(
        lambda own: _merge_singletons(
            graph, clusters, order[thread == own], parts, totals, resolution
        ),
        range(graph.threads),
    )
    return renumbered(parts)


@kernel
def _move_nodes(graph: Graph, clusters: Ints, queue: Ints, resolution: float, visits: int) -> None:
    """Move each node to its best cluster, and revisit the neighbours that it leaves behind."""
    indptr, indices, weights, sizes = graph
    count = len(sizes)
    # A cluster's link to the node in hand lies beside its size, in one cache line.
    cells = np.zeros((count, 2), np.float32)
    populations = np.zeros(count, np.int32)
    for node in range(count):
        cells[clusters[node], 1] += sizes[node]
        populations[clusters[node]] += 1
    unused, spare = np.empty(count, np.uint32), 0
    for cluster in range(count):
        unused[spare] = cluster
        spare += populations[cluster] == 0
    touched = np.empty(count + 1, np.uint32)
    waiting = np.ones(count, np.bool_)
    head, pending = 0, count
    while pending and visits:
        visits -= 1
        node = queue[head]
        head = head + 1 if head + 1 < count else 0
        pending -= 1
        waiting[node] = False
        met = 0
        for edge in range(indptr[node], indptr[node + 1]):
            other = clusters[indices[edge]]
            touched[met] = other
            met += cells[other, 0] == 0
            cells[other, 0] += weights[edge]
        own, size = clusters[node], sizes[node]
        price = np.float32(resolution * size)
        # A tie stays put, and so does a gain within rounding error: either could cycle for ever.
        staying = cells[own, 0] - price * (cells[own, 1] - size)
        best, best_gain = own, staying + np.float32(1e-5) * (cells[own, 0] + price * cells[own, 1])
        if best_gain < 0 and populations[own] > 1:
            best, best_gain = unused[spare - 1], np.float32(0)
        for other in touched[:met]:
            gain = cells[other, 0] - price * cells[other, 1]
            cells[other, 0] = 0
            if gain > best_gain:
                best, best_gain = other, gain
        if best == own:
            continue
        spare -= populations[best] == 0
        clusters[node] = best
        cells[own, 1] -= size
        cells[best, 1] += size
        populations[own] -= 1
        populations[best] += 1
        if populations[own] == 0:
            unused[spare], cells[own, 1] = own, 0
            spare += 1
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            if not waiting[neighbour] and clusters[neighbour] != best:
                waiting[neighbour] = True
                tail = head + pending
                queue[tail if tail < count else tail - count] = neighbour
                pending += 1


@kernel
def _merge_singletons(
    graph: Graph, clusters: Ints, order: Ints, parts: Ints, totals: Floats, resolution: float
) -> None:
    """Within each cluster, join each node that is still alone to the best part that it links to.

    Parts grow only along edges, which is what keeps the final clusters connected.
    """
    indptr, indices, weights, sizes = graph
    link = np.zeros(len(sizes), np.float32)
    touched = np.empty(len(sizes) + 1, np.uint32)
    joined = np.zeros(len(sizes), np.bool_)
    for node in order:
        if joined[node]:
            continue
        own, met = clusters[node], 0
        for edge in range(indptr[node], indptr[node + 1]):
            if clusters[indices[edge]] == own:
                part = parts[indices[edge]]
                touched[met] = part
                met += link[part] == 0
                link[part] += weights[edge]
        price = np.float32(resolution * sizes[node])
        best, best_gain = node, np.float32(0)
        for part in touched[:met]:
            gain = link[part] - price * totals[part]
            link[part] = 0
            if gain >= best_gain:
                best, best_gain = part, gain
        if best != node:
            parts[node], joined[best] = best, True
            totals[best] += sizes[node]
