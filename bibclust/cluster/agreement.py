"""Weighting each edge by how well its two ends agree.

A citation across subjects, or a chance word in common, makes an edge that the rest of the text
does not bear out. Agreement is measured twice: term by term, and by broad themes.
Without any text, the wider graph around the two ends takes the place of themes.
"""

import numpy as np

from bibclust.cluster.neighbours import CsrArrays, kernel_arrays
from bibclust.core.arrays import Floats, Ints, Sparse, in_threads, kernel, sparse, thread_count
from bibclust.ingest.vectors import with_values

_THEMES = 32
_SAMPLE = 50_000
_TERMS = 6000  # rarer ones say little about broad themes
_ROUNDS = 4
_STEPS = 12


def themes(text: Sparse) -> Floats:
    """Centred unit vectors in the leading singular directions of `text` (latent semantic analysis).

    It avoids BLAS, whose sums could depend on the number of threads.
    """
    users = np.bincount(text.indices, minlength=text.shape[1])
    commonest = np.argsort(-users, kind="stable")[: max(_TERMS, text.shape[0] // 4)]
    text = text[:, np.sort(commonest[users[commonest] > 0])]
    sample = text[:: 1 + text.shape[0] // _SAMPLE]
    places = np.random.default_rng(0).standard_normal((sample.shape[0], _THEMES), np.float32)
    for _ in range(_ROUNDS):
        axes = _orthonormal(sample.T @ places)
        places = sample @ axes
    return _directions(text @ axes)


def surroundings(walk: Sparse) -> Floats:
    """Centred unit vectors that are alike for nodes from which random walks end up alike."""
    places = np.random.default_rng(0).standard_normal((walk.shape[0], _THEMES), np.float32)
    for _ in range(_STEPS):
        places = walk @ places
    return _directions(places)


def weighted_by_agreement(graph: Sparse, places: Floats, text: Sparse | None = None) -> Sparse:
    """`text` has unit rows. An edge with no place at one end gets the mean agreement."""
    count = graph.shape[0]
    text = sparse([], [], (count, 1)) if text is None else text
    factors = np.empty(graph.nnz, np.float32)
    arrays = kernel_arrays(graph), kernel_arrays(text), text.shape[1], places, factors
    bounds = np.linspace(0, count, thread_count() + 1).astype(np.int64)
    in_threads(lambda i: _agreement(*arrays, bounds[i : i + 2]), range(thread_count()))
    if not (is_known := np.asarray(places.any(axis=1))).all():
        known = np.repeat(is_known, np.diff(graph.indptr)) & is_known[graph.indices]
        factors[~known] = factors[known].mean(dtype=np.float64) if known.any() else 1
    factors *= graph.data
    return with_values(graph, factors)


def _directions(places: Floats) -> Floats:
    """Unit vectors as seen from the mean. A row of zeros stays so."""
    is_known = places.any(axis=1, keepdims=True)
    # One more than there are, so that a lone place does not coincide with the mean.
    mean = places.sum(axis=0, dtype=np.float64) / (is_known.sum() + 1)
    np.subtract(places, mean.astype(np.float32), out=places, where=is_known)
    places /= np.maximum(np.sqrt(np.einsum("ij,ij->i", places, places)), 1e-12)[:, None]
    return np.asarray(places, np.float32)


def _orthonormal(columns: Floats) -> Floats:
    """An orthonormal basis of the columns' span, padded with zeros if they are dependent."""
    values, vectors = np.linalg.eigh(np.einsum("ij,ik->jk", columns, columns, dtype=np.float64))
    is_real = values > 1e-9 * values.max(initial=0)
    whitening = vectors * is_real / np.sqrt(np.where(is_real, values, 1))
    return np.asarray(np.einsum("ij,jk->ik", columns, whitening.astype(np.float32)))


@kernel
def _agreement(
    graph: CsrArrays, text: CsrArrays, width: int, places: Floats, factors: Floats, span: Ints
) -> None:
    indptr, indices, _ = graph
    starts, terms, values = text
    own = np.zeros(width, np.float32)
    for node in range(span[0], span[1]):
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
            by_terms += np.float32(0.02)
            by_themes = max(by_themes, np.float32(0)) + np.float32(0.15)
            both = by_terms * by_themes
            factors[edge] = both * np.sqrt(both)
        for cell in range(starts[node], starts[node + 1]):
            own[terms[cell]] = 0
