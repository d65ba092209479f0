import networkx as nx
import numpy as np
import polars as pl
import pytest

from bibclust.cluster.agreement import themes, weighted_by_agreement
from bibclust.cluster.features import record_features, term_weights
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings
from bibclust.cluster.similarity import balanced, similarity_graph
from bibclust.core.arrays import sparse
from bibclust.datasets.synthetic import generate
from bibclust.ingest.absorption import FREE
from bibclust.text import record_terms
from support.corpora import make_corpus


@pytest.fixture(scope="module")
def planted():
    return generate(1500, seed=2)


def agreement(clusters, topics):
    """The share of pairs in one cluster that have one topic."""
    both = np.unique(clusters.astype(np.int64) * len(topics) + topics, return_counts=True)[1]
    return np.square(both).sum() / np.square(np.bincount(clusters)).sum()


@pytest.mark.parametrize("text", [True, False])
def test_planted_topics_are_found_in_connected_clusters(planted, text):
    corpus = planted.corpus()
    found = cluster(corpus, Settings.of(sizes=[40, 300], text=text))
    assert agreement(found.tree.primary(0, 1500), planted.topics[0]) > 0.85
    graph = nx.from_scipy_sparse_array(
        similarity_graph(record_features(corpus, found.terms, np.ones(1500, bool)))
    )
    for cluster_id in found.tree.clusters["cluster_id"]:
        assert nx.is_connected(graph.subgraph(found.tree.members(cluster_id)))


def test_text_places_a_record_without_links_and_nothing_places_a_blank_one():
    titles = [
        "Glass beads",
        "Glass beads traded",
        "Shell middens",
        "Shell middens dated",
        "Beads of glass",
        None,
    ]
    corpus = make_corpus(6, [(1, 0), (3, 2)], titles=titles)
    found = cluster(corpus, Settings.of(sizes=[3]))
    assert found.tree.primary(0, 6).tolist() == [0, 0, 1, 1, 0, -1]
    assert (found.hosts == FREE).all()
    without_text = cluster(corpus, Settings.of(sizes=[3], text=False))
    assert without_text.hosts.tolist() == [1, FREE, 3, FREE, FREE, FREE]
    assert without_text.tree.primary(0, 6).tolist() == [0, 0, 1, 1, -1, -1]


@pytest.mark.parametrize("method", ["leiden", "single-pass", "cliques"])
def test_every_method_keeps_the_contract_of_the_tree(method):
    corpus = generate(400, seed=1, references=2, cited_works=100).corpus()
    found = cluster(corpus, Settings.of(method=method, text=False))
    tree, hosts = found.tree, found.hosts[:400]
    placed = tree.memberships["doc_id"].n_unique()
    assert placed > 300 and tree.memberships["doc_id"].max() < 400
    primary = tree.memberships.filter("is_primary")
    assert primary.height == primary.select("doc_id", "level").n_unique() == placed * tree.depth
    for level in range(1, tree.depth):
        finer, coarser = tree.primary(level - 1, 400), tree.primary(level, 400)
        assert np.array_equal(tree.parents()[finer[finer >= 0]], coarser[finer >= 0])
    leaves, absorbed = tree.primary(0, 400), hosts != FREE
    assert absorbed.any() and (leaves[absorbed] >= 0).all()
    assert np.array_equal(leaves[absorbed], leaves[hosts[absorbed]])
    counted = tree.memberships.group_by("cluster_id").agg(size=pl.len()).sort("cluster_id")
    assert counted.equals(tree.clusters.select("cluster_id", "size"))


def test_balanced_rows_sum_to_the_roots_of_their_sums():
    matrix = sparse([0, 1, 1], [1, 0, 2], (3, 3), [1, 4, 5])
    assert balanced(matrix, 2).sum(axis=1) == pytest.approx([1, 3, 0])


def test_agreement_follows_its_formula_and_spares_items_without_text(planted):
    text = term_weights(record_terms(planted.corpus()).counts).tolil()
    text[3] = 0
    text = text.tocsr()
    places, dense = themes(text), text[:3].toarray()
    expected = [
        ((dense[0] @ dense[i] + 0.02) * (max(places[0] @ places[i], 0) + 0.15)) ** 1.5
        for i in (1, 2)
    ]
    graph = sparse([0, 0, 0], [1, 2, 3], (1500, 1500))
    assert weighted_by_agreement(graph, places, text).data == pytest.approx(
        [*expected, np.mean(expected)], rel=1e-4
    )
