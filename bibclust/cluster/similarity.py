"""The graph of the default method: direct links, shared citations and shared words, blended."""

import numpy as np
from scipy.sparse import eye_array

from bibclust.arrays import Sparse
from bibclust.cluster.neighbours import nearest_neighbours, strongest_products, visit_limit
from bibclust.ingest.vectors import scale_rows, unit_rows, weighted, with_values
from bibclust.progress import announce

_NEIGHBOURS = 20
_TERMS_KEPT = 40


def similarity_graph(links: Sparse, vectors: Sparse, terms: Sparse | None = None) -> Sparse:
    """A symmetric graph in which each kind of evidence gives each item an equal vote.

    `links` are direct and symmetric; `vectors` are binary citation vectors; `terms` are counts.
    """
    announce("Finding related papers")
    graph = votes(links) + votes(nearest_neighbours(weighted(vectors), _NEIGHBOURS))
    if terms is not None and terms.nnz:
        announce("Finding related papers", 0.5)
        graph = graph + votes(nearest_neighbours(_smoothed(terms, graph), _NEIGHBOURS))
    return graph + graph.T


def votes(matrix: Sparse) -> Sparse:
    """Rows scaled to sum to 1."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-30))


def _smoothed(terms: Sparse, graph: Sparse) -> Sparse:
    """Each item's strongest terms, after it has taken on those of its citation neighbours."""
    own = weighted(with_values(terms, 1 + np.log(terms.data)))
    mixing = eye_array(graph.shape[0], format="csr", dtype=np.float32) + votes(graph)
    return unit_rows(
        strongest_products(mixing, own, _TERMS_KEPT, 10 * visit_limit(terms.shape[0]), False)
    )
