"""Whether a taxonomy describes a cluster at all.

Some concept always shares a word with a cluster: bone "fragmentation" meets that of disks. So the
match is believed only as far as the surroundings bear it out, on both sides.
"""

import numpy as np

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.profiles import Profiles
from bibclust.analyses.taxonomy.shares import best_products
from bibclust.core.arrays import Floats, Ints, Sparse, sparse
from bibclust.ingest.vectors import unit_rows

_RARE = 5e-5  # a word that makes up this share of the collection's counts as half present
_LEAST_PRESENCE = 0.5  # a small collection lacks most words of even the right area
_EVEN_ODDS = 0.021
_STEEPNESS = 6
_LEAST_FIT = 0.01  # so that an unplaced cluster's candidates keep their order


def word_fit(
    profiles: Profiles, cosines: Sparse, shares: Sparse, broad: Ints, taxonomy: Taxonomy
) -> Floats:
    """For each cluster, from 0 to 1, how far its words can be trusted to place it.

    `cosines` and `shares` are the clusters' matches with leaves, and `broad` is the id of the
    top-level cluster above each.
    """
    count = len(broad)
    surroundings = sparse(broad, np.arange(count), (int(broad.max(initial=0)) + 1, count))
    centroids = unit_rows(surroundings @ profiles.clusters)
    context = best_products(centroids, profiles.branches.T, 1).sum(axis=1)[broad]
    presence = np.maximum(shares @ _area_presence(profiles, taxonomy), _LEAST_PRESENCE)
    strength = np.sqrt(cosines.max(axis=1).toarray()) * context * presence**2
    odds = (strength / _EVEN_ODDS) ** _STEEPNESS
    return np.asarray(np.maximum(odds / (1 + odds), _LEAST_FIT))


def _area_presence(profiles: Profiles, taxonomy: Taxonomy) -> Floats:
    """For each concept, how much of the vocabulary of its whole area the collection uses."""
    uses = np.bincount(profiles.sampled.indices, minlength=len(profiles.words))
    present = uses / (uses + _RARE * max(uses.sum(), 1))
    is_leaf, areas = taxonomy.is_leaf, taxonomy.areas
    totals = np.bincount(areas, profiles.leaves.power(2) @ present)
    return np.asarray((totals / np.maximum(np.bincount(areas, is_leaf), 1))[areas])
