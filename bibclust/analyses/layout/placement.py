"""Laying out a cluster tree from the top down: each level starts where its parents came to rest."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from bibclust.analyses.layout.forces import radius, relax
from bibclust.cluster.graph import Graph, renumbered
from bibclust.cluster.neighbours import strongest
from bibclust.core.arrays import Floats, Ints, Sparse, sparse
from bibclust.core.tree import UNPLACED, ClusterTree
from bibclust.ingest.vectors import row_shares, with_values
from bibclust.progress import announce

STAGE = "Laying out the map"
_NEIGHBOURS = 12
_ACROSS = 0.45  # what an edge keeps of its weight for each level at which it leaves a cluster
_JITTER = 0.05  # parts identical records, which the forces move as one
_SMOOTHINGS = 60
_STEPS = 160
_LEAST_STEPS = 60
_NODE_STEPS = 20_000_000  # larger graphs get fewer steps; their clusters are in place already
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def lay_out(similarity: Sparse, tree: ClusterTree, seed: int) -> pl.DataFrame:
    """`x` and `y` for each row of a symmetric graph, within -1 to 1 and wider than tall.

    Unplaced records form a patch of their own, to the right of the others.
    """
    count = similarity.shape[0]
    levels = [tree.primary(level, count) for level in range(max(tree.depth, 1))]
    order = tree.record_order(count)  # neighbours in the tree become neighbours in memory
    placed = order[levels[0][order] != UNPLACED]
    points = np.zeros((count, 2))
    if len(placed):
        partitions = [renumbered(level[placed]) for level in levels]
        graph = similarity[placed][:, placed] + _tethers(partitions[0])
        points[placed] = _upright(_descend(graph, partitions, seed))
    patch = _sunflower(count - len(placed))
    if len(patch) and len(placed):
        gap = 0.08 * radius(len(placed))
        patch += points[:, 0].max() + gap - patch[:, 0].min(), points[:, 1].min() / 2
    points[levels[0] == UNPLACED] = patch
    if count:
        points -= (points.min(axis=0) + points.max(axis=0)) / 2
        points /= np.abs(points).max() or 1
    return pl.DataFrame({"x": points[:, 0], "y": points[:, 1]}).cast(pl.Float32)


def _tethers(leaves: Ints) -> Sparse:
    """Faint edges along each sorted cluster, which hold a member that has no other edge."""
    first = np.flatnonzero(leaves[1:] == leaves[:-1])
    chain = sparse(first, first + 1, (len(leaves), len(leaves)), np.full(len(first), 1e-6))
    return chain + chain.T


def _descend(similarity: Sparse, partitions: list[Ints], seed: int) -> Floats:
    random = np.random.default_rng(seed)
    graphs, parents = [similarity], []
    nodes: Ints = np.arange(similarity.shape[0])
    for partition in partitions:
        parent = np.empty(graphs[-1].shape[0], np.int64)
        parent[nodes] = partition
        graphs.append(Graph.of(graphs[-1]).reduced(parent).adjacency())
        parents.append(parent)
        nodes = partition
    parents.append(np.arange(graphs[-1].shape[0]))
    points = _spectral(graphs[-1], random)
    for level in reversed(range(len(graphs))):
        graph = _strongest(_damped(graphs[level], parents[level:-1]))
        points = _spread(points, parents[level], random)
        points = relax(graph, points, _pulls(len(points), is_last=level == 0))
    return points + _JITTER * random.standard_normal(points.shape)


def _spectral(graph: Sparse, random: np.random.Generator) -> Floats:
    """The two ways in which the graph varies most slowly, found by smoothing noise over it."""
    walk, points = row_shares(graph), random.standard_normal((graph.shape[0], 2))
    for _ in range(_SMOOTHINGS):
        points += walk @ points
        points -= points.mean(axis=0)
        x, y = points.T
        x /= np.sqrt((x * x).sum()) or 1
        y -= x * (x * y).sum()
        y /= np.sqrt((y * y).sum()) or 1
    return points


def _damped(graph: Sparse, parents: list[Ints]) -> Sparse:
    """The graph with edges between clusters weakened, so that each cluster stays in one piece."""
    weights, degrees = graph.data.copy(), np.diff(graph.indptr)
    cluster: Ints = np.arange(graph.shape[0], dtype=np.int32)
    for parent in parents:
        cluster = parent.astype(np.int32)[cluster]
        weights[np.repeat(cluster, degrees) != cluster[graph.indices]] *= _ACROSS
    return with_values(graph, weights)


def _strongest(graph: Sparse) -> Sparse:
    kept = row_shares(strongest(graph, _NEIGHBOURS))
    return row_shares(kept + kept.T)


def _spread(above: Floats, parent: Ints, random: np.random.Generator) -> Floats:
    """Children scattered around their parents, on a map scaled up to hold them."""
    centres = above - above.mean(axis=0)
    extent = np.sqrt(np.square(centres[parent]).sum(axis=1).mean()) or 1
    scatter = 0.08 * np.sqrt(np.bincount(parent))[parent, None]
    start = centres[parent] * 0.6 * radius(len(parent)) / extent
    return np.asarray(start + scatter * random.standard_normal((len(parent), 2)))


def _pulls(nodes: int, *, is_last: bool) -> Iterator[float]:
    """A strong pull first, which sorts the nodes out; then it eases, and they spread."""
    steps = int(np.clip(_NODE_STEPS // nodes, _LEAST_STEPS, _STEPS))
    for step in range(steps):
        announce(STAGE, step / steps if is_last else 0)
        yield float(np.interp(step / steps, [0.15, 0.6], [8, 1.8]))


def _upright(points: Floats) -> Floats:
    """Centred, and turned so that the longest extent is level, as screens are."""
    x, y = (points - points.mean(axis=0, dtype=np.float64)).T
    angle = np.arctan2(2 * (x * y).sum(), (x * x).sum() - (y * y).sum()) / 2
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.column_stack([x * cosine + y * sine, y * cosine - x * sine])


def _sunflower(count: int) -> Floats:
    turns = np.arange(count)
    spiral = 0.3 * np.sqrt(turns) * np.exp(1j * _GOLDEN_ANGLE * turns)
    return np.column_stack([spiral.real, spiral.imag])
