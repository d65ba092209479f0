"""The weighted graph that the Leiden algorithm works on, and its reduction by a partition."""

from typing import NamedTuple, Self

import numpy as np
import scipy

from bibclust.cluster.neighbours import kernel_arrays
from bibclust.core.arrays import Floats, Ints, Sparse, in_threads, kernel, thread_count

_EDGES_WORTH_A_THREAD = 200_000


class Graph(NamedTuple):
    """Undirected, without loops, each edge listed at both ends. `sizes` are the node weights."""

    indptr: Ints
    indices: Ints
    weights: Floats
    sizes: Floats

    @classmethod
    def of(cls, adjacency: Sparse, sizes: Floats | Ints | None = None) -> Self:
        """From a symmetric matrix of positive weights with an empty diagonal."""
        node_sizes = np.ones(adjacency.shape[0]) if sizes is None else sizes
        return cls(*kernel_arrays(adjacency), np.asarray(node_sizes, np.float32))

    @property
    def order(self) -> int:
        return len(self.sizes)

    @property
    def threads(self) -> int:
        return min(thread_count(), 1 + len(self.indices) // _EDGES_WORTH_A_THREAD)

    def adjacency(self) -> Sparse:
        arrays = self.weights, self.indices.view(np.int32), self.indptr.view(np.int32)
        return scipy.sparse.csr_array(arrays, shape=(self.order, self.order))

    def reduced(self, clusters: Ints) -> "Graph":
        """One node per cluster (numbered from 0 without gaps), with summed edges and sizes."""
        clusters = np.asarray(clusters, np.uint32)
        count = int(clusters.max(initial=0)) + (self.order > 0)
        members = _members(clusters, count)
        bounds = np.linspace(0, count, 4 * self.threads - 2).astype(np.int64)
        blocks = in_threads(
            lambda block: _reduce(self, clusters, members, *bounds[block : block + 2]),
            range(len(bounds) - 1),
        )
        degrees, indices, weights, sizes = (np.concatenate(p) for p in zip(*blocks, strict=True))
        indptr = np.concatenate([[0], np.cumsum(degrees)]).astype(np.uint32)
        return Graph(indptr, indices, weights, sizes)


def renumbered(clusters: Ints) -> Ints:
    """The same partition, numbered from 0 without gaps."""
    used = np.zeros(int(clusters.max(initial=0)) + 1, np.bool_)
    used[clusters] = True
    return np.asarray((np.cumsum(used, dtype=np.uint32) - np.uint32(1))[clusters])


@kernel
def _members(clusters: Ints, count: int) -> tuple[Ints, Ints]:
    """A counting sort of the nodes by cluster, and where each cluster starts in it.

    With scipy's, Leiden takes a quarter longer on a few thousand nodes.
    """
    starts = np.zeros(count + 2, np.uint32)
    for cluster in clusters:
        starts[cluster + 2] += 1
    for cluster in range(count):
        starts[cluster + 2] += starts[cluster + 1]
    members = np.empty(len(clusters), np.uint32)
    for node in range(len(clusters)):
        members[starts[clusters[node] + 1]] = node
        starts[clusters[node] + 1] += 1
    return starts[:-1], members


@kernel
def _reduce(
    graph: Graph, clusters: Ints, membership: tuple[Ints, Ints], first: int, last: int
) -> tuple[Ints, Ints, Floats, Floats]:
    indptr, indices, weights, sizes = graph
    starts, members = membership
    most = np.int64(1)
    for node in members[starts[first] : starts[last]]:
        most += np.int64(indptr[node + 1]) - np.int64(indptr[node])
    new_indices, new_weights = np.empty(most, np.uint32), np.empty(most, np.float32)
    degrees, new_sizes = np.empty(last - first, np.uint32), np.zeros(last - first, np.float32)
    link = np.zeros(len(starts), np.float32)
    filled = 0
    for cluster in range(first, last):
        begin = filled
        link[cluster] = 1  # taken as already listed, which drops the loop
        for node in members[starts[cluster] : starts[cluster + 1]]:
            new_sizes[cluster - first] += sizes[node]
            for edge in range(indptr[node], indptr[node + 1]):
                other = clusters[indices[edge]]
                new_indices[filled] = other
                filled += link[other] == 0
                link[other] += weights[edge]
        for place in range(begin, filled):
            new_weights[place] = link[new_indices[place]]
            link[new_indices[place]] = 0
        link[cluster] = 0
        degrees[cluster - first] = filled - begin
    return degrees, new_indices[:filled], new_weights[:filled], new_sizes
