import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.analyses.taxonomy.reading import read_taxonomy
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


PLANTS = "1 Plants|1.1 Lichens|1.2 Mosses|1.3 Other|"
ANIMALS = "2 Animals|2.1 Bees|2.2 Other"


@pytest.mark.parametrize(
    ("pinned", "edited", "expected"),
    [
        ("1.2", "1 Plants|1.1 Ferns|1.2 Lichens|1.3 Mosses|" + ANIMALS, "1.3"),
        ("1.3", "1 Fungi|2 PLANTS|2.1 oth er|3 Animals|3.1 Other", "2.1"),
        ("1.2", "Plants|  Lichens|  Mosses|Animals", "Plants > Mosses"),
        # Relabelled, itself or above.
        ("1.2", PLANTS.replace("Mosses", "True mosses") + ANIMALS, "1.2"),
        ("1.3", PLANTS.replace("Plants", "Flora") + ANIMALS, "1.3"),
        # Removed, and another concept has its number.
        ("1.2", PLANTS.replace("Mosses", "Ferns") + ANIMALS, None),
        ("1.1", "1 Plants|1.1 Mosses|1.2 Other|" + ANIMALS, None),
        ("1.2", "1 Plants|1.1 Ferns|1.2 Algae|1.3 Lichens|" + ANIMALS, None),
        ("1.1", "1 Animals|1.1 Bees|1.2 Other|2 Fungi", None),
        # Moved; but the "Other" that is left is not the one that was removed.
        ("1.1", "1 Plants|1.1 Mosses|2 Fungi|2.1 Lichens", "2.1"),
        ("1.3", "1 Plants|1.1 Lichens|1.2 Mosses|" + ANIMALS, None),
    ],
)
def test_an_anchor_finds_its_concept_in_an_edited_outline(tmp_path, pinned, edited, expected):
    def outline(lines):
        (tmp_path / "fields.txt").write_text(lines.replace("|", "\n"))
        return read_taxonomy(tmp_path / "fields.txt")

    anchor = outline(PLANTS + ANIMALS).anchor(pinned)
    assert outline(edited).anchored(anchor) == expected
