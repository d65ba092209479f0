"""Bounds on work that can grow exponentially. Past any of them, the job stops."""

from collections.abc import Callable

import numpy as np

from bibclust.core.arrays import Ints
from bibclust.errors import LimitError

CLIQUE_LIMIT = 1_000_000
CLIQUES_PER_DOCUMENT = 20
"""What a collection so large that this exceeds `CLIQUE_LIMIT` is allowed instead."""
MEETINGS_PER_CLIQUE = 500
"""Pairs of cliques through a common point that are allowed for each clique of the limit."""
DEGREE_LIMIT = 50_000
ALL_PAIRS_LIMIT = 5_000
"""Most documents that are compared without thinning."""
REPEAT_LIMIT = 100
"""Most levels of the tree, and most classes that the average document may be in."""
_MEMBER_LIMIT = 2**28


def past_limit(finding: str, remedy: str = "") -> LimitError:
    return LimitError(f"{finding}. Thin the graph by setting --neighbours to 10 or less{remedy}.")


def past_clique_limit(finding: str) -> LimitError:
    return past_limit(finding, ", or raise --clique-limit")


def with_room(fill: Callable[[Ints, Ints], int], limit: int, hint: int) -> tuple[Ints, Ints]:
    """The starts and members of the cliques that `fill` writes, given longer arrays until they fit.

    `fill` returns the number of cliques, or -1 if an array is full. Memory that is never written
    costs little, so the second attempt already has plenty.
    """
    room = min(max(2**16, 16 * hint), _MEMBER_LIMIT)
    while True:
        starts, members = np.zeros(min(limit, room) + 1, np.int32), np.empty(room, np.int32)
        count = fill(starts, members)
        if count >= 0:
            return starts[: count + 1], members[: starts[count]]
        if starts[-1] and limit <= room:
            raise past_clique_limit(f"A graph has more than {limit:,} maximal cliques")
        if room == _MEMBER_LIMIT:
            raise past_limit(f"The cliques of a graph have more than {room:,} members in all")
        room = min(max(2**24, 4 * room), _MEMBER_LIMIT)
