"""The default method: the 1976 vectors and absorption, with clusters found by optimisation."""

from collections.abc import Sequence

import numpy as np

from bibclust.cluster.features import record_features
from bibclust.cluster.graph import Graph
from bibclust.cluster.levels import default_sizes, nested_partitions
from bibclust.cluster.similarity import similarity_graph
from bibclust.cluster.sketch import sketch
from bibclust.core.arrays import Floats, Ints, Sparse
from bibclust.core.corpus import Corpus
from bibclust.core.tree import UNPLACED, ClusterTree
from bibclust.ingest.absorption import FREE
from bibclust.progress import announce
from bibclust.text import Terms

_FITS_IN_CACHE = 100_000  # records


def cluster(
    corpus: Corpus, hosts: Ints, terms: Terms | None, *, sizes: Sequence[int] | None, seed: int
) -> ClusterTree:
    """The tree of the records. A host stands for those it absorbed, and weighs as much."""
    announce("Finding related papers")
    hosts = hosts[: corpus.record_count]
    free = hosts == FREE
    weights = np.bincount(hosts[~free], minlength=len(hosts)) + 1
    order: Ints = np.arange(len(hosts))
    start = None
    if len(hosts) > _FITS_IN_CACHE:
        links = corpus.record_links
        finest = (sizes or default_sizes(len(hosts)))[0]
        order, start = sketch(Graph.of(links + links.T), finest, seed)
        del links
        corpus, terms = corpus.part(order), terms and terms.rows(order)
    graph = similarity_graph(record_features(corpus, terms, free[order]))
    found = _partitions(graph, weights[order], sizes, seed, start)
    partitions = np.empty_like(found)
    partitions[:, order] = found
    partitions[:, ~free] = partitions[:, hosts[~free]]
    return ClusterTree.from_partitions(list(partitions))


def cluster_graph(
    adjacency: Sparse, *, sizes: Sequence[int] | None = None, seed: int = 0
) -> ClusterTree:
    """Cluster the nodes of any symmetric graph at several levels. One without edges is unplaced."""
    weights = np.ones(adjacency.shape[0])
    return ClusterTree.from_partitions(list(_partitions(adjacency, weights, sizes, seed)))


def _partitions(
    adjacency: Sparse,
    weights: Floats | Ints,
    sizes: Sequence[int] | None,
    seed: int,
    start: Ints | None = None,
) -> Ints:
    """A row for each level, with each node's cluster."""
    placed = (np.diff(adjacency.indptr) > 0) | (weights > 1)
    if not placed.any():
        return np.full((1, len(placed)), UNPLACED)
    graph = Graph.of(adjacency, weights)
    if not placed.all():  # the nodes that go have no edges, so only the numbering changes
        numbers = np.cumsum(placed, dtype=np.uint32) - np.uint32(1)
        indptr = graph.indptr[np.append(placed, True)]
        graph = Graph(indptr, numbers[graph.indices], graph.weights, graph.sizes[placed])
    sizes = sizes or default_sizes(int(graph.sizes.sum()))
    levels = nested_partitions(graph, sizes, seed, None if start is None else start[placed])
    partitions = np.full((len(levels), len(placed)), UNPLACED, np.int32)
    partitions[:, placed] = levels
    return partitions
