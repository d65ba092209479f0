"""How much of each finest cluster belongs to each concept, by its codes and its text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.shares import best_products
from bibclust.cluster.neighbours import strongest
from bibclust.core.arrays import Floats, Sparse, sparse
from bibclust.ingest.vectors import row_shares, scale_columns, scale_rows, with_values

CANDIDATES = 30
_NEIGHBOURS = 15
_NEIGHBOUR_WEIGHT = 0.6
_LEARNT_TERMS = 200
_LEARNT_WEIGHT = 2.5
_LEARNT_DOUBT = 0.2
_PLAIN_MATCH = 0.3
_CONTRAST = 3
_SHARPNESS = 2.1  # takes back some of the blur that smoothing adds
_AREA_WEIGHT = 0.5
_TEXT_VOTES = 7  # a large cluster's text counts as much as the codes of this many records
_HALF_SIZE = 12  # and that of a cluster of this size half as much
_DOUBT = 0.1  # a broad code passes to its leaves as far as their support by text exceeds this


@dataclass(frozen=True)
class Grounds:
    """What is known of the finest clusters, one row each."""

    sizes: Floats
    profiles: Sparse
    cosines: Sparse
    """With the best leaves, by words."""
    rate: Callable[[Sparse], Sparse]
    """Turns such cosines into shares."""
    fit: Floats
    """How far the text is to be believed."""
    coded: Sparse
    """Votes for concepts by codes."""
    voters: Floats
    """All votes by codes, with those for categories that the taxonomy lacks."""
    citations: Sparse
    """Counts of citations between the clusters."""


def rate_words(cosines: Sparse) -> Sparse:
    return _sharpened(cosines, _CONTRAST)


def support(grounds: Grounds, taxonomy: Taxonomy) -> tuple[Sparse, Sparse]:
    """Shares of clusters by concepts, and the words that each leaf learnt on the way.

    What a row of shares lacks of 1 belongs to no concept of the taxonomy.
    """
    related, fit, voters = _related(grounds.citations), grounds.fit, grounds.voters
    text_votes = _TEXT_VOTES * grounds.sizes / (grounds.sizes + _HALF_SIZE)
    # Text that does not fit votes for "elsewhere", but not against codes.
    total = voters + text_votes * (fit + (1 - fit) / (1 + voters) ** 2)

    def with_codes(by_text: Sparse) -> Sparse:
        by_code = _refined(grounds.coded, by_text, taxonomy)
        return scale_rows(by_code + scale_rows(by_text, text_votes * fit), 1 / total)

    own = grounds.rate(grounds.cosines)
    drawn = scale_columns(with_codes(_smoothed(own, related)), taxonomy.is_leaf * 1.0)
    learnt, likeness = _learn(drawn, grounds.profiles)
    cosines = grounds.cosines + _LEARNT_WEIGHT * likeness
    in_context = _sharpened(_smoothed(grounds.rate(cosines), related), _SHARPNESS)
    # A cluster that plainly names a concept needs no context, which would pull it to the crowd.
    odds = (grounds.cosines.max(axis=1).toarray() / _PLAIN_MATCH) ** 6
    by_text = row_shares(scale_rows(own, odds) + in_context)
    return _favouring_areas(with_codes(by_text), taxonomy), learnt


def _learn(drawn: Sparse, profiles: Sparse) -> tuple[Sparse, Sparse]:
    """The words of the clusters that each leaf has drawn, and each cluster's likeness to them.

    Names are short, so leaves learn words in this way. One that drew little has learnt little,
    and a cluster's own part is taken out, or any chance match would confirm itself.
    """
    words = best_products(drawn.T, profiles, _LEARNT_TERMS)
    trust = 1 / (np.sqrt(words.power(2).sum(axis=1)) + _LEARNT_DOUBT)
    learnt = scale_rows(words, trust)
    likeness = best_products(profiles, learnt.T, CANDIDATES)
    return learnt, (likeness - scale_columns(drawn, trust)).maximum(0)


def _sharpened(values: Sparse, power: float) -> Sparse:
    return row_shares(with_values(values, values.data**power))


def _related(citations: Sparse) -> Sparse:
    """For each cluster, the others that it has most citations with, as shares."""
    between = (citations + citations.T).tocoo()
    between.data[between.row == between.col] = 0
    return row_shares(strongest(between.tocsr(), _NEIGHBOURS))


def _smoothed(shares: Sparse, related: Sparse) -> Sparse:
    smooth = shares
    for _ in range(2):
        around = best_products(related, smooth, CANDIDATES)
        smooth = row_shares((1 - _NEIGHBOUR_WEIGHT) * shares + _NEIGHBOUR_WEIGHT * around)
    return smooth


def _refined(coded: Sparse, by_text: Sparse, taxonomy: Taxonomy) -> Sparse:
    """Pass votes for a broad concept down to those of its leaves that the text points to."""
    at_leaves = scale_columns(coded, taxonomy.is_leaf * 1.0)
    broad = coded - at_leaves
    beneath = broad.sign() * (by_text @ taxonomy.lineage) + _DOUBT * broad.sign()
    rates = broad * with_values(beneath, 1 / beneath.data)
    return at_leaves + by_text * (rates @ taxonomy.lineage.T) + _DOUBT * rates


def _favouring_areas(shares: Sparse, taxonomy: Taxonomy) -> Sparse:
    """Of two leaves with equal support, the one in the better supported area is likelier."""
    if not shares.nnz:
        return shares
    areas = taxonomy.areas
    by_area = shares @ sparse(np.arange(len(areas)), areas, taxonomy.parents.shape)
    rows = np.repeat(np.arange(shares.shape[0]), np.diff(shares.indptr))
    weights = by_area[rows, areas[shares.indices]] ** _AREA_WEIGHT
    return scale_rows(row_shares(with_values(shares, shares.data * weights)), shares.sum(axis=1))
