"""How much of each finest cluster belongs to each concept, by its codes and its text."""

from collections.abc import Callable

import numpy as np

from bibclust.arrays import Floats, Sparse, sparse
from bibclust.cluster.similarity import votes
from bibclust.ingest.vectors import scale_columns, scale_rows, unit_rows, with_values
from bibclust.taxonomy.concepts import Taxonomy
from bibclust.taxonomy.profiles import Profiles
from bibclust.taxonomy.shares import strongest

CANDIDATES = 30
_NEIGHBOURS = 15
_NEIGHBOUR_WEIGHT = 0.55
_LEARNT_TERMS = 200
_LEARNT_WEIGHT = 1.5
_TEXT_VOTES = 4  # a cluster's text counts as much as the codes of this many records
_DOUBT = 0.02

Rating = Callable[[Sparse], Sparse]
"""From the cosines of clusters with leaves to shares that add up to 1 for each cluster."""


def rate_words(cosines: Sparse) -> Sparse:
    return votes(with_values(cosines, cosines.data**3))


def neighbours(members: Sparse, links: Sparse) -> Sparse:
    """For each cluster, the other clusters that it has most citations with, as shares."""
    between = members @ links @ members.T
    between = (between + between.T).tocoo()
    between.data[between.row == between.col] = 0
    own = np.arange(members.shape[0])
    return votes(strongest(sparse(own, own, between.shape), between, _NEIGHBOURS))


def support(
    taxonomy: Taxonomy,
    profiles: Profiles,
    cosines: Sparse,
    fit: Floats,
    coded: Sparse,
    coded_records: Floats,
    related: Sparse,
    rate: Rating,
) -> Sparse:
    """Clusters by concepts. What a row lacks of 1 belongs to no concept of the taxonomy."""

    def combined(cosines: Sparse) -> Sparse:
        by_text = _smoothed(rate(cosines), related)
        total = _refined(coded, by_text, taxonomy) + scale_rows(by_text, _TEXT_VOTES * fit)
        return scale_rows(total, 1 / (coded_records + _TEXT_VOTES))

    # Names are short. Each leaf learns the words of the clusters that it drew at first.
    first = scale_columns(combined(cosines), taxonomy.concepts["is_leaf"].to_numpy())
    learnt = unit_rows(strongest(first.T, profiles.clusters, _LEARNT_TERMS))
    second = cosines + _LEARNT_WEIGHT * strongest(profiles.clusters, learnt.T, CANDIDATES)
    return _favouring_areas(combined(second), taxonomy)


def _smoothed(shares: Sparse, related: Sparse) -> Sparse:
    smooth = shares
    for _ in range(2):
        around = strongest(related, smooth, CANDIDATES)
        smooth = votes((1 - _NEIGHBOUR_WEIGHT) * shares + _NEIGHBOUR_WEIGHT * around)
    return smooth


def _refined(coded: Sparse, by_text: Sparse, taxonomy: Taxonomy) -> Sparse:
    """Pass votes for a broad concept down to those of its leaves that the text points to."""
    is_leaf = taxonomy.concepts["is_leaf"].to_numpy()
    broad = scale_columns(coded, ~is_leaf).copy()
    broad.eliminate_zeros()
    if not broad.nnz:
        return coded
    beneath = broad.sign() * (by_text @ taxonomy.lineage) + _DOUBT * broad.sign()
    rates = broad * with_values(beneath, 1 / beneath.data)
    passed = by_text * (rates @ taxonomy.lineage.T)
    return scale_columns(coded, is_leaf) + passed + _DOUBT * rates


def _favouring_areas(shares: Sparse, taxonomy: Taxonomy) -> Sparse:
    """Of two leaves with equal support, the one in the better supported area is likelier."""
    areas = [taxonomy.rows[area] for area in taxonomy.concepts["area_id"]]
    areas = np.asarray(areas)
    by_area = shares @ sparse(np.arange(len(areas)), areas, taxonomy.parents.shape)
    rows = np.repeat(np.arange(shares.shape[0]), np.diff(shares.indptr))
    if not len(rows):
        return shares
    favoured = with_values(shares, shares.data * by_area[rows, areas[shares.indices]] ** 0.75)
    return scale_rows(votes(favoured), shares.sum(axis=1))
