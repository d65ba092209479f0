"""The forces of t-SNE on a graph: edges pull, and all nodes push each other away.

The push is computed on a mesh, by one convolution a step, so a step takes time in proportion to
the nodes and edges. It has a fixed strength in place of t-SNE's normalisation, which makes the
area grow in step with the nodes and lets one mesh serve all steps.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import scipy

from bibclust.cluster.neighbours import CsrArrays, kernel_arrays
from bibclust.core.arrays import Floats, Sparse, in_threads, kernel

_PUSH = 0.03
_GRAVITY = 0.012  # at the rim; it keeps unconnected parts from drifting off
_REST = 0.55  # an edge shorter than about this pushes, so that like papers do not hide each other
_MOMENTUM = 0.85
_RATE = 0.9
_AREA_PER_NODE = 0.3
_MOST_CELLS = 640  # along one side of the mesh
_BLOCK = 20_000


def radius(nodes: int) -> float:
    """About how far a relaxed graph of this order reaches from the origin."""
    return float(2 + np.sqrt(nodes * _AREA_PER_NODE))


def relax(graph: Sparse, start: Floats, pulls: Iterable[float]) -> Floats:
    """Move the nodes from `start`, one step for each strength of pull. Rows of `graph` sum to 1.

    Every node moves by the positions of the step before, so threads cannot change the result.
    """
    count, edges = graph.shape[0], kernel_arrays(graph)
    reach = 1.6 * radius(count)
    cells = min(int(4 * reach) + 4, _MOST_CELLS)
    width = 2 * reach / (cells - 4)
    convolve = _convolution(cells, width)
    points = np.clip(start, -reach, reach).astype(np.float32)
    velocity, moved = np.zeros_like(points), np.empty_like(points)
    for pull in pulls:
        crowding = convolve(_density(points, cells, width))
        slope_x, slope_y = np.asarray(np.gradient(crowding, width), np.float32)
        step = partial(_step, edges, points, velocity, moved, slope_x, slope_y, width, reach, pull)
        in_threads(step, range(0, count, _BLOCK))
        points, moved = moved, points
    return points


def _convolution(cells: int, width: float) -> Callable[[Floats], Floats]:
    """From nodes per cell to the sum over all nodes of 1 / (1 + distance²)."""
    side = scipy.fft.next_fast_len(2 * cells, real=True)
    square = (np.minimum(np.arange(side), side - np.arange(side)) * width) ** 2
    spectrum = scipy.fft.rfft2((1 / (1 + square[:, None] + square)).astype(np.float32))

    def convolve(density: Floats) -> Floats:
        product = scipy.fft.rfft2(density, (side, side)) * spectrum
        return np.ascontiguousarray(scipy.fft.irfft2(product, (side, side))[:cells, :cells])

    return convolve


@kernel
def _cell(position: float, cells: int, width: float) -> tuple[int, float]:
    """The mesh line before a position, and how far it lies toward the next."""
    place = position / width + (cells - 1) / 2
    return int(place), place - int(place)


@kernel
def _density(points: Floats, cells: int, width: float) -> Floats:
    density = np.zeros((cells, cells), np.float32)
    for node in range(len(points)):
        i, u = _cell(points[node, 0], cells, width)
        j, v = _cell(points[node, 1], cells, width)
        density[i, j] += (1 - u) * (1 - v)
        density[i + 1, j] += u * (1 - v)
        density[i, j + 1] += (1 - u) * v
        density[i + 1, j + 1] += u * v
    return density


@kernel
def _between(field: Floats, x: float, y: float, width: float) -> float:
    i, u = _cell(x, len(field), width)
    j, v = _cell(y, len(field), width)
    before: float = (1 - u) * field[i, j] + u * field[i + 1, j]
    after: float = (1 - u) * field[i, j + 1] + u * field[i + 1, j + 1]
    return (1 - v) * before + v * after


@kernel
def _step(
    edges: CsrArrays,
    points: Floats,
    velocity: Floats,
    moved: Floats,
    slope_x: Floats,
    slope_y: Floats,
    width: float,
    reach: float,
    pull: float,
    first: int,
) -> None:
    indptr, others, weights = edges
    for node in range(first, min(first + _BLOCK, len(points))):
        x, y = points[node, 0], points[node, 1]
        toward_x = toward_y = np.float32(0)
        for edge in range(indptr[node], indptr[node + 1]):
            dx, dy = points[others[edge], 0] - x, points[others[edge], 1] - y
            square = dx * dx + dy * dy
            slack = np.float32(_REST) / (np.sqrt(square) + np.float32(0.1))
            strength = weights[edge] * (np.float32(1) - slack) / (np.float32(1) + square)
            toward_x += strength * dx
            toward_y += strength * dy
        away_x, away_y = _between(slope_x, x, y, width), _between(slope_y, x, y, width)
        force_x = toward_x - (_PUSH * away_x + _GRAVITY * x / reach) / pull
        force_y = toward_y - (_PUSH * away_y + _GRAVITY * y / reach) / pull
        velocity[node, 0] = _MOMENTUM * velocity[node, 0] + _RATE * force_x
        velocity[node, 1] = _MOMENTUM * velocity[node, 1] + _RATE * force_y
        moved[node, 0] = min(max(x + velocity[node, 0], -reach), reach)
        moved[node, 1] = min(max(y + velocity[node, 1], -reach), reach)
