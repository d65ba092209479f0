from itertools import permutations, zip_longest

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.cluster.cliques import (
    Bounds,
    Sets,
    best_stages,
    cost_bounds,
    cover_value,
    distance,
    homogeneity,
    interval_weight,
    most_typical,
    pair_distance,
    search_cost,
)

GRAPH = nx.Graph()
GRAPH.add_weighted_edges_from([("a", "b", 0.9), ("b", "c", 0.3), ("c", "d", 0.5), ("d", "e", 0.2)])
families = st.lists(st.sets(st.integers(0, 7), min_size=1), max_size=4)


def test_table_5_2():
    costs = [round(search_cost(stages, 100, 0.001), 1) for stages in range(1, 9)]
    assert costs == [100.0, 20.2, 14.3, 13.2, 13.4, 14.0, 14.9, 16.0]
    assert best_stages(100, 0.001) == 4


def test_the_bounds_of_the_thesis_collection():
    assert [round(search_cost(x, 186, 0.2), 1) for x in (1, 2, 3)] == [186, 101.7, 148.3]
    assert cost_bounds(186, 0.2) == Bounds(5, 14, 13, 38)
    assert cost_bounds(186, 0.2, isolated=3) == Bounds(8, 17, 13, 38)


@pytest.mark.parametrize(("cost", "smallest"), [(0.2, 12), (0.4, 101)])
def test_the_smallest_class_that_is_split(cost, smallest):
    assert [n for n in range(200) if cost_bounds(n, cost)] == list(range(smallest, 200))


def test_exact_roots_are_not_lost_to_rounding():
    assert cost_bounds(125, 0.2).fewest == 5


def test_interval_weight():
    assert list(interval_weight([0, 2, 4, 6, 8, 10], 4, 8)) == [1 / 3, 0.5, 1, 1, 1, 0.5]
    assert list(interval_weight([3, 4, 5, 6], 4, 4)) == [0.5, 1, 0.5, 0.25]


def test_homogeneity_is_the_mean_over_all_pairs():
    assert homogeneity(Sets.of(["dc", "abc", "e", "ae"]), GRAPH) == pytest.approx([0.5, 0.4, 0, 0])


def test_value_weighs_each_size_and_the_number_of_clusters():
    cover = Sets.of(["abc", "de"])
    assert cover_value(cover, GRAPH, Bounds(2, 3, 2, 3)) == pytest.approx(0.4 + 0.2)
    assert cover_value(cover, GRAPH, Bounds(4, 8, 3, 5)) == pytest.approx((0.4 + 0.2 / 2) / 2)


def test_the_distances_of_figure_5_3():
    whole, split = Sets.of([range(1, 9)]), Sets.of([range(1, 7), [6, 7, 8]])
    assert distance(whole, split) == distance(split, whole) == 5
    assert pair_distance(whole, split) == 10


@given(families, families)
def test_distance_is_the_least_over_all_pairings(first, second):
    ours, theirs = zip(
        *zip_longest([set(), *first], [set(), *second], fillvalue=set()), strict=True
    )
    totals = (sum(len(a ^ b) for a, b in zip(ours, p, strict=True)) for p in permutations(theirs))
    assert distance(Sets.of(first), Sets.of(second)) == min(totals)


def test_pair_distance_cannot_tell_some_covers_apart():
    triangle, sides = Sets.of(["abc"]), Sets.of(["ab", "bc", "ac"])
    assert (pair_distance(triangle, sides), distance(triangle, sides)) == (0, 5)


def test_the_most_typical_cover_lies_between_the_others():
    covers = [Sets.of(one) for one in (["abcdef"], "abcdef", ["abc", "def"])]
    assert most_typical(covers) == 2
