"""Similarities of documents' term vectors."""

import numpy as np
from scipy.sparse import csr_array

from bibclust.cluster.cliques.graphs import Graph
from bibclust.cluster.cliques.limits import ALL_PAIRS_LIMIT, past_limit
from bibclust.cluster.neighbours import nearest_neighbours
from bibclust.cluster.options import Similarity
from bibclust.core.arrays import Sparse
from bibclust.errors import InputError
from bibclust.ingest.vectors import unit_rows, with_values


def similarity_graph(vectors: Sparse, measure: Similarity, nearest: int | None = None) -> Graph:
    """The similarities of all rows, or only of each with the `nearest` others by cosine.

    Tanimoto similarity is Σvw / (Σv + Σw − Σvw) for weights from 0 to 1, which for sets is
    |A ∩ B| / |A ∪ B|.
    """
    vectors = csr_array(vectors, dtype=float)
    if measure == "tanimoto" and vectors.data.max(initial=0) > 1:
        raise InputError("Tanimoto similarity needs term weights from 0 to 1.")
    if nearest is None and vectors.shape[0] > ALL_PAIRS_LIMIT:
        raise past_limit(f"All pairs are compared for at most {ALL_PAIRS_LIMIT:,} documents")
    products = Graph.of(
        vectors @ vectors.T if nearest is None else nearest_neighbours(unit_rows(vectors), nearest)
    )
    rows, columns, common = products.rows, products.matrix.indices, products.matrix.data
    squares, totals = vectors.power(2).sum(axis=1), vectors.sum(axis=1)
    lengths = np.sqrt(squares[rows] * squares[columns])
    if nearest is not None:  # the search gives cosines
        common = common * lengths
    scale = lengths if measure == "cosine" else totals[rows] + totals[columns] - common
    return Graph(with_values(products.matrix, common / scale), products.points)
