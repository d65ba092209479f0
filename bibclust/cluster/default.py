"""The default method: the 1976 vectors and absorption, with clusters found by optimisation."""

from collections.abc import Sequence

import numpy as np

from bibclust.arrays import Floats, Ints, Sparse
from bibclust.cluster.evidence import gather
from bibclust.cluster.graph import Graph
from bibclust.cluster.levels import default_sizes, nested_partitions
from bibclust.cluster.similarity import similarity_graph
from bibclust.corpus import Corpus
from bibclust.ingest.absorption import FREE
from bibclust.text import Terms
from bibclust.tree import UNPLACED, ClusterTree


def cluster(
    corpus: Corpus, hosts: Ints, terms: Terms | None, *, sizes: Sequence[int] | None, seed: int
) -> ClusterTree:
    """The tree of the records that are not absorbed. A host weighs as much as its records."""
    hosts = hosts[: corpus.record_count]
    free = hosts == FREE
    weights = np.bincount(hosts[~free], minlength=len(hosts)) + 1
    graph = similarity_graph(gather(corpus, terms, free))
    return cluster_graph(graph, weights=weights, sizes=sizes, seed=seed)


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
