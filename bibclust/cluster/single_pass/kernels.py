"""The compiled pass: descent, filing and upward splits.

Clusters and their members are rows of one table, `nodes`; the members come first. The centroids of
a cluster's children are kept as one inverted directory: a hash table of (term, child, weight) keyed
by term, so that one look-up per term compares an item with all the children. Weights are whole
numbers, so a centroid stays the exact sum of its members however often they move.
"""

from typing import Any, TypeAlias

import numpy as np

from bibclust.core.arrays import Floats, Ints, kernel

PARENT, LEVEL, ITEM, _FIRST, _NEXT, _COUNT, _SQUARE, _NOTE = range(8)
"""Columns of `nodes`. `_SQUARE` is the centroid's squared length, and `_NOTE` is scratch space."""
_DIRECTORY = ITEM  # a cluster has no item, and a member no directory
TERM, CHILD, WEIGHT = range(3)
"""Columns of a directory. The weight in row 0 counts the rows in use; an empty row has child 0."""
ROOT, MEMBERS, CLUSTERS_END, LEAVES, COMPARISONS, _ROOMY = range(6)
"""Places in `tally`. `_ROOMY` is the first row that may be a leaf with room."""
NONE = 0
"""Row 0 of `nodes` is never used."""

_Whole: TypeAlias = Any
"""Callers cast these to one type, since a kernel is compiled anew for each type it is given."""
_OVERLAP = 0.8
_SPLIT_ROUNDS = 24


@kernel
def run(
    vectors: tuple[Ints, Ints, Ints],
    order: Ints,
    citers: tuple[Ints, Ints],
    capacities: Ints,
    threshold: float,
    breadth: int,
    overlap: int,
    most_leaves: int,
    nodes: Ints,
    primary: Ints,
    local: Ints,
) -> tuple[Ints, list[Ints]]:
    """File the items in `order`. One that has `citers` waits until they lie in several leaves."""
    starts, terms, weights = vectors
    tally = np.zeros(6, np.int64)
    tally[CLUSTERS_END] = tally[_ROOMY] = 1 + len(order) * overlap
    directories: list[Ints] = [np.zeros((1, 3), np.int32)]
    tally[ROOT] = _new_cluster(nodes, directories, tally, np.int64(1))
    ranks = max(breadth, overlap) + 1
    best, scores = np.empty(ranks, np.int64), np.empty(ranks)
    filed = -1
    while filed < tally[MEMBERS]:
        filed = tally[MEMBERS]
        for item in order:
            if primary[item] != NONE:
                continue
            top = _common_cluster(nodes, primary, citers[1][citers[0][item] : citers[0][item + 1]])
            if top != NONE and nodes[top, LEVEL] == 0:
                continue
            own = terms[starts[item] : starts[item + 1]], weights[starts[item] : starts[item + 1]]
            room = capacities[0] - (tally[LEAVES] >= most_leaves)
            # An item that is filed among its citers is never too unlike them to join.
            top, least = (tally[ROOT], threshold) if top == NONE else (top, 0.0)
            parent, found = _descend(nodes, directories, tally, own, top, room, best, scores)
            if tally[LEAVES] >= most_leaves:
                if not found:
                    while nodes[tally[_ROOMY], LEVEL] or nodes[tally[_ROOMY], _COUNT] > room:
                        tally[_ROOMY] += 1
                    best[0], found = tally[_ROOMY], 1
            elif not found or scores[0] < least or scores[0] <= 0:
                best[0], found = _new_cluster(nodes, directories, tally, np.int64(0)), 1
                _adopt(nodes, parent, best[0])
            primary[item] = tally[MEMBERS] + 1
            for rank in range(min(found, overlap)):
                leaf = best[rank]
                is_full = tally[LEAVES] >= most_leaves and nodes[leaf, _COUNT] >= capacities[0]
                if rank and (is_full or scores[rank] < max(threshold, _OVERLAP * scores[0])):
                    continue
                _file(nodes, directories, tally, own, item, leaf)
                while leaf != NONE:
                    if nodes[leaf, _COUNT] > capacities[nodes[leaf, LEVEL]]:
                        _split(nodes, directories, tally, vectors, local, leaf)
                    leaf = nodes[leaf, PARENT]
    return tally, directories


@kernel
def _common_cluster(nodes: Ints, primary: Ints, items: Ints) -> int:
    """The lowest cluster that holds all of some items."""
    common = NONE
    for item in items:
        node = nodes[primary[item], PARENT]
        common = node if common == NONE else common
        while node != common:
            if nodes[node, LEVEL] >= nodes[common, LEVEL]:
                common = nodes[common, PARENT]
            else:
                node = nodes[node, PARENT]
    return common


@kernel
def _descend(
    nodes: Ints,
    directories: list[Ints],
    tally: Ints,
    own: tuple[Ints, Ints],
    top: int,
    room: int,
    best: Ints,
    scores: Floats,
) -> tuple[int, int]:
    """Follow the best centroids down from `top`, and rank the leaves of at most `room` members.

    Return the best parent of leaves and the number of leaves in `best`, with cosines in `scores`.
    """
    terms, weights = own
    square = 0.0
    for weight in weights:
        square += weight * weight
    best[0], found, parent = top, 1, top
    hopeful = np.empty(len(terms), np.uint32)
    for level in range(nodes[top, LEVEL], 0, -1):
        followed, found = best[:found].copy(), 0
        parent = followed[0]
        for node in followed:
            directory = directories[nodes[node, _DIRECTORY]]
            # First a loop without branches, so that the rows come from memory side by side.
            hits = 0
            for i in range(len(terms)):
                hopeful[hits] = i
                hits += directory[_home(terms[i], len(directory)), CHILD] != NONE
            for i in hopeful[:hits]:
                term, weight, row = terms[i], weights[i], _home(terms[i], len(directory))
                while directory[row, CHILD] != NONE:
                    share = weight * (directory[row, TERM] == term)
                    nodes[np.uint32(directory[row, CHILD]), _NOTE] += directory[row, WEIGHT] * share
                    row = _after(row, len(directory))
            tally[COMPARISONS] += nodes[node, _COUNT]
            child = nodes[node, _FIRST]
            while child != NONE:
                product, length = nodes[child, _NOTE], np.sqrt(nodes[child, _SQUARE] * square)
                nodes[child, _NOTE] = 0
                if level > 1 or nodes[child, _COUNT] <= room:
                    # An item that is like none of them goes to the lightest.
                    score, place = product / length if product else -length, found
                    while place and scores[place - 1] < score:
                        best[place], scores[place] = best[place - 1], scores[place - 1]
                        place -= 1
                    best[place], scores[place] = child, score
                    found = min(found + 1, len(best) - 1)
                child = nodes[child, _NEXT]
        while found > 1 and scores[found - 1] <= 0:
            found -= 1
    return parent, found


@kernel
def _file(
    nodes: Ints, directories: list[Ints], tally: Ints, own: tuple[Ints, Ints], item: int, leaf: int
) -> None:
    """Make the item a member of `leaf`, and add it to every centroid above."""
    tally[MEMBERS] += 1
    member = tally[MEMBERS]
    nodes[member, ITEM], nodes[member, LEVEL] = item, -1
    for weight in own[1]:
        nodes[member, _SQUARE] += weight * weight
    _adopt(nodes, leaf, member)
    node = leaf
    while nodes[node, PARENT] != NONE:
        directory = _with_room(nodes, directories, nodes[node, PARENT], len(own[0]))
        for i in range(len(own[0])):
            nodes[node, _SQUARE] += _add(directory, own[0][i], node, np.int64(own[1][i]))
        node = nodes[node, PARENT]


@kernel
def _new_cluster(nodes: Ints, directories: list[Ints], tally: Ints, level: _Whole) -> int:
    node: int = tally[CLUSTERS_END]
    tally[CLUSTERS_END] += 1
    tally[LEAVES] += level == 0
    nodes[node, LEVEL] = level
    if level:
        nodes[node, _DIRECTORY] = len(directories)
        directories.append(np.zeros((2, 3), np.int32))
    return node


@kernel
def _adopt(nodes: Ints, parent: int, child: int) -> None:
    nodes[child, PARENT], nodes[child, _NEXT] = parent, nodes[parent, _FIRST]
    nodes[parent, _FIRST] = child
    nodes[parent, _COUNT] += 1


@kernel
def _home(term: int, rows: int) -> np.uint32:
    """Rows are unsigned, which spares each look-up a test for negative positions."""
    return np.uint32(1 + ((((term * 0x2545F4914F6CDD1D) >> 32) & 0xFFFFFFFF) * (rows - 1) >> 32))


@kernel
def _after(row: np.uint32, rows: int) -> np.uint32:
    return np.uint32(row + 1 if row + 1 < rows else 1)


@kernel
def _add(directory: Ints, term: int, child: _Whole, weight: _Whole) -> int:
    """Add to one cell of a centroid, and return the change in its squared length."""
    row = _home(term, len(directory))
    while (directory[row, CHILD] != NONE) & (
        (directory[row, TERM] != term) | (directory[row, CHILD] != child)
    ):
        row = _after(row, len(directory))
    directory[0, WEIGHT] += directory[row, CHILD] == NONE
    old = directory[row, WEIGHT]
    directory[row, TERM], directory[row, CHILD], directory[row, WEIGHT] = term, child, old + weight
    return int(weight * (2 * old + weight))


@kernel
def _with_room(nodes: Ints, directories: list[Ints], node: int, cells: int) -> Ints:
    """The node's directory, made anew if more `cells` would fill over half of it."""
    old: Ints = directories[nodes[node, _DIRECTORY]]
    if 2 * (old[0, WEIGHT] + cells + 1) <= len(old):
        return old
    for row in range(1, len(old)):
        cells += old[row, WEIGHT] != 0
    new = directories[nodes[node, _DIRECTORY]] = np.zeros((7 * cells // 2 + 4, 3), np.int32)
    for row in range(1, len(old)):
        if old[row, WEIGHT]:
            _add(new, old[row, TERM], np.int64(old[row, CHILD]), np.int64(old[row, WEIGHT]))
    return new


@kernel
def _split(
    nodes: Ints,
    directories: list[Ints],
    tally: Ints,
    vectors: tuple[Ints, Ints, Ints],
    local: Ints,
    node: int,
) -> None:
    """Move some of a cluster's children to a new twin, under a new root if need be."""
    children, firsts, terms, weights = _children(nodes, directories, vectors, node)
    level, is_root = nodes[node, LEVEL], node == tally[ROOT]
    if is_root:
        tally[ROOT] = _new_cluster(nodes, directories, tally, level + 1)
        _adopt(nodes, tally[ROOT], node)
    twin = _new_cluster(nodes, directories, tally, level)
    _adopt(nodes, nodes[node, PARENT], twin)
    order, cut = _bisect(nodes, children, firsts, terms, weights, local)
    nodes[node, _FIRST] = nodes[node, _COUNT] = 0
    if level:
        directories[nodes[node, _DIRECTORY]] = np.zeros((2, 3), np.int32)
    for side, places in ((node, order[:cut]), (twin, order[cut:])):
        cells = 0
        for i in places:
            _adopt(nodes, side, children[i])
            cells += firsts[i + 1] - firsts[i]
        is_new = is_root or side == twin
        own = _with_room(nodes, directories, side, cells) if level else directories[0]
        above = _with_room(nodes, directories, nodes[node, PARENT], cells * is_new)
        for i in places:
            for cell in range(firsts[i], firsts[i + 1]):
                term, weight = terms[cell], np.int64(weights[cell])
                if level:
                    _add(own, term, children[i], weight)
                if is_new:
                    nodes[side, _SQUARE] += _add(above, term, side, weight)
                if is_new and not is_root:
                    nodes[node, _SQUARE] += _add(above, term, node, -weight)


@kernel
def _children(
    nodes: Ints, directories: list[Ints], vectors: tuple[Ints, Ints, Ints], node: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """A cluster's children, and their vectors or centroids as the three arrays of a CSR matrix."""
    starts, is_leaf = vectors[0], nodes[node, LEVEL] == 0
    directory = directories[nodes[node, _DIRECTORY]]
    for row in range(1, len(directory)):
        nodes[directory[row, CHILD], _NOTE] += directory[row, WEIGHT] != 0
    children = np.empty(nodes[node, _COUNT], np.int64)
    firsts = np.zeros(len(children) + 1, np.int64)
    child = nodes[node, _FIRST]
    for i in range(len(children)):
        item = nodes[child, ITEM]
        cells = starts[item + 1] - starts[item] if is_leaf else nodes[child, _NOTE]
        children[i], firsts[i + 1], nodes[child, _NOTE] = child, firsts[i] + cells, firsts[i]
        child = nodes[child, _NEXT]
    terms, weights = np.empty(firsts[-1], np.int32), np.empty(firsts[-1], np.int32)
    for row in range(1, len(directory)):
        if directory[row, WEIGHT]:
            cell = nodes[directory[row, CHILD], _NOTE]
            terms[cell], weights[cell] = directory[row, TERM], directory[row, WEIGHT]
            nodes[directory[row, CHILD], _NOTE] += 1
    for i, child in enumerate(children):
        nodes[child, _NOTE] = 0
        for cell in range(firsts[i], firsts[i + 1] if is_leaf else 0):
            source = starts[nodes[child, ITEM]] + cell - firsts[i]
            terms[cell], weights[cell] = vectors[1][source], vectors[2][source]
    return children, firsts, terms, weights


@kernel
def _bisect(
    nodes: Ints, children: Ints, firsts: Ints, terms: Ints, weights: Ints, local: Ints
) -> tuple[Ints, int]:
    """An order of the children and a place to cut it.

    The order is by the second eigenvector of the children's cosines, and the cut is the one
    with the least similarity across it for the similarity on its two sides. Each side gets at
    least a third of the children or, since a small group of items is often a topic, a sixth.
    """
    count = len(children)
    starts, columns, values, width = _shared_cells(nodes, children, firsts, terms, weights, local)
    sums, vector = np.zeros(width), np.ones(count)
    degrees, product = np.empty(count), np.empty(count)
    _cosines_times(starts, columns, values, vector, sums, degrees)
    padding = 1e-9 + 0.1 * degrees.sum() / count  # keeps stragglers from ruling the eigenvector
    volume = degrees.sum() + padding * count
    for i in range(count):
        vector[i] = np.sin(12.9898 * (i + 1) ** 2)
    for _ in range(_SPLIT_ROUNDS):
        _cosines_times(starts, columns, values, vector, sums, product)
        mean = 0.0
        for i in range(count):
            vector[i] = 0.3 * vector[i] + 0.7 * product[i] / (degrees[i] + padding)
            mean += vector[i] * (degrees[i] + padding) / volume
        for i in range(count):
            vector[i] -= mean
    order = np.argsort(vector)
    are_members = nodes[children[0], LEVEL] < 0
    least = max(count // (6 if are_members else 3), 2 if count > 3 else 1)
    across, inside, best_cut, best = 0.0, 0.0, least, np.inf
    for cut in range(1, count - least + 1):
        i = order[cut - 1]
        across, inside = across + degrees[i], inside + degrees[i] + padding
        for cell in range(starts[i], starts[i + 1]):
            across -= 2 * values[cell] * sums[columns[cell]]
            sums[columns[cell]] += values[cell]
        if cut >= least and across / (inside * (volume - inside)) < best:
            best_cut, best = cut, across / (inside * (volume - inside))
    return order, best_cut


@kernel
def _shared_cells(
    nodes: Ints, children: Ints, firsts: Ints, terms: Ints, weights: Ints, local: Ints
) -> tuple[Ints, Ints, Floats, int]:
    """The children as rows of length 1, less the terms that only one has. `local` is left zero."""
    width = 0
    for term in terms:
        if local[term] == 0:
            local[term] = -1
        elif local[term] < 0:
            width += 1
            local[term] = width
    starts = np.zeros(len(firsts), np.int64)
    columns, values = np.empty(len(terms), np.uint32), np.empty(len(terms))
    end = 0
    for i, child in enumerate(children):
        length = np.sqrt(nodes[child, _SQUARE])
        for cell in range(firsts[i], firsts[i + 1]):
            if local[terms[cell]] > 0:
                columns[end], values[end] = local[terms[cell]] - 1, weights[cell] / length
                end += 1
        starts[i + 1] = end
    for term in terms:
        local[term] = 0
    return starts, columns, values, width


@kernel
def _cosines_times(
    starts: Ints, columns: Ints, values: Floats, vector: Floats, sums: Floats, product: Floats
) -> None:
    """The product of the rows' cosines, less the diagonal, with a vector. `sums` is left zero."""
    for i in range(len(vector)):
        for cell in range(starts[i], starts[i + 1]):
            sums[columns[cell]] += values[cell] * vector[i]
    for i in range(len(vector)):
        total = 0.0
        for cell in range(starts[i], starts[i + 1]):
            total += values[cell] * (sums[columns[cell]] - values[cell] * vector[i])
        product[i] = total
    sums[:] = 0
