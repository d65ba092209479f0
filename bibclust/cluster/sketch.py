"""A quick, rough clustering of a large graph, which makes the real one several times faster.

Every later step looks up each node's neighbours, so it pays to renumber the nodes until those lie
side by side in memory. The rough topics are also a good place for Leiden to start from.
"""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bibclust.cluster.graph import Graph, renumbered
from bibclust.cluster.leiden import iterate
from bibclust.core.arrays import Floats, Ints, in_threads, kernel, thread_count

_SWEEPS = 3
_BATCHES = 8  # nodes of one batch choose at once, so threads cannot change the result
_SAMPLED = 24  # most neighbours of a node in one sweep
_TOPIC, _AREA = 200, 20_000  # nodes, roughly


class Sketch(NamedTuple):
    order: Ints
    """The nodes, with those of a topic together, and related topics too."""
    topics: Ints
    """The topic at each place of `order`."""


def sketch(graph: Graph, size: float, seed: int) -> Sketch:
    """Topics somewhat under the typical `size`, in the order of the broader ones they belong to."""
    density = len(graph.indices) / graph.order
    labels = _propagated(graph, 0.2 * density / size, seed)
    topics, reduced = iterate(graph.reduced(labels), 0.1 * density / _TOPIC, (seed, 0), None)
    areas, _ = iterate(reduced, 0.1 * density / _AREA, (seed, 0), None)
    places = np.argsort(np.lexsort((topics, areas[topics])))
    order = np.argsort(places[labels], kind="stable")
    return Sketch(order, labels[order])


def _propagated(graph: Graph, resolution: float, seed: int) -> Ints:
    """Label propagation in which, as in the constant Potts model, a label costs by its size."""
    labels = np.arange(graph.order, dtype=np.uint32)
    for sweep in range(_SWEEPS):
        prices = (np.bincount(labels) * resolution).astype(np.float32)
        choose = partial(_choose, graph.indptr, graph.indices, labels, prices, seed + sweep)
        for first, last in pairwise(np.arange(_BATCHES + 1) * graph.order // _BATCHES):
            spans = pairwise(np.linspace(first, last, thread_count() + 1).astype(np.int64))
            labels[first:last] = np.concatenate(in_threads(choose, spans))
    return renumbered(labels)


@kernel
def _choose(
    indptr: Ints, indices: Ints, labels: Ints, prices: Floats, turn: int, span: tuple[int, int]
) -> Ints:
    """For each node of the span, the label that most neighbours have, less that label's price."""
    first, last = span
    chosen, sampled = labels[first:last].copy(), np.empty(_SAMPLED, np.uint32)
    for node in range(first, last):
        own = indices[indptr[node] : indptr[node + 1]]
        step = 1 + (len(own) - 1) // _SAMPLED if len(own) else 1
        count = 0
        for edge in range(turn % step, len(own), step):
            sampled[count] = labels[own[edge]]
            count += 1
        sampled[count:] = len(labels)
        best_gain = 0.0
        for label in sampled[:count]:
            votes = 0
            for other in range(_SAMPLED):  # of a fixed length, so that it is done in a few steps
                votes += sampled[other] == label
            if votes > best_gain and votes - prices[label] > best_gain:
                chosen[node - first], best_gain = label, votes - prices[label]
    return chosen
