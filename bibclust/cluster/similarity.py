"""The graph of the default method: links, shared citations, words and authors, blended.

The constants were chosen together on seven labelled collections and checked on others; see
docs/benchmarks.md. Quality is flat around each of them.
"""

import numpy as np
import scipy

from bibclust.cluster.agreement import surroundings, themes, weighted_by_agreement
from bibclust.cluster.features import RecordFeatures, term_weights
from bibclust.cluster.neighbours import nearest_neighbours, strongest, strongest_products
from bibclust.cluster.topicality import topical_weights
from bibclust.core.arrays import Floats, Ints, Sparse
from bibclust.ingest.vectors import (
    row_shares,
    scale_columns,
    scale_rows,
    unit_rows,
    weighted,
    with_values,
)
from bibclust.progress import announce

_STAGE = "Finding related papers"
_BY_CITATIONS, _BY_TEXT, _BY_AUTHORS = 20, 40, 10  # neighbours of each item
_TEXT_SHARE, _AUTHOR_SHARE = 2.5, 0.8  # beside 1 for links and 1 for citation vectors
_TERMS_KEPT = 70
_SMOOTHING = 0.7
_TIES_KEPT = 40
_FULL_EFFORT = 50_000  # items; larger collections get fewer neighbours each


def similarity_graph(features: RecordFeatures) -> Sparse:
    """A symmetric graph over the items, with an edge only where there is evidence for it."""
    count = features.links.shape[0]
    effort = min(1, max((_FULL_EFFORT / max(count, 1)) ** 0.4, 0.3))
    announce(_STAGE)
    graph = balanced(nearest_neighbours(weighted(features.vectors), round(effort * _BY_CITATIONS)))
    if features.terms is None or not features.terms.nnz:
        graph += graph.T
        graph += _balanced_both_ways(features.links)
        # The walks gain about 1% in precision, which is worth their time only while it is short.
        return (
            weighted_by_agreement(graph, surroundings(row_shares(graph))) if effort == 1 else graph
        )

    graph += balanced(features.links)
    announce(_STAGE, 0.3)
    text = _smoothed(topical_weights(features.terms, features.pairs, graph), graph, effort)
    announce(_STAGE, 0.5)
    graph += balanced(nearest_neighbours(text, round(effort * _BY_TEXT)), _TEXT_SHARE)
    if features.authors is not None:
        by_authors = nearest_neighbours(weighted(features.authors), round(effort * _BY_AUTHORS))
        graph += balanced(by_authors, _AUTHOR_SHARE)
    announce(_STAGE, 0.8)
    # That there is a tie says more than how strong it is, once agreement has its say.
    np.sqrt(graph.data, out=graph.data)
    graph = weighted_by_agreement(graph, themes(text), text)
    graph = strongest(graph, round(effort * _TIES_KEPT))
    return graph + graph.T


def _smoothed(own: Sparse, graph: Sparse, effort: float) -> Sparse:
    """Each item's strongest terms, once it has taken on some of its neighbours'."""
    mixing = scipy.sparse.eye_array(
        own.shape[0], format="csr", dtype=np.float32
    ) + _SMOOTHING * row_shares(graph)
    kept, visits = round(effort * _TERMS_KEPT), round(effort * 6000)
    return unit_rows(strongest_products(mixing, own, kept, visits, others_only=False))


def ties_of(features: RecordFeatures, items: Ints) -> Sparse:
    """The ties of a few items to all, found without building the graph of the others."""

    def nearest(vectors: Sparse, k: int, share: float) -> Sparse:
        found = nearest_neighbours(vectors, k, items)
        return balanced(with_values(found, np.square(found.data)), share)

    ties = balanced(features.links[items]) + nearest(weighted(features.vectors), _BY_CITATIONS, 1)
    if features.terms is not None:
        ties += nearest(term_weights(features.terms), _BY_TEXT, _TEXT_SHARE)
    if features.authors is not None:
        ties += nearest(weighted(features.authors), _BY_AUTHORS, _AUTHOR_SHARE)
    return ties


def balanced(matrix: Sparse, share: float = 1) -> Sparse:
    """Rows scaled halfway toward equal sums, the mean sum being `share`.

    Equal sums would give a paper's one weak tie the weight of another's many strong ones, while
    raw sums would let the well-cited fields outvote the rest.
    """
    return scale_rows(matrix, _balancing(matrix, share))


def _balanced_both_ways(symmetric: Sparse) -> Sparse:
    """`balanced` plus its transpose, in a third of the time."""
    factors = _balancing(symmetric, 1)
    both = scale_rows(symmetric, factors)
    both.data += scale_columns(symmetric, factors).data
    return both


def _balancing(matrix: Sparse, share: float) -> Floats:
    roots = np.sqrt(matrix.sum(axis=1), dtype=np.float64)
    mean = roots.sum() / max(np.count_nonzero(roots), 1)
    return np.asarray(share / np.maximum(roots * mean, 1e-30))
