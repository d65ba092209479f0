"""Weighting terms by how well they follow the citations.

"Radiocarbon" and "surprisingly" may be equally rare, but only the first makes it likely that a
paper's citation neighbours use it too. That tells subject words from style, in any language.
"""

import numpy as np
import scipy

from bibclust.cluster.features import term_weights
from bibclust.cluster.neighbours import strongest
from bibclust.core.arrays import Floats, Sparse, in_threads
from bibclust.ingest.vectors import with_values

_NEIGHBOURS = 4
_SAMPLE = 100_000  # items
_PRIOR = 10  # uses of a term before its own record counts as much as that of all terms
_POWER = 0.3
_PAIR_WEIGHT = 0.6


def topical_weights(terms: Sparse, pairs: Sparse | None, graph: Sparse) -> Sparse:
    """Unit vectors of `terms` and `pairs`, weighted by tf-idf and by `topicality` in `graph`."""
    counts = terms if pairs is None else scipy.sparse.hstack([terms, pairs], format="csr")
    factors = topicality(counts, graph) ** _POWER
    factors[terms.shape[1] :] *= _PAIR_WEIGHT
    return term_weights(counts, factors)


def topicality(counts: Sparse, graph: Sparse) -> Floats:
    """For each term, how much oftener than by chance a user's nearest neighbours use it too."""
    count, width = counts.shape
    uses = with_values(counts, np.ones(counts.nnz, np.bool_))
    has_text = np.diff(counts.indptr) > 0
    sample = np.arange(0, count, 1 + count // _SAMPLE)
    nearest = strongest(graph[sample], _NEIGHBOURS)

    def tally(rank: int) -> tuple[Floats, Floats]:
        rows = np.flatnonzero(np.diff(nearest.indptr) > rank)
        others = nearest.indices[nearest.indptr[rows] + rank]
        own, theirs = uses[sample[rows[has_text[others]]]], uses[others[has_text[others]]]
        trials, hits = (np.bincount(m.indices, minlength=width) for m in (own, own * theirs))
        return trials / _NEIGHBOURS, hits / _NEIGHBOURS

    trials, hits = np.sum(in_threads(tally, range(_NEIGHBOURS)), axis=0)
    chance = np.bincount(counts.indices, minlength=width) / max(has_text.sum(), 1)
    excess = np.maximum(hits - trials * chance, 0) / np.maximum(1 - chance, 0.05)
    usual = (excess.sum() + 0.1) / (trials.sum() + 1)
    return np.asarray((excess + _PRIOR * usual) / (trials + _PRIOR))
