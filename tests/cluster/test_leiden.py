import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.cluster import graph as graph_module
from bibclust.cluster import leiden as leiden_module
from bibclust.cluster.graph import Graph
from bibclust.cluster.leiden import iterate
from bibclust.core.arrays import sparse


def leiden(graph, resolution, *, seed=0, iterations=2, start=None):
    for iteration in range(iterations):
        start, _ = iterate(graph, resolution, (seed, iteration), start)
    return start


def quality(graph, clusters, resolution):
    """The weight of the edges inside clusters, less `resolution` times their pairs of nodes."""
    inside = np.repeat(clusters, np.diff(graph.indptr)) == clusters[graph.indices]
    sizes = graph.sizes.astype(np.float64)
    pairs = np.square(np.bincount(clusters, sizes)).sum() - np.square(sizes).sum()
    return float(graph.weights[inside].sum(dtype=np.float64) - resolution * pairs) / 2


def graph_of(network, sizes=None):
    return Graph.of(nx.to_scipy_sparse_array(network, weight=None), sizes)


def groups(clusters):
    return [set(np.flatnonzero(clusters == c).tolist()) for c in np.unique(clusters)]


def test_two_triangles_and_a_bridge():
    graph = graph_of(nx.barbell_graph(3, 0))
    clusters = leiden(graph, 0.5)
    assert sorted(groups(clusters), key=min) == [{0, 1, 2}, {3, 4, 5}]
    assert quality(graph, clusters, 0.5) == 6 - 0.5 * 6


def test_finds_the_best_known_modularity_of_the_karate_club():
    club = nx.karate_club_graph()
    degrees = np.array([degree for _, degree in club.degree])
    clusters = leiden(graph_of(club, degrees), 1 / degrees.sum(), iterations=6)
    assert nx.community.modularity(club, groups(clusters), weight=None) == pytest.approx(
        0.4198, abs=1e-4
    )


def test_recovers_a_planted_partition():
    network = nx.planted_partition_graph(12, 25, 0.5, 0.01, seed=1)
    assert sorted(groups(leiden(graph_of(network), 0.1)), key=min) == network.graph["partition"]


@given(st.integers(1, 60), st.integers(0, 150), st.floats(0.001, 1.5), st.integers(0, 99))
def test_clusters_are_connected_and_a_further_iteration_never_loses(nodes, edges, resolution, seed):
    network = nx.gnm_random_graph(nodes, edges, seed=seed)
    graph = graph_of(network)
    first = leiden(graph, resolution, seed=seed, iterations=1)
    second = leiden(graph, resolution, seed=seed, start=first)
    assert all(nx.is_connected(network.subgraph(group)) for group in groups(first) + groups(second))
    assert -1e-4 <= quality(graph, first, resolution) <= quality(graph, second, resolution) + 1e-4


@given(st.integers(1, 40), st.integers(0, 99))
def test_reduction_is_a_product_with_the_membership_matrix(nodes, seed):
    graph = graph_of(nx.gnm_random_graph(nodes, 3 * nodes, seed=seed))
    clusters = np.unique(np.random.default_rng(seed).integers(0, 6, nodes), return_inverse=True)[1]
    members = sparse(clusters, np.arange(nodes), (clusters.max() + 1, nodes))
    expected = (members @ graph.adjacency() @ members.T).toarray()
    np.fill_diagonal(expected, 0)
    reduced = graph.reduced(clusters)
    assert np.array_equal(reduced.adjacency().toarray(), expected)
    assert np.array_equal(reduced.sizes, np.bincount(clusters))


def test_thread_count_does_not_matter(monkeypatch):
    monkeypatch.setattr(graph_module, "_EDGES_WORTH_A_THREAD", 10)
    graph = graph_of(nx.powerlaw_cluster_graph(3000, 4, 0.3, seed=2))
    results = []
    for threads in "1", "5":
        monkeypatch.setenv("BIBCLUST_THREADS", threads)
        results.append(leiden(graph, 0.01, seed=7))
    assert np.array_equal(*results)


def test_empty_graph():
    assert leiden(Graph.of(sparse([], [], (0, 0))), 1).tolist() == []


def test_blocks_are_clustered_apart_whatever_the_thread_count(monkeypatch):
    monkeypatch.setattr(leiden_module, "_BLOCK", 50)
    network = nx.planted_partition_graph(7, 25, 0.5, 0.01, seed=1)
    for threads in "1", "3":
        monkeypatch.setenv("BIBCLUST_THREADS", threads)
        found = leiden_module.iterate_in_blocks(graph_of(network), 0.1, 0, np.arange(175))
        assert sorted(groups(found), key=min) == network.graph["partition"]
