"""The default ranking: BM25, with the best matches lending weight to the papers around them."""

import numpy as np

from bibclust.arrays import Floats, Ints, distinct
from bibclust.search.index import Index

_VOTERS = 30
_VOTE_WEIGHT = 0.3  # the most that links, or clusters, add to a score; the best match has 1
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


def in_context(index: Index, scores: Floats, top: int) -> tuple[Ints, Floats]:
    """The `top` records and their scores from 0 to 1, given every record's match with the query.

    The best matches vote for the records they cite or are cited by, and for their clusters. Votes
    only reorder the matches, and the best keeps its place: it may be the very paper asked for.
    """
    matches = best(scores, max(top, _VOTERS))
    if not len(matches):
        return matches, scores[matches]
    voters, highest = matches[:_VOTERS], scores[matches[0]]
    votes = np.square(scores[voters] / highest)
    homes = index.home[voters]
    clusters, which = np.unique(homes[homes >= 0], return_inverse=True)
    ballots = [
        index.neighbours.entries(voters, votes),
        index.members.entries(clusters, np.bincount(which, votes[homes >= 0])),
    ]
    named = np.concatenate([matches, *(records for records, _ in ballots)])
    records = distinct(named[scores[named] > 0])
    own = scores[records].astype(np.float64) / highest
    final = own.copy()
    for voted, weights in ballots:
        is_match = scores[voted] > 0
        gains = np.bincount(records.searchsorted(voted[is_match]), weights[is_match], len(records))
        final += _VOTE_WEIGHT * gains / (gains.max() or 1)
    final = np.where(own == 1, 1, final / (1 + len(ballots) * _VOTE_WEIGHT))
    chosen = np.argsort(-final, kind="stable")[:top]
    return records[chosen], final[chosen]


def _highest(scores: Floats, rank: int) -> float:
    """The score of a rank, or 0 if there are fewer scores."""
    return float(np.partition(scores, -rank)[-rank]) if len(scores) >= rank else 0
