"""Weighting each edge by how well the texts at its two ends agree.

A citation across subjects, or a chance word in common, makes an edge that the rest of the text
does not bear out. Agreement is measured twice: term by term, and by broad themes.
"""

import numpy as np

from bibclust.arrays import Floats, Ints, Sparse, in_threads, kernel, thread_count
from bibclust.cluster.neighbours import kernel_arrays
from bibclust.ingest.vectors import with_values

_THEMES = 32
_SAMPLE = 50_000
_ROUNDS = 4


def themes(text: Sparse) -> Floats:
    """Centred unit vectors in the leading singular directions of `text` (latent semantic analysis).

    It avoids BLAS, whose sums could depend on the number of threads.
    """
    sample = text[:: 1 + text.shape[0] // _SAMPLE]
    places = np.random.default_rng(0).standard_normal((sample.shape[0], _THEMES), np.float32)
    for _ in range(_ROUNDS):
        axes = _orthonormal(sample.T @ places)
        places = sample @ axes
    places = text @ axes
    places -= places.mean(axis=0, dtype=np.float64) * places.any(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", places, places))
    return np.asarray(places / np.maximum(lengths, 1e-6)[:, None], np.float32)


def weighted_by_agreement(graph: Sparse, text: Sparse) -> Sparse:
    """`text` has unit rows. An edge with no text at one end gets the mean agreement."""
    factors = np.empty(graph.nnz, np.float32)
    arrays = *kernel_arrays(graph)[:2], *kernel_arrays(text), text.shape[1], themes(text), factors
    bounds = np.linspace(0, graph.shape[0], thread_count() + 1).astype(np.int64)
    in_threads(lambda i: _agreement(*arrays, *bounds[i : i + 2]), range(thread_count()))
    if (unknown := factors == 0).any():
        factors[unknown] = 1 if unknown.all() else factors[~unknown].mean(dtype=np.float64)
    return with_values(graph, graph.data * factors)


def _orthonormal(columns: Floats) -> Floats:
    """An orthonormal basis of the columns' span, padded with zeros if they are dependent."""
    values, vectors = np.linalg.eigh(np.einsum("ij,ik->jk", columns, columns, dtype=np.float64))
    is_real = values > 1e-9 * values.max(initial=0)
    whitening = vectors * is_real / np.sqrt(np.where(is_real, values, 1))
    return np.asarray(np.einsum("ij,jk->ik", columns, whitening.astype(np.float32)))


@kernel
def _agreement(
    indptr: Ints,
    indices: Ints,
    starts: Ints,
    terms: Ints,
    values: Floats,
    width: int,
    places: Floats,
    factors: Floats,
    first: int,
    last: int,
) -> None:
    own = np.zeros(width, np.float32)
    for node in range(first, last):
        for cell in range(starts[node], starts[node + 1]):
            own[terms[cell]] = values[cell]
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            by_terms = by_themes = np.float32(0)
            for cell in range(starts[other], starts[other + 1]):
                by_terms += own[terms[cell]] * values[cell]
            for axis in range(places.shape[1]):
                by_themes += places[node, axis] * places[other, axis]
            # The floors keep every edge, so a text in another language is placed by its links.
            by_themes = max(by_themes, np.float32(0)) + np.float32(0.05)
            factor = (by_terms + np.float32(0.02)) * by_themes * np.sqrt(by_themes)
            has_text = starts[node] < starts[node + 1] and starts[other] < starts[other + 1]
            factors[edge] = factor if has_text else 0
        for cell in range(starts[node], starts[node + 1]):
            own[terms[cell]] = 0
