"""The Leiden kernel against igraph and NetworKit, on the same graphs, by modularity."""

import random

import igraph
import networkit
import numpy as np
import polars as pl

from benchmarks.harness import print_table, real_data, timed
from bibclust.cluster.graph import Graph
from bibclust.cluster.leiden import iterate
from bibclust.core.arrays import sparse, thread_count
from bibclust.datasets.synthetic import generate

EQUAL_QUALITY = 0.995


def edges_of(name):
    if name == "cit-HepTh":
        path = real_data() / "corpora/cit-hepth/cit-HepTh.txt.gz"
        links = pl.read_csv(path, separator="\t", comment_prefix="#", has_header=False).to_numpy()
    else:
        links = generate(1_000_000).citations.to_numpy()
    ends = np.sort(np.unique(links, return_inverse=True)[1].reshape(links.shape), axis=1)
    distinct = pl.DataFrame(ends[ends[:, 0] != ends[:, 1]]).unique(maintain_order=True)
    return distinct.to_numpy()


def leiden(graph, resolution, seed=0, iterations=1):
    """For modularity, sizes are the nodes' strengths, and the resolution is 1 over their sum."""
    clusters = None
    for iteration in range(iterations):
        clusters, _ = iterate(graph, resolution, (seed, iteration), clusters)
    return clusters


def compare(name, seeds):
    edges = edges_of(name)
    count = int(edges.max()) + 1
    half = sparse(edges[:, 0], edges[:, 1], (count, count))
    adjacency = half + half.T
    degrees = np.diff(adjacency.indptr).astype(float)
    graph = Graph.of(adjacency, degrees)
    peer = igraph.Graph(count, edges)
    kit = networkit.GraphFromCoo(tuple(np.ascontiguousarray(edges.T, np.uint64)), count)

    def measure(method, read=np.asarray):
        """Mean seconds and modularity over the seeds."""
        results = []
        for seed in range(seeds):
            random.seed(seed)
            networkit.setSeed(seed, True)
            seconds, found = timed(lambda seed=seed: method(seed))
            clusters = read(found)
            inside = np.mean(clusters[edges[:, 0]] == clusters[edges[:, 1]])
            expected = np.square(np.bincount(clusters, degrees) / degrees.sum()).sum()
            results.append((seconds, float(inside - expected)))
        return np.mean(results, axis=0).tolist()

    def by_networkit(algorithm):
        return measure(
            lambda _: algorithm(kit).run(), lambda run: np.array(run.getPartition().getVector())
        )

    peers = {
        "igraph Leiden": measure(
            lambda _: peer.community_leiden("modularity"), lambda run: np.array(run.membership)
        ),
        "NetworKit PLM": by_networkit(networkit.community.PLM),
        "NetworKit ParallelLeiden": by_networkit(networkit.community.ParallelLeiden),
    }
    ours = {}
    for peer_name, (seconds, modularity) in peers.items():
        for n in range(1, 5):  # the fewest iterations that match this peer's quality
            if n not in ours:
                ours[n] = measure(
                    lambda seed, n=n: leiden(graph, 1 / degrees.sum(), seed=seed, iterations=n)
                )
            if ours[n][1] >= EQUAL_QUALITY * modularity:
                break
        yield name, peer_name, seconds, modularity, n, *ours[n], seconds / ours[n][0]


if __name__ == "__main__":
    networkit.setNumberOfThreads(thread_count())
    leiden(Graph.of(sparse([0, 1], [1, 0], (2, 2))), 0.1)  # loads the compiled kernels
    header = [
        "Graph",
        "Peer",
        "Peer s",
        "Peer modularity",
        "Iterations",
        "s",
        "Modularity",
        "Ratio",
    ]
    print_table("Leiden kernel", header, [*compare("cit-HepTh", 10), *compare("1M synthetic", 1)])
