import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.errors import InputError, LimitError
from support.taxonomies import taxonomy_of


def test_concepts_follow_their_first_parent():
    concepts = taxonomy_of(x="b a", a="", y="a", b="", z="x").concepts
    assert concepts.select("node_id", "area_id", "depth", "is_leaf", "path").rows() == [
        ("a", "a", 0, False, ["A"]),
        ("y", "a", 1, True, ["A", "Y"]),
        ("b", "b", 0, False, ["B"]),
        ("x", "b", 1, False, ["B", "X"]),
        ("z", "b", 2, True, ["B", "X", "Z"]),
    ]


def test_a_root_above_everything_is_not_an_area():
    concepts = taxonomy_of(all="", a="all", b="all", c="b").concepts
    assert concepts.select("node_id", "depth").rows() == [("a", 0), ("b", 0), ("c", 1)]


@given(st.sets(st.tuples(st.integers(2, 9), st.integers(0, 8)).filter(lambda e: e[0] > e[1])))
def test_lineage_is_every_way_up(links):
    parents = {f"n{i}": " ".join(f"n{b}" for a, b in links if a == i) for i in range(10)}
    taxonomy, graph = taxonomy_of(**parents), nx.DiGraph(links)
    graph.add_nodes_from(range(10))
    number = [int(node_id[1:]) for node_id in taxonomy.rows]
    found = {(number[a], number[b]) for a, b in zip(*taxonomy.lineage.nonzero(), strict=True)}
    assert found == set(nx.transitive_closure(graph, reflexive=True).edges)
    assert taxonomy.lineage.max() == 1


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({"top": "", "a": "top b", "b": "a"}, "cycle: (a > b > a|b > a > b)"),
        ({"a": "a"}, "cycle: a > a"),
        ({"a": "", "b": "c"}, "'b' has the unknown parent 'c'"),
        ({}, "no concepts"),
    ],
)
def test_faults_are_named(parents, message):
    with pytest.raises(InputError, match=message):
        taxonomy_of(**parents)


def test_depth_is_limited():
    with pytest.raises(LimitError, match="50 levels"):
        taxonomy_of(n0="", **{f"n{i + 1}": f"n{i}" for i in range(2000)})


def test_find_takes_an_id_or_one_label():
    taxonomy = taxonomy_of(ab="", Ab="", cd="ab")
    assert [taxonomy.find(name) for name in ("Ab", " Cd ")] == ["Ab", "cd"]
    with pytest.raises(InputError, match=r"(?s)Several.*ab: AB.*Ab: AB"):
        taxonomy.find("AB")
    with pytest.raises(InputError, match="no concept"):
        taxonomy.find("ef")
