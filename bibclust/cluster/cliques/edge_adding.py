"""Cliques of a graph from those of a graph with fewer edges (Osteen's Algorithm 4.3).

When the edge xy is added, the new cliques are the maximal sets among (X ∩ Y) ∪ {x, y}, over the
cliques X that hold x and Y that hold y. Each X ∩ Y lies within the common neighbours W of x and
y, and each X ∩ W lies within some Y, so the maximal sets are found among X ∩ W, without pairs.
An old clique goes if all of it but x, or y, is in W.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from bibclust.cluster.cliques.bits import lowest_bit
from bibclust.cluster.cliques.limits import CLIQUE_LIMIT, past_clique_limit
from bibclust.cluster.cliques.sets import Sets
from bibclust.core.arrays import Bools, Ints, kernel

# A membership is a row of a table: its point, its clique, and the point's membership before it.
_POINT, _CLIQUE, _EARLIER = range(3)


def add_edges(
    cliques: Iterable[Iterable[Hashable]],
    edges: Iterable[tuple[Hashable, Hashable]],
    limit: int = CLIQUE_LIMIT,
) -> Sets:
    """The maximal cliques once `edges` are added to the graph whose maximal cliques are given.

    More than `limit` at any step is a `LimitError`.

    >>> sorted(map(sorted, add_edges(["ab", "bc"], ["ac", "cd"])))
    [['a', 'b', 'c'], ['c', 'd']]
    """
    known = cliques if isinstance(cliques, Sets) else Sets.of(cliques)
    column = {point: i for i, point in enumerate(known.points)}
    ends = [column.setdefault(end, len(column)) for x, y in edges for end in (x, y)]
    held = np.bincount(known.matrix.indices, minlength=len(column))
    alone = np.flatnonzero(held == 0)
    members: Ints = np.concatenate([known.matrix.indices, alone]).astype(np.int32)
    sizes: Ints = np.concatenate([known.sizes, np.ones_like(alone)]).astype(np.int32)
    pairs = np.array(ends, np.int32).reshape(-1, 2)
    while True:
        members, sizes, done = _add(members, sizes, len(column), pairs, limit)
        if len(sizes) > limit:
            raise past_clique_limit(f"A graph has more than {limit:,} maximal cliques")
        pairs = pairs[done:]
        if not len(pairs):
            points = known.points if len(column) == len(known.points) else list(column)
            return Sets.packed(np.concatenate([[0], np.cumsum(sizes)]), members, points)


@kernel
def _add(
    members: Ints, sizes: Ints, point_count: int, edges: Ints, limit: int
) -> tuple[Ints, Ints, int]:
    """Add edges until the table is full. Return the cliques, and the number of edges added."""
    # One edge at most doubles the cliques of a point, each with one more member.
    room = 4 * (len(members) + len(sizes)) + 4096
    table = np.empty((room, 3), np.int32)
    starts = np.zeros(room + 1, np.int32)
    is_live = np.ones(room, np.bool_)
    latest = np.full(point_count, -1, np.int32)
    place = np.full(point_count, -1, np.int32)
    common = np.empty(point_count, np.int32)
    count = live = len(sizes)
    for clique in range(count):
        starts[clique + 1] = starts[clique] + sizes[clique]
        for row in range(starts[clique], starts[clique + 1]):
            _file(table, latest, row, members[row], clique)
    done = 0
    while done < len(edges) and live <= limit and 2 * starts[count] + count <= room:
        x, y = edges[done, 0], edges[done, 1]
        done += 1
        of_x, of_y = _cliques_of(table, latest, is_live, x), _cliques_of(table, latest, is_live, y)
        width = _common_neighbours(table, starts, of_x, of_y, y, place, common)
        if width < 0:
            continue
        live -= _retire(table, starts, of_x, place, is_live)
        live -= _retire(table, starts, of_y, place, is_live)
        parts = _maximal_parts(table, starts, of_x if len(of_x) < len(of_y) else of_y, place, width)
        for part in range(len(parts)):
            row = _file(table, latest, _file(table, latest, starts[count], x, count), y, count)
            for w in range(parts.shape[1]):
                bits = parts[part, w]
                while bits:
                    row = _file(table, latest, row, common[w * 64 + lowest_bit(bits)], count)
                    bits &= bits - 1
            count, live = count + 1, live + 1
            starts[count] = row
        for i in range(width):
            place[common[i]] = -1
    kept_members, kept_sizes = np.empty(starts[count], np.int32), np.empty(live, np.int32)
    end = live = 0
    for clique in range(count):
        if is_live[clique]:
            kept_sizes[live] = starts[clique + 1] - starts[clique]
            live += 1
            for row in range(starts[clique], starts[clique + 1]):
                kept_members[end] = table[row, _POINT]
                end += 1
    return kept_members[:end], kept_sizes, done


@kernel
def _file(table: Ints, latest: Ints, row: int, point: int, clique: int) -> int:
    table[row, _POINT], table[row, _CLIQUE], table[row, _EARLIER] = point, clique, latest[point]
    latest[point] = row
    return row + 1


@kernel
def _cliques_of(table: Ints, latest: Ints, is_live: Bools, point: int) -> list[int]:
    cliques = []
    row = latest[point]
    while row >= 0:
        if is_live[table[row, _CLIQUE]]:
            cliques.append(table[row, _CLIQUE])
        row = table[row, _EARLIER]
    return cliques


@kernel
def _common_neighbours(
    table: Ints, starts: Ints, of_x: list[int], of_y: list[int], y: int, place: Ints, common: Ints
) -> int:
    """List and number the common neighbours. Return how many, or -1 if x and y are adjacent."""
    near_x, width = -2, 0
    for clique in of_x:
        for row in range(starts[clique], starts[clique + 1]):
            place[table[row, _POINT]] = near_x
    is_adjacent = place[y] == near_x
    if not is_adjacent:
        for clique in of_y:
            for row in range(starts[clique], starts[clique + 1]):
                point = table[row, _POINT]
                if place[point] == near_x:
                    place[point], common[width] = width, point
                    width += 1
    for clique in of_x:
        for row in range(starts[clique], starts[clique + 1]):
            place[table[row, _POINT]] = max(place[table[row, _POINT]], -1)
    return -1 if is_adjacent else width


@kernel
def _retire(table: Ints, starts: Ints, cliques: list[int], place: Ints, is_live: Bools) -> int:
    """Drop the cliques that the new edge extends, and return their number."""
    retired = 0
    for clique in cliques:
        outside = 0
        for row in range(starts[clique], starts[clique + 1]):
            outside += place[table[row, _POINT]] < 0
        if outside == 1:
            is_live[clique] = False
            retired += 1
    return retired


@kernel
def _maximal_parts(table: Ints, starts: Ints, cliques: list[int], place: Ints, width: int) -> Ints:
    """The distinct maximal sets among the cliques' common neighbours, as bitsets."""
    words = (width >> 6) + 1
    parts = np.zeros((len(cliques), words), np.int64)
    near = np.zeros((width, words), np.int64)
    for part, clique in enumerate(cliques):
        for row in range(starts[clique], starts[clique + 1]):
            i = place[table[row, _POINT]]
            if i >= 0:
                parts[part, i >> 6] |= 1 << (i & 63)
        for row in range(starts[clique], starts[clique + 1]):
            i = place[table[row, _POINT]]
            for w in range(words if i >= 0 else 0):
                near[i, w] |= parts[part, w]
    slots = np.full(2 * len(cliques) + 1, -1, np.int32)
    kept = 0
    for part, clique in enumerate(cliques):
        # A part is maximal if nothing outside it is adjacent to all of it.
        is_new, code = True, 0
        for w in range(words):
            near_all = -1 if w < words - 1 else (1 << (width & 63)) - 1
            for row in range(starts[clique], starts[clique + 1]):
                if place[table[row, _POINT]] >= 0:
                    near_all &= near[place[table[row, _POINT]], w]
            is_new &= near_all == parts[part, w]
            code = (code + parts[part, w]) * 0x2545F4914F6CDD1D
        slot = (code >> 24) % len(slots)
        while is_new and slots[slot] >= 0:
            is_new = False
            for w in range(words):
                is_new |= parts[slots[slot], w] != parts[part, w]
            slot = (slot + 1) % len(slots)
        if is_new:
            for w in range(words):
                parts[kept, w] = parts[part, w]
            slots[slot] = kept
            kept += 1
    return parts[:kept]
