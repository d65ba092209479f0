from fractions import Fraction
from itertools import combinations, pairwise, permutations
from math import ceil

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

from bibclust.cluster.cliques import Sets, cover, cover_chain, find_cliques, joining_level, sets
from bibclust.errors import LimitError
from support.communities import listed, random_graphs

TYPES = ["type-1", "type-2", "type-3"]
TABLE_3_1 = {
    (2, 2, 1): [1, 3, 2],
    (2, 3, 1): [1, 3, 2],
    (3, 3, 2): [2, 3, 3],
    (3, 3, 1): [1, 1, 1],
    (3, 4, 2): [2, 3, 2],
    (4, 2, 1): [1, 3, 1],
    (4, 3, 1): [1, 1, 1],
    (4, 4, 2): [2, 2, 2],
    (4, 4, 1): [1, 1, 1],
    (4, 4, 3): [3, 3, 3],
}


def are_joined(rule, a, b, level, largest):
    shared, tanimoto = len(a & b), Fraction(len(a & b), len(a | b))
    small = min(len(a), len(b))
    return {
        "type-1": shared >= level,
        "type-2": level < largest and small > 1 and shared >= min(level, small - 1),
        "type-3": level <= ceil((largest + 1) * tanimoto),
        "s-similarity": float(tanimoto) > level,
    }[rule]


def slow_cover(cliques, rule, level):
    family = list(cliques)
    if rule == "jardine-sibson":
        while pair := next((p for p in combinations(family, 2) if len(p[0] & p[1]) >= level), None):
            family = [one for one in family if one not in pair] + [pair[0] | pair[1]]
    else:
        largest = max(map(len, family), default=0)
        joins = nx.Graph(p for p in combinations(family, 2) if are_joined(rule, *p, level, largest))
        joins.add_nodes_from(family)
        family = [frozenset().union(*group) for group in nx.connected_components(joins)]
    return listed({a for a in family if not any(a < b for b in family)})


def levels(cliques, rule):
    if rule == "s-similarity":
        return sorted({0, *(len(a & b) / len(a | b) for a, b in combinations(cliques, 2))})
    return range(1, max(map(len, cliques), default=1) + 1)


every_rule = pytest.mark.parametrize("rule", [*TYPES, "s-similarity", "jardine-sibson"])


@pytest.mark.parametrize("pair", TABLE_3_1)
def test_table_3_1(pair):
    assert [joining_level(rule, *np.array(pair), 4) for rule in TYPES] == TABLE_3_1[pair]


@every_rule
@settings(max_examples=25)
@given(graph=random_graphs(11))
def test_covers_follow_their_definitions_and_the_chain_holds_each_once(rule, graph):
    cliques, distinct = find_cliques(graph), []
    for level in reversed(levels(cliques, rule)):
        expected = slow_cover(cliques, rule, level)
        assert listed(cover(cliques, rule, level)) == expected
        distinct += [] if expected in distinct else [expected]
    assert list(map(listed, cover_chain(cliques, rule))) == distinct


@every_rule
@settings(max_examples=25)
@given(graph=random_graphs(18))
def test_covers_are_efficient_and_form_a_chain_from_cliques_to_components(rule, graph):
    chain = [list(one) for one in cover_chain(find_cliques(graph), rule)]
    assert listed(chain[0]) == listed(nx.find_cliques(graph))
    assert listed(chain[-1]) == listed(nx.connected_components(graph))
    for one in chain:
        assert set().union(*one) == set(graph)
        assert not any(a <= b for a, b in permutations(one, 2))
    for finer, coarser in pairwise(chain):
        assert all(any(a <= b for b in coarser) for a in finer)


def test_jardine_sibson_also_joins_unions_that_no_two_cliques_link():
    # Two strips of triangles that touch only at their ends, a and e.
    cliques = Sets.of(["abc", "bcd", "cde", "axy", "xyz", "yze"])
    assert listed(cover(cliques, "type-1", 2)) == listed(["abcde", "axyze"])
    assert listed(cover(cliques, "jardine-sibson", 2)) == listed(["abcdexyz"])


def test_a_cluster_inside_another_is_dropped():
    assert listed(cover(Sets.of(["abc", "bcd", "cde", "def", "af"]), "type-1", 2)) == [[*"abcdef"]]


def test_pairs_taken_in_blocks_give_the_same_covers(monkeypatch):
    cliques = find_cliques(nx.gnp_random_graph(30, 0.3, seed=1))
    whole = list(map(listed, cover_chain(cliques, "type-3")))
    monkeypatch.setattr(sets, "_PAIRS_AT_A_TIME", 200)
    assert list(map(listed, cover_chain(cliques, "type-3"))) == whole


def test_cliques_that_overlap_too_much_are_refused():
    cliques = find_cliques(nx.complete_multipartite_graph(*[3] * 10))
    with pytest.raises(LimitError, match=r"59,049 cliques.*--neighbours"):
        cover(cliques, "type-3", 2)
