"""The default ranking: BM25, with the best matches lending weight to the papers around them."""

import numpy as np

from bibclust.arrays import Bools, Floats, Ints
from bibclust.search.index import Index

_SEEDS = 30
_NEIGHBOUR_WEIGHT = 0.2
_CLUSTER_WEIGHT = 0.2
_SAMPLE_STEP = 64


def best(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest scores above zero, best first; of equals, the earliest."""
    # A sample gives a floor that few scores pass, which spares partitioning them all.
    sample = scores[::_SAMPLE_STEP]
    floor = _highest(sample[sample > 0], count)
    places = np.flatnonzero(scores >= floor if floor else scores > 0)
    if floor := _highest(scores[places], count):
        places = places[scores[places] >= floor]
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def in_context(
    index: Index, scores: Floats, allowed: Bools | None, top: int
) -> tuple[Ints, Floats]:
    """The `top` records and their scores, after the best matches have raised their surroundings."""
    matches = best(scores, max(top, _SEEDS))
    if not len(matches):
        return matches, scores[matches]
    seeds = matches[:_SEEDS]
    votes = np.square(scores[seeds] / scores[seeds[0]])
    neighbours, lent = index.neighbours.entries(seeds, votes)
    homes = index.home[seeds]
    clusters, which = np.unique(homes[homes >= 0], return_inverse=True)
    members, shared = index.members.entries(clusters, np.bincount(which, votes[homes >= 0]))
    records, place = np.unique(np.concatenate([matches, neighbours, members]), return_inverse=True)
    gains = np.concatenate([np.zeros(len(matches)), _NEIGHBOUR_WEIGHT * lent, 0 * shared])
    final = scores[records] / scores[seeds[0]] + np.bincount(place, gains)
    if allowed is not None:
        final *= allowed[records]
    chosen = best(final, top)
    return records[chosen], final[chosen]


def _highest(scores: Floats, rank: int) -> float:
    """The score of a rank, or 0 if there are fewer scores."""
    return float(np.partition(scores, -rank)[-rank]) if len(scores) >= rank else 0
