"""How well a record that is to be filed fits a cluster."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from bibclust.cluster.features import record_features
from bibclust.cluster.settings import CliqueOptions, Settings
from bibclust.cluster.similarity import ties_of
from bibclust.cluster.term_vectors import blend, term_vectors
from bibclust.core.arrays import Bools, Floats, Ints, Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.ingest.vectors import unit_rows
from bibclust.text import Terms

Scorer: TypeAlias = Callable[[Ints, Ints], Floats]
"""Gives the score of each pair of a record and a cluster."""
Affinity: TypeAlias = Callable[[ClusterTree], Scorer]


def by_neighbours(corpus: Corpus, terms: Terms | None, free: Bools, arrivals: Ints) -> Affinity:
    """For the default method: a leaf scores by the ties to it, and a parent as its best leaf."""
    ties = ties_of(record_features(corpus, terms, free), arrivals)

    def against(tree: ClusterTree) -> Scorer:
        leaves = tree.matrix(corpus.record_count, level=0)
        cells = (ties @ leaves.T).tocoo()
        # A large leaf collects more stray ties than a small one.
        values = cells.data / np.maximum(leaves.sum(axis=1)[cells.col], 1) ** 0.25
        scores = sparse([], [], cells.shape)
        strongest_first = np.argsort(-values, kind="stable")
        rows, clusters, values = (a[strongest_first] for a in (cells.row, cells.col, values))
        parents = tree.parents()
        for _ in range(tree.depth):
            best = np.unique(rows.astype(np.int64) * tree.id_limit + clusters, return_index=True)[1]
            scores += sparse(rows[best], clusters[best], cells.shape, values[best])
            clusters = parents[clusters]
        return lambda records, ids: np.asarray(scores[np.searchsorted(arrivals, records), ids])

    return against


def by_centroids(corpus: Corpus, settings: Settings) -> Affinity:
    """For the published methods: the cosine with the centroid, in the vectors that they use."""
    kind = settings.options.terms if isinstance(settings.options, CliqueOptions) else "auto"
    everyone = np.ones(corpus.record_count, np.bool_)
    vectors = blend(*term_vectors(corpus, kind, text=settings.text), everyone)

    def against(tree: ClusterTree) -> Scorer:
        centroids = unit_rows(tree.matrix(corpus.record_count) @ vectors).sorted_indices()
        return lambda records, ids: _products(vectors[records], centroids, ids)

    return against


def _products(vectors: Sparse, centroids: Sparse, ids: Ints) -> Floats:
    """Row i of `vectors` times row `ids[i]` of `centroids`, without copying any centroid."""
    cells = vectors.tocoo()
    shares = cells.data * centroids[ids[cells.row], cells.col] if cells.nnz else cells.data
    return np.asarray(np.bincount(cells.row, shares, len(ids)), np.float32)
