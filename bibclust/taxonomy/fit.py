"""Whether a taxonomy describes a cluster at all."""

import numpy as np

from bibclust.arrays import Floats, Sparse
from bibclust.taxonomy.concepts import Taxonomy
from bibclust.taxonomy.profiles import Profiles


def fit(profiles: Profiles, cosines: Sparse, related: Sparse, taxonomy: Taxonomy) -> Floats:
    """For each cluster, from 0 to 1, how far its text can be trusted to place it."""
    best = cosines.max(axis=1).toarray()
    return np.asarray(best**4 / (best**4 + 0.1**4))
