"""The default method: the 1976 vectors and absorption, with clusters found by optimisation."""

from collections.abc import Sequence

import numpy as np

from bibclust.arrays import Floats, Ints, Sparse
from bibclust.cluster.evidence import gather
from bibclust.cluster.graph import Graph
from bibclust.cluster.leiden import iterate
from bibclust.cluster.levels import default_sizes, nested_partitions
from bibclust.cluster.similarity import similarity_graph
from bibclust.corpus import Corpus
from bibclust.ingest.absorption import FREE
from bibclust.progress import announce
from bibclust.text import Terms
from bibclust.tree import UNPLACED, ClusterTree

_FITS_IN_CACHE = 100_000  # records


def cluster(
    corpus: Corpus, hosts: Ints, terms: Terms | None, *, sizes: Sequence[int] | None, seed: int
) -> ClusterTree:
    """The tree of the records that are not absorbed. A host weighs as much as its records."""
    announce("Finding related papers")
    hosts = hosts[: corpus.record_count]
    free = hosts == FREE
    weights = np.bincount(hosts[~free], minlength=len(hosts)) + 1
    order: Ints = np.arange(len(hosts))
    if len(hosts) > _FITS_IN_CACHE:
        order = _by_topic(corpus, seed)
        corpus, terms = corpus.part(order), terms and terms.rows(order)
    graph = similarity_graph(gather(corpus, terms, free[order]))
    partitions = _partitions(graph, weights[order], sizes, seed)
    place = np.argsort(order)
    return ClusterTree.from_partitions([partition[place] for partition in partitions])


def cluster_graph(
    adjacency: Sparse, *, sizes: Sequence[int] | None = None, seed: int = 0
) -> ClusterTree:
    """Cluster the nodes of any symmetric graph at several levels. One without edges is unplaced."""
    weights = np.ones(adjacency.shape[0])
    return ClusterTree.from_partitions(_partitions(adjacency, weights, sizes, seed))


def _partitions(
    adjacency: Sparse, weights: Floats | Ints, sizes: Sequence[int] | None, seed: int
) -> list[Ints]:
    placed = (np.diff(adjacency.indptr) > 0) | (weights > 1)
    if not placed.any():
        return [np.full(len(placed), UNPLACED)]
    graph = Graph.of(adjacency, weights)
    if not placed.all():  # the nodes that go have no edges, so only the numbering changes
        numbers = np.cumsum(placed, dtype=np.uint32) - np.uint32(1)
        indptr = graph.indptr[np.append(placed, True)]
        graph = Graph(indptr, numbers[graph.indices], graph.weights, graph.sizes[placed])
    levels = nested_partitions(graph, sizes or default_sizes(int(graph.sizes.sum())), seed)
    partitions = np.full((len(levels), len(placed)), UNPLACED, np.int32)
    partitions[:, placed] = levels
    return list(partitions)


def _by_topic(corpus: Corpus, seed: int) -> Ints:
    """The records in an order that keeps linked ones together, from a rough clustering.

    Every later step looks up each record's neighbours, and is several times faster when those
    lie side by side in memory.
    """
    links = corpus.citation_matrix[:, : corpus.record_count]
    graph = Graph.of(links + links.T)
    resolution = 0.1 * len(graph.indices) / graph.order
    topics, reduced = iterate(graph, resolution / 200, (seed, 0), None)
    areas, _ = iterate(reduced, resolution / 20_000, (seed, 0), None)
    return np.lexsort((topics, areas[topics]))
