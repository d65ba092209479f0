"""Citation/reference vectors (Salton and Bergmark 1976)."""

import numpy as np
import scipy

from bibclust.core.arrays import Bools, Floats, Sparse
from bibclust.core.corpus import Corpus


def citation_vectors(corpus: Corpus, *, cited_works: bool = False) -> Sparse:
    """One binary row per record, or per document with `cited_works`.

    The columns have two parts: one per document that the row refers to, then one per record that
    cites the row. Shared columns in the first part are coupling, and in the second co-citation.
    An item stands in both parts of its own vector, so that a direct link counts too.
    """
    records, documents = corpus.citation_matrix.shape
    own = scipy.sparse.eye_array(documents, dtype=np.float32, format="csr")
    refers = corpus.citation_matrix + own[:records]
    if cited_works:
        parts = scipy.sparse.vstack([refers, own[records:]], format="csr"), refers.T.tocsr()
    else:
        parts = refers, (refers if records == documents else refers[:, :records]).T.tocsr()
    return scipy.sparse.hstack(parts, format="csr")


def inverse_frequency(vectors: Sparse) -> Floats:
    """For each column, log(1 + rows / rows that use it)."""
    users = np.bincount(vectors.indices, minlength=vectors.shape[1])
    return np.asarray(np.log1p(vectors.shape[0] / np.maximum(users, 1)), np.float32)


def weighted(vectors: Sparse) -> Sparse:
    """Rows weighted by inverse frequency and of length 1, so that their products are cosines."""
    return unit_rows(scale_columns(vectors, inverse_frequency(vectors)))


def unit_rows(vectors: Sparse) -> Sparse:
    """Rows scaled to length 1. An empty row stays empty."""
    lengths = np.sqrt(with_values(vectors, np.square(vectors.data)).sum(axis=1))
    return scale_rows(vectors, 1 / np.where(lengths > 0, lengths, 1))


def row_shares(matrix: Sparse) -> Sparse:
    """Rows scaled to sum to 1."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-30))


def scale_rows(matrix: Sparse, factors: Floats | Bools) -> Sparse:
    per_cell = np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return _scaled(matrix, per_cell)


def scale_columns(matrix: Sparse, factors: Floats | Bools) -> Sparse:
    return _scaled(matrix, factors.astype(np.float32)[matrix.indices])


def _scaled(matrix: Sparse, per_cell: Floats) -> Sparse:
    return with_values(matrix, np.multiply(per_cell, matrix.data, out=per_cell))


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with other values in the same cells. It shares the index arrays of `matrix`."""
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)
