"""Citation/reference vectors (Salton and Bergmark 1976)."""

import numpy as np

from bibclust.core.arrays import Bools, Floats, Sparse
from bibclust.core.corpus import Corpus


def citation_vectors(corpus: Corpus, *, cited_works: bool = False) -> Sparse:
    """One binary row per record, or per document with `cited_works`.

    The columns have two parts: one per document that the row refers to, then one per record that
    cites the row. Shared columns in the first part are coupling, and in the second co-citation.
    An item stands in both parts of its own vector, so that a direct link counts too.
    """
    from scipy.sparse import eye_array, vstack

    records, documents = corpus.citation_matrix.shape
    refers = corpus.citation_matrix + eye_array(records, documents, dtype=np.float32, format="csr")
    if not cited_works:
        citers = (refers if records == documents else refers[:, :records]).T.tocsr()
        return _side_by_side(refers, citers)
    works = eye_array(documents - records, documents, k=records, dtype=np.float32, format="csr")
    return _side_by_side(vstack([refers, works], format="csr"), refers.T.tocsr())


def _side_by_side(left: Sparse, right: Sparse) -> Sparse:
    """scipy's `hstack`, without the copies that make it several times slower."""
    shape = left.shape[0], left.shape[1] + right.shape[1]
    shifted = right.data, right.indices + left.shape[1], right.indptr
    return type(left)((left.data, left.indices, left.indptr), shape) + type(left)(shifted, shape)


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
