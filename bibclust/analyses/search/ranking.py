"""The default ranking: BM25, with the best matches lending weight to the papers around them."""

import numpy as np

from bibclust.analyses.search.index import Index
from bibclust.analyses.search.tally import Tally
from bibclust.core.arrays import Floats, Ints, distinct

_VOTERS = 30
_VOTE_WEIGHT = 0.3  # the most that links, or clusters, add to a score; the best match has 1


def in_context(index: Index, tally: Tally, top: int) -> tuple[Ints, Floats]:
    """The `top` records and their scores from 0 to 1, given every record's match with the query.

    The best matches vote for the records they cite or are cited by, and for their clusters. Votes
    only reorder the matches, and the best keeps its place: it may be the very paper asked for.
    """
    scores, matches = tally.scores, tally.best(max(top, _VOTERS))
    if not len(matches):
        return matches, scores[matches]
    voters, highest = matches[:_VOTERS], scores[matches[0]]
    votes = np.square(scores[voters] / highest)
    homes = index.home[voters]
    clusters = distinct(homes[homes >= 0])
    ballots = [
        _for_matches(*index.neighbours.entries(voters, votes), scores),
        _for_matches(
            *index.members.entries(clusters, (clusters[:, None] == homes) @ votes), scores
        ),
    ]
    records = distinct(np.concatenate([matches, *(voted for voted, _ in ballots)]))
    own = scores[records].astype(np.float64) / highest
    final = own.copy()
    for voted, weights in ballots:
        gains = np.bincount(records.searchsorted(voted), weights, len(records))
        final += _VOTE_WEIGHT * gains / (gains.max() or 1)
    final = np.where(own == 1, 1, final / (1 + len(ballots) * _VOTE_WEIGHT))
    chosen = np.argsort(-final, kind="stable")[:top]
    return records[chosen], final[chosen]


def _for_matches(records: Ints, votes: Floats, scores: Floats) -> tuple[Ints, Floats]:
    is_match = scores[records] > 0
    return records[is_match], votes[is_match]
