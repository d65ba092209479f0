"""The worked values of Osteen's chapters 6 and 7."""

from dataclasses import astuple

import numpy as np
import polars as pl
import pytest

from benchmarks.search_measures import measures
from bibclust.analyses.search.characterisation import characterise
from bibclust.analyses.search.descent import SearchTree, descend
from bibclust.analyses.search.inverted import Comparer, InvertedFile, Vector, inverted_tables
from bibclust.cluster.centroids import representatives
from support.thesis import Q1, Q2, P, Q, thesis_tree, thesis_vectors

TREE = SearchTree(thesis_tree(), 11)
CENTROIDS = inverted_tables(TREE.centroids(thesis_vectors()))
SERIAL = np.repeat(
    [1, 0.3419, 0.3381, 0.2520, 0.2279, 0.1890, 0.1690, 0.1543, 0.1336, 0.1260],
    [1, 1, 1, 1, 1, 3, 4, 5, 1, 3],
)


def documents(*nodes):
    return (TREE.members(list(nodes)) + 1).tolist()


def node(numbers):
    return next(n for n in range(TREE.root) if documents(n) == numbers)


def comparer(terms, tables=CENTROIDS):
    file = InvertedFile(*(lambda plan, t=t: plan(t.lazy()).collect() for t in tables.values()))
    return Comparer(file, Vector(np.array(list(terms)), np.array(list(terms.values()), float)))


def walk(terms, **options):
    return descend(TREE, comparer(dict.fromkeys(terms, 1)), TREE.root, TREE.sizes, **options)


def test_the_tree_has_uneven_depth_and_overlap():
    assert [documents(child) for child in TREE.children(TREE.root)] == [Q, P]
    assert [documents(child) for child in TREE.children(node(Q))] == [Q1, Q2]
    assert TREE.children(node(P)) == []
    assert TREE.sizes[[node(P), node(Q), TREE.root]].tolist() == [4, 8, 11]


def test_a_node_holds_the_sum_of_its_documents():
    vector = TREE.centroids(thesis_vectors()).toarray()[node(P), 1:]
    assert vector.tolist() == [0, 1, 1, 1, 0, 0, 1, 0, 0, 3, 0, 2, 0, 1, 2, 1]


def test_the_representative_is_nearest_that_sum():
    # Documents 8 and 9 have 6/√3 and 7/√4 against P's vector, and the others 5/√3.
    chosen = representatives(thesis_tree(), thesis_vectors())
    assert chosen.filter(cluster_id=node(P))["doc_id"].item() + 1 == 9


@pytest.mark.parametrize(
    ("theta", "terms"),
    [
        (1 / 2, [(10, 3), (12, 2), (15, 2)]),
        (3 / 13, [(10, 3)]),
        (4 / 13, [(10, 3), (12, 2), (15, 2)]),  # a tie is taken whole
        (1, [(10, 3), (12, 2), (15, 2), *((term, 1) for term in (2, 3, 4, 7, 14, 16))]),
    ],
)
def test_characterisation(theta, terms):
    rows = characterise(CENTROIDS["lists"], theta).filter(pl.col("item") == node(P))
    assert rows.select("key", "weight").rows() == terms


def test_the_new_document_goes_to_p():
    scores = comparer(dict.fromkeys([7, 10, 15, 16], 1))(np.array([node(P), node(Q)]))
    assert scores.tolist() == pytest.approx([0.73, 0.15], abs=0.005)
    descent = walk([7, 10, 15, 16], breadth=1)
    assert (documents(*descent.nodes), descent.comparisons) == (P, 2)


def test_a_negative_weight_counts_against_a_class():
    scores = comparer({2: 1, 10: -1})(np.array([node(P)]))
    assert scores.tolist() == pytest.approx([(1 - 3) / (2 * 23) ** 0.5])


@pytest.mark.parametrize(("nmax", "response", "comparisons"), [(8, Q, 2), (7, Q1, 4), (1, Q1, 4)])
def test_basic_mode_stops_at_a_class_of_nmax(nmax, response, comparisons):
    descent = walk([3, 5], breadth=1, nmax=nmax)
    assert (documents(*descent.nodes), descent.comparisons) == (response, comparisons)


def test_broad_search_keeps_a_shallow_leaf_in_the_running():
    # Term 10 is strong in the leaf P, weak in the first child of Q and absent from the other.
    assert walk([10], breadth=2).nodes == [node(P), node(Q1)]
    assert documents(*walk([10], breadth=2).nodes) == [2, 3, 4, 5, 6, 7, 8, 9, 11]


@pytest.mark.parametrize(
    ("ranks", "printed"),
    [
        ([1, 6, 7], (0.852, 0.729, 0.443, 0.444)),
        ([1, 6, 7, 9, 10, 14, 15, 16, 17, 18], (0.473, 0.454, 0.462, 0.356)),
    ],
)
def test_the_four_measures_of_table_7_2(ranks, printed):
    assert tuple(round(value, 3) for value in astuple(measures(SERIAL, np.array(ranks)))) == printed


def test_the_measures_at_their_ends():
    assert astuple(measures(SERIAL, np.arange(1, 22)))[:3] == (1, 1, 1)
    assert astuple(measures(SERIAL, np.array([1]))) == (1, 1, 1, 1)
    assert astuple(measures(SERIAL, np.array([20, 21])))[:2] == (0, 0)
    assert astuple(measures(SERIAL, np.array([], int))) == (0, 0, 0, 0)
