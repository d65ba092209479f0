"""Clique finding against networkx, and the thesis's timing of its three algorithms."""

import networkx as nx
import numpy as np

from benchmarks.harness import print_table, timed
from benchmarks.labelled import whole
from benchmarks.point_removal import point_removal
from bibclust.cluster.cliques import (
    Sets,
    SimilarityGraph,
    add_edges,
    find_cliques,
    similarity_graph,
    threshold_graph,
)
from bibclust.ingest.vectors import citation_vectors

COLLECTIONS = ["CACM", "VIS", "WoS social networks"]


def similarities(name):
    return similarity_graph(citation_vectors(whole(name)), "tanimoto")


def at_degree(graph, degree):
    """The threshold that leaves about `degree` neighbours a point, or all there are."""
    return np.sort(graph.matrix.data)[-degree * len(graph) :][0]


def moon_moser(parts):
    return SimilarityGraph.of(nx.complete_multipartite_graph(*[3] * parts))


def edges_of(graph):
    once = graph.rows < graph.matrix.indices
    return list(zip(graph.rows[once].tolist(), graph.matrix.indices[once].tolist(), strict=True))


def from_nothing(graph):
    """Algorithm 4.3 as the thesis timed it: from isolated points, one edge at a time."""
    points, edges = Sets.of([point] for point in range(len(graph))), edges_of(graph)
    return lambda: add_edges(points, edges)


def against_networkx(name, graph):
    theirs = nx.from_scipy_sparse_array(graph.matrix)
    peer, expected = timed(lambda: list(nx.find_cliques(theirs)), 2)
    ours, found = timed(lambda: find_cliques(graph), 5)
    converted, _ = timed(lambda: find_cliques(theirs), 5)
    adding, added = timed(from_nothing(graph))
    assert len(found) == len(added) == len(expected)
    assert set(found) == set(added) == set(map(frozenset, expected))
    counts = [graph.matrix.nnz // 2, len(found)]
    return [name, *counts, peer, ours, peer / ours, peer / converted, peer / adding]


def graphs():
    for name in COLLECTIONS:
        whole = similarities(name)
        for degree in (3, 10):
            threshold = at_degree(whole, degree)
            yield f"{name}, Tanimoto ≥ {threshold:.3f}", threshold_graph(whole, threshold)
    for parts in (8, 10, 12):
        yield f"Moon–Moser, {3 * parts} points", moon_moser(parts)


def three_algorithms(name, graph):
    runs = [lambda: point_removal(graph), lambda: find_cliques(graph), from_nothing(graph)]
    seconds, (bits, found, added) = zip(*(timed(run, 3) for run in runs), strict=True)
    assert set(found) == set(added)
    assert sorted(bits) == sorted(sum(1 << point for point in clique) for clique in found)
    return [name, len(found), *(1000 * taken for taken in seconds)]


def thesis_graphs():
    yield "Path of 9", SimilarityGraph.of(nx.path_graph(9))
    yield "Star of 9", SimilarityGraph.of(nx.star_graph(8))
    yield "9 isolated points", SimilarityGraph.of(nx.empty_graph(9))
    for size, parts in [(3, 3), (4, 3), (3, 4), (5, 3), (3, 5), (3, 8), (3, 10)]:
        yield (
            f"K({parts} × {size})",
            SimilarityGraph.of(nx.complete_multipartite_graph(*[size] * parts)),
        )


def lowering(graph, start, added):
    """The cliques after `added` more edges: found anew, and from those known."""
    weights = np.sort(graph.matrix.data)[::-1]
    lower = weights[np.count_nonzero(weights >= start) + 2 * added - 1]
    known, wider = find_cliques(threshold_graph(graph, start)), threshold_graph(graph, lower)
    edges = edges_of(wider.keeping(wider.matrix.data < start))
    anew, found = timed(lambda: find_cliques(wider), 5)
    adding, updated = timed(lambda: add_edges(known, edges), 5)
    assert set(found) == set(updated)
    return [len(edges), len(found), 1000 * anew, 1000 * adding]


def main():
    three_algorithms("", moon_moser(2))  # compiles the kernels
    header = ["Graph", "Edges", "Cliques", "networkx (s)", "Neighbourhood (s)", "Times faster"]
    header += ["The same, given a networkx graph", "The same, by adding every edge"]
    print_table("Finding all cliques", header, [against_networkx(*case) for case in graphs()])
    header = ["Graph", "Cliques", "Point removal", "Neighbourhood", "Adding edges"]
    rows = [three_algorithms(*case) for case in thesis_graphs()]
    print_table("The thesis's Table 4.4, in milliseconds", header, rows)
    graph = similarities("VIS")
    rows = [lowering(graph, at_degree(graph, 20), added) for added in (1, 1000, 10_000)]
    header = ["Edges added", "Cliques", "Neighbourhood", "Adding edges"]
    print_table("Lowering the threshold on VIS (Table 4.5), in milliseconds", header, rows)


if __name__ == "__main__":
    main()
