"""The default method: the 1976 vectors and absorption, with clusters found by optimisation."""

from collections.abc import Sequence

import numpy as np

from bibclust.arrays import Bools, Floats, Ints, Sparse
from bibclust.cluster.graph import Graph
from bibclust.cluster.levels import default_sizes, nested_partitions
from bibclust.cluster.similarity import similarity_graph
from bibclust.corpus import Corpus
from bibclust.ingest.vectors import citation_vectors
from bibclust.tree import UNPLACED, ClusterTree


def record_graph(corpus: Corpus, free: Bools, terms: Sparse | None) -> Sparse:
    """The similarity graph over the records that are `free`, that is, not absorbed."""
    links, vectors = corpus.citation_matrix[:, : corpus.record_count], citation_vectors(corpus)
    if not free.all():
        links, vectors = links[free][:, free], vectors[free]
        terms = None if terms is None else terms[free]
    return similarity_graph(links + links.T, vectors, terms)


def cluster_graph(
    adjacency: Sparse,
    *,
    weights: Floats | Ints | None = None,
    sizes: Sequence[int] | None = None,
    seed: int = 0,
) -> ClusterTree:
    """Cluster the nodes of any symmetric graph at several levels.

    `weights` says how many items each node stands for. A node that has no edge and stands only
    for itself is left unplaced.
    """
    count = adjacency.shape[0]
    weights = np.ones(count) if weights is None else weights
    placed = (np.diff(adjacency.indptr) > 0) | (weights > 1)
    partitions = [np.full(count, UNPLACED)]
    if placed.any():
        graph = Graph.of(
            adjacency if placed.all() else adjacency[placed][:, placed], weights[placed]
        )
        levels = nested_partitions(graph, sizes or default_sizes(int(graph.sizes.sum())), seed)
        partitions = [np.full(count, UNPLACED) for _ in levels]
        for partition, clusters in zip(partitions, levels, strict=True):
            partition[placed] = clusters
    return ClusterTree.from_partitions(partitions)
