from itertools import combinations
from typing import get_args

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.sparse import csr_array, eye_array

from bibclust.cluster import cliques
from bibclust.cluster.cliques import (
    Bounds,
    Sets,
    SimilarityGraph,
    cost_bounds,
    cover_value,
    derivation,
    derive,
    first_threshold,
    most_typical,
    mutual_neighbours,
    similarity_graph,
    threshold_graph,
)
from bibclust.cluster.cliques.candidates import candidate_covers, falling_thresholds
from bibclust.cluster.cliques.consolidation import consolidate
from bibclust.cluster.settings import CliqueOptions, CoverRule
from bibclust.errors import InputError, LimitError
from support.communities import all_free, blocks, groups, listed, planted, random_graphs


def weighted_graph(**edges):
    return nx.Graph((*ends, {"weight": weight}) for ends, weight in edges.items())


def edges_of(graph):
    pairs = zip(graph.rows, graph.matrix.indices, strict=True)
    return sorted(graph.points[a] + graph.points[b] for a, b in pairs if a < b)


PATH = weighted_graph(ab=0.9, bc=0.2, cd=0.5, de=0.1, ef=0.6)


@pytest.mark.parametrize("nearest", [None, 2])
def test_similarities_of_sets_and_of_weights(nearest):
    vectors = csr_array([[1, 1, 1, 0], [0, 1, 1, 1], [0.5, 0, 0, 0]])
    tanimoto = similarity_graph(vectors, "tanimoto", nearest).matrix.toarray()
    assert tanimoto[0] == pytest.approx([0, 2 / 4, 0.5 / 3])
    cosine = similarity_graph(vectors, "cosine", nearest).matrix.toarray()
    assert cosine[0] == pytest.approx([0, 2 / 3, 3**-0.5])


def test_unfit_weights_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        similarity_graph(csr_array([[2, 1], [1, 1]]), "tanimoto")
    with pytest.raises(InputError, match="at least 0"):
        derive(weighted_graph(ab=-1))


def test_the_first_threshold_isolates_nothing_that_has_a_similarity():
    graph = nx.compose(PATH, nx.empty_graph("z"))
    assert first_threshold(graph) == 0.5
    assert edges_of(threshold_graph(graph, 0.5)) == ["ab", "cd", "ef"]


def test_thinning_keeps_mutual_neighbours_and_each_strongest_edge():
    graph = weighted_graph(ab=0.9, ac=0.8, ad=0.7, ae=0.1, de=0.2)
    assert edges_of(mutual_neighbours(graph, 2)) == ["ab", "ac", "ad", "de"]


@settings(max_examples=25)
@given(random_graphs(12), st.integers(2, 30))
def test_the_cliques_at_each_lower_threshold(graph, values):
    for number, (a, b) in enumerate(graph.edges):
        graph.edges[a, b]["weight"] = 1 + number * 7 % values
    first = first_threshold(graph)
    lower = {weight for *_, weight in graph.edges(data="weight") if weight < first}
    expected = []
    for threshold in [first, *sorted(lower, reverse=True)]:
        kept = nx.empty_graph(graph)
        kept.add_edges_from((a, b) for a, b, w in graph.edges(data="weight") if w >= threshold)
        expected.append(listed(nx.find_cliques(kept)))
    assert list(map(listed, falling_thresholds(SimilarityGraph.of(graph), 1000))) == expected


@pytest.mark.parametrize(
    ("thresholds", "wanted", "count"), [(1, 9, 1), (9, 1, 1), (9, 2, 3), (2, 9, 3), (9, 9, 4)]
)
def test_pt_and_pc_limit_the_effort(thresholds, wanted, count):
    options = CliqueOptions(neighbours=0, max_thresholds=thresholds, min_covers=wanted)
    expected = [
        ["ab", "cd", "ef"],
        ["ab", "bc", "cd", "ef"],
        ["abcd", "ef"],
        ["ab", "bc", "cd", "de", "ef"],
    ]
    covers = candidate_covers(SimilarityGraph.of(PATH), Bounds(2, 3, 2, 3), options)
    assert list(map(listed, covers)) == list(map(listed, expected[:count]))


def test_a_cover_of_over_five_times_the_most_clusters_is_no_candidate():
    options, bounds = CliqueOptions(neighbours=0), Bounds(1, 2, 2, 3)
    pairs = [SimilarityGraph.of(nx.caveman_graph(count, 2)) for count in (10, 11)]
    assert [len(candidate_covers(graph, bounds, options)) for graph in pairs] == [1, 0]


def test_consolidation_merges_small_sets_and_keeps_close_calls_in_both():
    graph = SimilarityGraph.of(
        weighted_graph(ab=1, bc=1, ac=1, de=1, ef=1, df=1, cg=0.5, dh=0.5, ax=0.3, fx=0.3)
    )
    cover = Sets.of(["abc", "def", "cg", "dh", "ax", "fx"], graph.points)
    assert listed(consolidate(cover, graph, 3)) == listed(["abcgx", "defhx"])


@pytest.mark.parametrize("neighbours", [0, 10])
@pytest.mark.parametrize("selection", ["value", "typicality"])
@pytest.mark.parametrize("rule", get_args(CoverRule))
def test_every_rule_finds_planted_groups(rule, selection, neighbours):
    graph = nx.ring_of_cliques(5, 8)
    for a, b in graph.edges:
        graph.edges[a, b]["weight"] = 0.9 if a // 8 == b // 8 else 0.1
    root = derive(graph, CliqueOptions(cover=rule, selection=selection, neighbours=neighbours))
    assert listed(child.names for child in root.children) == blocks(5, 8)


def test_each_selector_takes_its_own_best_candidate():
    disagreements = 0
    for seed in range(8):
        graph = SimilarityGraph.of(nx.relaxed_caveman_graph(5, 5, 0.25, seed=seed))
        options, bounds = CliqueOptions(neighbours=0), cost_bounds(25, 0.2)
        covers = candidate_covers(graph, bounds, options)
        best = max(covers, key=lambda cover: cover_value(cover, graph, bounds))
        typical = covers[most_typical(covers)]
        for selection, expected in (("value", best), ("typicality", typical)):
            root = derive(graph, replace(options, selection=selection))
            assert listed(child.names for child in root.children) == listed(expected)
        disagreements += best is not typical
    assert disagreements


def test_the_literal_derivation_recurses_and_gives_isolated_points_a_class_each():
    graph = nx.empty_graph(65)
    for a, b in combinations(range(64), 2):
        if a // 16 == b // 16:
            weight = 0.9 if a // 4 == b // 4 and a > 1 else 0.5
            graph.add_edge(a, b, weight=0.5 if a == 0 else weight)
    root = derive(graph, CliqueOptions(neighbours=0, cost=0.2))
    assert listed(child.names for child in root.children) == [*blocks(4, 16), [64]]
    assert listed(leaf.names for leaf in root.leaves()) == [[*range(16)], *blocks(16, 4)[4:], [64]]


@settings(max_examples=20)
@given(random_graphs(45), st.sampled_from([None, (4,), (3, 12)]))
def test_children_cover_their_parent_and_each_point_has_one_primary_leaf(graph, sizes):
    root = derive(graph, CliqueOptions(neighbours=4), sizes)
    classes = [root]
    for one in classes:
        classes += one.children
        if one.children:
            assert frozenset().union(*(child.names for child in one.children)) == one.names
    primary = [point for leaf in root.leaves() for point in leaf.members[leaf.is_primary]]
    assert sorted(primary) == list(range(len(graph)))


@pytest.mark.parametrize("similarity", ["cosine", "tanimoto"])
@pytest.mark.parametrize("terms", ["auto", "citations", "keywords", "words"])
def test_each_kind_of_term_is_what_documents_are_compared_by(terms, similarity):
    # Keywords cut across the topics that references and titles agree on.
    spellings = [f"{'kK'[i // 20]}{i % 4}" for i in range(40)]
    keywords = pl.DataFrame({"doc_id": range(40), "keyword": spellings})
    tables = {"keywords": keywords} if terms == "keywords" else {}
    corpus = planted(references=terms != "words", titles=terms != "citations", **tables)
    options = CliqueOptions(terms=terms, similarity=similarity)
    tree = cliques.cluster(corpus, all_free(corpus), options, sizes=(14,))
    by_keyword = [list(range(start, 40, 4)) for start in range(4)]
    assert groups(tree) == (by_keyword if terms == "keywords" else blocks(4, 10))


def test_terms_that_cannot_be_had_are_refused():
    corpus = planted()
    with pytest.raises(InputError, match="--no-text"):
        cliques.cluster(corpus, all_free(corpus), CliqueOptions(terms="words"), text=False)
    with pytest.raises(InputError, match="no record has any"):
        cliques.cluster(corpus, all_free(corpus), CliqueOptions(terms="keywords"))


def test_limits_stop_the_derivation(monkeypatch):
    corpus = planted()
    with pytest.raises(LimitError, match="--clique-limit"):
        cliques.cluster(corpus, all_free(corpus), CliqueOptions(clique_limit=3))
    with pytest.raises(LimitError, match=r"5,000 documents.*--neighbours"):
        similarity_graph(eye_array(5001, dtype=np.float32), "cosine")
    monkeypatch.setattr(derivation, "REPEAT_LIMIT", 1)
    with pytest.raises(LimitError, match="--cost"):
        derive(nx.caveman_graph(4, 8))
