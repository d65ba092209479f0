import random

import networkx as nx
import pytest
from hypothesis import given

from bibclust.cluster.cliques import add_edges, find_cliques, limits
from bibclust.errors import LimitError
from support.communities import listed, random_graphs


def from_nothing(graph, **limit):
    edges = list(graph.edges)
    random.Random(0).shuffle(edges)
    return add_edges([[point] for point in graph], edges, **limit)


both_algorithms = pytest.mark.parametrize("algorithm", [find_cliques, from_nothing])


@both_algorithms
def test_figure_4_2(algorithm):
    edges = "12 13 19 23 46 48 58 59 67 68 69 78 79 89"
    graph = nx.Graph(map(tuple, edges.split()))
    assert listed(algorithm(graph)) == listed(["123", "19", "468", "589", "6789"])


def test_figure_4_5():
    before = [
        {1, 5, 8, 10, 12},
        {7, 8, 10, 12},
        {4, 10},
        {9, 10},
        {2, 6},
        {6, 12},
        {3, 12},
        {11, 12},
    ]
    edges = [(1, 7), (4, 8), (4, 12), (7, 11), (8, 9), (9, 11), (9, 12)]
    after = [
        *({1, 5, 8, 10, 12}, {1, 7, 8, 10, 12}, {7, 11, 12}, {8, 9, 10, 12}, {4, 8, 10, 12}),
        *({6, 12}, {3, 12}, {9, 11, 12}, {2, 6}),
    ]
    graph = nx.compose_all(map(nx.complete_graph, before))
    assert listed(find_cliques(graph)) == listed(before)
    assert listed(add_edges(before, edges)) == listed(after)
    assert listed(find_cliques(nx.compose(graph, nx.Graph(edges)))) == listed(after)


@both_algorithms
def test_each_part_of_a_moon_moser_graph_triples_its_cliques(algorithm):
    graphs = [nx.complete_multipartite_graph(*[3] * parts) for parts in (4, 5, 6)]
    assert graphs[0].number_of_edges() == 54
    assert [len(algorithm(graph)) for graph in graphs] == [81, 243, 729]
    assert set(algorithm(graphs[0]).sizes) == {4}


@both_algorithms
@given(graph=random_graphs(24))
def test_cliques_equal_those_of_networkx(algorithm, graph):
    assert listed(algorithm(graph)) == listed(nx.find_cliques(graph))


@both_algorithms
@pytest.mark.parametrize("others", [62, 63, 64, 65, 127, 128, 200])
def test_neighbourhoods_at_and_past_the_width_of_a_word(algorithm, others):
    graph = nx.random_geometric_graph(others, 0.25, seed=others)
    graph.add_edges_from((hub, point) for hub in (-1, -2) for point in [-2, *range(others)])
    graph.remove_edge(-2, -2)
    assert listed(algorithm(graph)) == listed(nx.find_cliques(graph))


def test_loops_directions_and_weights_make_no_difference():
    graph = nx.DiGraph([("a", "a"), ("a", "b"), ("c", "b")])
    graph.add_edge("a", "c", weight=0)
    assert listed(find_cliques(graph)) == [["a", "b", "c"]]


def test_a_sparse_matrix_is_a_graph():
    assert listed(find_cliques(nx.to_scipy_sparse_array(nx.path_graph(3)))) == [[0, 1], [1, 2]]


def test_known_edges_and_loops_add_nothing_and_new_points_are_welcome():
    cliques = add_edges(["ab", "c"], ["ab", "ba", "cc", "cd", "cd"])
    assert listed(cliques) == [["a", "b"], ["c", "d"]]


@both_algorithms
def test_the_limit_is_exact_and_names_the_options(algorithm):
    graph = nx.complete_multipartite_graph(3, 3, 3, 3)
    assert len(algorithm(graph, limit=200)) == len(find_cliques(graph, 81)) == 81
    with pytest.raises(LimitError, match=r"more than 80 maximal.*--neighbours.*--clique-limit"):
        algorithm(graph, limit=80)


def test_a_graph_with_billions_of_cliques_is_refused():
    with pytest.raises(LimitError, match="1,000,000"):
        find_cliques(nx.complete_multipartite_graph(*[3] * 21))


def test_cliques_too_long_for_memory_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "_MEMBER_LIMIT", 100)
    with pytest.raises(LimitError, match="100 members"):
        find_cliques(nx.complete_multipartite_graph(3, 3, 3, 3))


def test_a_neighbourhood_too_wide_for_a_bit_matrix_is_refused():
    with pytest.raises(LimitError, match="50,000 neighbours"):
        find_cliques(nx.star_graph(50_001))
