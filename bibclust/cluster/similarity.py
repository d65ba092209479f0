"""The graph of the default method: direct links, shared citations and shared words, blended."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import eye_array

from bibclust.arrays import Bools, Sparse
from bibclust.cluster.neighbours import nearest_neighbours, strongest_products, visit_limit
from bibclust.corpus import Corpus
from bibclust.ingest.vectors import (
    citation_vectors,
    scale_columns,
    scale_rows,
    unit_rows,
    weighted,
    with_values,
)
from bibclust.progress import announce
from bibclust.text import Terms

_NEIGHBOURS = 20
_TERMS_KEPT = 40


@dataclass(frozen=True)
class Evidence:
    """What is known of some items, one row each."""

    links: Sparse
    """Direct links between the items, symmetric."""
    vectors: Sparse
    """Binary citation vectors."""
    terms: Sparse | None = None
    """Counts of terms."""


def gather(corpus: Corpus, terms: Terms | None, free: Bools) -> Evidence:
    """The evidence on a corpus's records. The rows of those that are not `free` are empty."""
    links, vectors = corpus.citation_matrix[:, : corpus.record_count], citation_vectors(corpus)
    if not free.all():
        links, vectors = scale_columns(scale_rows(links, free), free), scale_rows(vectors, free)
        links, vectors = links.copy(), vectors.copy()
        links.eliminate_zeros()
        vectors.eliminate_zeros()
    return Evidence(links + links.T, vectors, terms.counts if terms else None)


def similarity_graph(evidence: Evidence) -> Sparse:
    """A symmetric graph in which each kind of evidence gives each item an equal vote."""
    announce("Finding related papers")
    graph = votes(evidence.links) + votes(
        nearest_neighbours(weighted(evidence.vectors), _NEIGHBOURS)
    )
    if evidence.terms is not None and evidence.terms.nnz:
        announce("Finding related papers", 0.5)
        graph = graph + votes(nearest_neighbours(_smoothed(evidence.terms, graph), _NEIGHBOURS))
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
