"""Neighbourhood clique detection (Osteen's Algorithm 4.2).

For a point v, the cliques of a graph are v added to each clique of its neighbours, and those
cliques of the graph without v's scope that do not lie inside v's neighbourhood. The scope is the
points whose neighbourhood lies inside v's. The thesis finds the cliques inside v's neighbourhood
and then deletes them; here v is remembered as *spent*, and they are never built.

The outermost step runs on adjacency lists, and all deeper ones on a bit matrix of one
neighbourhood, so that memory follows the number of edges.
"""

import numpy as np

from bibclust.cluster.cliques.bits import bit_count, lowest_bit
from bibclust.cluster.cliques.graphs import AnyGraph, SimilarityGraph
from bibclust.cluster.cliques.limits import CLIQUE_LIMIT, DEGREE_LIMIT, past_limit, with_room
from bibclust.cluster.cliques.sets import Sets
from bibclust.core.arrays import Ints, kernel

# The rows of a frame of the recursion: points still to be used, spent points, and the points
# outside the frame's first neighbourhood, one of which is in every clique still to be found.
_LEFT, _SPENT, _OUTSIDE = range(3)
_DEAD, _COMPLETE = -1, -2


def find_cliques(graph: AnyGraph, limit: int = CLIQUE_LIMIT) -> Sets:
    """All maximal cliques, isolated points included. More than `limit` is a `LimitError`.

    >>> import networkx as nx
    >>> sorted(map(sorted, find_cliques(nx.Graph(["ab", "bc", "ac", "cd"]))))
    [['a', 'b', 'c'], ['c', 'd']]
    """
    whole = SimilarityGraph.of(graph, weighted=False)
    degrees = whole.degrees
    if degrees.max(initial=0) > DEGREE_LIMIT:
        raise past_limit(f"One document has more than {DEGREE_LIMIT:,} neighbours")
    order = np.argsort(-degrees, kind="stable")
    lists = whole.matrix.indptr.astype(np.int64), whole.matrix.indices.astype(np.int32, copy=False)
    starts, members = with_room(
        lambda starts, members: _detect(*lists, order, starts, members), limit, whole.matrix.nnz
    )
    return Sets.packed(starts, members, whole.points)


@kernel
def _detect(firsts: Ints, neighbours: Ints, order: Ints, starts: Ints, members: Ints) -> int:
    """Write the cliques and return their number, or -1 if the arrays are too short."""
    if not len(order):
        return 0
    most = firsts[order[0] + 1] - firsts[order[0]]
    most_words = (most >> 6) + 1
    cells = np.empty(most * most_words, np.int64)
    frame_cells = np.empty((most + 2) * 3 * most_words, np.int64)
    clique = np.empty(most + 2, np.int32)
    names = np.empty(most + 1, np.int32)
    place = np.full(len(order), -1, np.int32)
    is_removed = np.zeros(len(order), np.bool_)
    is_spent = np.zeros(len(order), np.bool_)
    found = 0
    for point in order:
        if is_removed[point]:
            continue
        size = 0
        for other in neighbours[firsts[point] : firsts[point + 1]]:
            if is_spent[other] or not is_removed[other]:
                names[size], place[other] = other, size
                size += 1
        words = (size >> 6) + 1
        cells[: size * words] = 0
        frame_cells[: 3 * words] = 0
        adjacent = cells[: size * words].reshape(size, words)
        frames = frame_cells[: (size + 2) * 3 * words].reshape(size + 2, 3, words)
        scope = 0
        for i in range(size):
            other = names[i]
            frames[0, _SPENT if is_spent[other] else _LEFT, i >> 6] |= 1 << (i & 63)
            if is_spent[other]:
                continue
            outside = 0
            for edge in range(firsts[other], firsts[other + 1]):
                j = place[neighbours[edge]]
                if j >= 0:
                    adjacent[i, j >> 6] |= 1 << (j & 63)
                    adjacent[j, i >> 6] |= 1 << (i & 63)
                else:
                    outside += not is_removed[neighbours[edge]]
            if outside == 1:  # only the point itself
                clique[scope] = other
                scope += 1
        for i in range(scope):
            is_removed[clique[i]] = True
        is_removed[point] = is_spent[point] = True
        clique[0] = point
        found = _descend(adjacent, frames, names, clique, starts, members, found)
        if found < 0:
            break
        for i in range(size):
            place[names[i]] = -1
    return found


@kernel
def _descend(
    adjacent: Ints, frames: Ints, names: Ints, clique: Ints, starts: Ints, members: Ints, found: int
) -> int:
    """Write the cliques of one neighbourhood. `frames` is the stack of the recursion."""
    words = adjacent.shape[1]
    depth, is_new = 0, True
    while depth >= 0:
        point = -1
        if is_new:
            is_new = False
            widest = _widest(adjacent, frames, depth)
            if widest == _COMPLETE:
                end = starts[found]
                if found + 1 == len(starts) or end + len(names) > len(members):
                    return -1
                for i in range(depth + 1):
                    members[end + i] = clique[i]
                end += depth + 1
                for w in range(words):
                    bits = frames[depth, _LEFT, w]
                    while bits:
                        members[end] = names[w * 64 + lowest_bit(bits)]
                        end += 1
                        bits &= bits - 1
                found += 1
                starts[found] = end
            if widest < 0:
                depth -= 1
                continue
            for w in range(words):
                frames[depth, _OUTSIDE, w] = ~adjacent[widest, w]
        for w in range(words):
            bits = frames[depth, _LEFT, w] & frames[depth, _OUTSIDE, w]
            if bits:
                point = w * 64 + lowest_bit(bits)
                break
        if point < 0:
            depth -= 1
            continue
        clique[depth + 1] = names[_enter(adjacent, frames, depth, point)]
        depth, is_new = depth + 1, True
    return found


@kernel
def _widest(adjacent: Ints, frames: Ints, depth: int) -> int:
    """The point with most neighbours left; or that those left are complete, or hold nothing new."""
    words = adjacent.shape[1]
    size = 0
    for w in range(words):
        size += bit_count(frames[depth, _LEFT, w])
    widest, most, is_complete = 0, -1, True
    for kind in (_SPENT, _LEFT):
        for w in range(words):
            bits = frames[depth, kind, w]
            while bits:
                point = w * 64 + lowest_bit(bits)
                bits &= bits - 1
                degree = 0
                for x in range(words):
                    degree += bit_count(adjacent[point, x] & frames[depth, _LEFT, x])
                if degree == size:
                    return _DEAD
                is_complete &= kind == _SPENT or degree == size - 1
                if degree > most:
                    widest, most = point, degree
    return _COMPLETE if is_complete else widest


@kernel
def _enter(adjacent: Ints, frames: Ints, depth: int, start: int) -> int:
    """Widen `start` to a point of maximal neighbourhood, open its frame and remove its scope."""
    words = adjacent.shape[1]
    point = start
    for w in range(words):
        frames[depth + 1, _LEFT, w] = frames[depth, _LEFT, w]
    for w in range(words):
        bits = frames[depth + 1, _LEFT, w] & adjacent[start, w]
        while bits:
            other = w * 64 + lowest_bit(bits)
            bits &= bits - 1
            # Each of the two counts the other among the neighbours that it alone has.
            only_point = only_other = 0
            for x in range(words):
                left = frames[depth + 1, _LEFT, x]
                only_point += bit_count(left & adjacent[point, x] & ~adjacent[other, x])
                only_other += bit_count(left & adjacent[other, x] & ~adjacent[point, x])
                if only_point > 1 and only_other > 1:
                    break
            if only_point == 1 or only_other == 1:
                frames[depth, _LEFT, w] &= ~(1 << (other & 63))
                if only_other > 1:
                    point = other
    for w in range(words):
        frames[depth + 1, _LEFT, w] &= adjacent[point, w]
        frames[depth + 1, _SPENT, w] = frames[depth, _SPENT, w] & adjacent[point, w]
    frames[depth, _LEFT, start >> 6] &= ~(1 << (start & 63))
    frames[depth, _SPENT, point >> 6] |= 1 << (point & 63)
    return point
