from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from bibclust.cluster.graph import Graph
from bibclust.cluster.levels import default_sizes, nested_partitions, typical_size, without_small


def test_typical_size_is_that_of_a_random_records_cluster():
    assert typical_size(np.array([1, 3])) == (1 + 3 * 3) / 4


@pytest.mark.parametrize(
    ("records", "levels"), [(2, 1), (40, 1), (613, 2), (18_000, 3), (10**6, 4)]
)
def test_default_sizes_rise_and_grow_in_number(records, levels):
    sizes = default_sizes(records)
    assert len(sizes) == levels
    assert all(finer < coarser <= records for finer, coarser in pairwise((1, *sizes)))


def test_levels_are_nested_connected_and_of_the_wanted_size():
    network = nx.random_geometric_graph(2000, 0.04, seed=3)
    fine, coarse = nested_partitions(Graph.of(nx.to_scipy_sparse_array(network)), [20, 150], seed=0)
    assert len(set(zip(fine, coarse, strict=True))) == len(set(fine))
    for clusters, size in (fine, 20), (coarse, 150):
        assert typical_size(np.bincount(clusters)) == pytest.approx(size, rel=0.1)
        for cluster in set(clusters):
            assert nx.is_connected(network.subgraph(np.flatnonzero(clusters == cluster)))


def test_a_small_cluster_joins_its_densest_neighbour_or_stays_if_it_has_none():
    network = nx.path_graph(9)
    network.add_node(9)
    clusters = np.array([0, 0, 0, 0, 0, 1, 2, 2, 2, 3])
    reduced = Graph.of(nx.to_scipy_sparse_array(network)).reduced(clusters)
    joined = without_small(reduced, least=2)[clusters]
    assert joined.tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 1, 2]
