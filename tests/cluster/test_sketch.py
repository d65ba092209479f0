import numpy as np
import pytest

from bibclust.cluster import default
from bibclust.cluster.graph import Graph
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings
from bibclust.cluster.sketch import sketch
from bibclust.core.arrays import sparse
from bibclust.datasets.synthetic import generate

COUNT = 3000


@pytest.fixture(scope="module")
def planted():
    return generate(COUNT, seed=4)


def test_linked_nodes_end_up_near_each_other_whatever_the_thread_count(planted, monkeypatch):
    citing, cited = np.random.default_rng(0).permutation(COUNT)[planted.citations.to_numpy()].T
    links = sparse(citing, cited, (COUNT, COUNT))
    found = []
    for threads in "1", "3":
        monkeypatch.setenv("BIBCLUST_THREADS", threads)
        found.append(sketch(Graph.of(links + links.T), 60, seed=0))
    assert np.array_equal(*found)
    order, topics = found[0]
    assert np.array_equal(np.sort(order), np.arange(COUNT))
    assert np.count_nonzero(np.diff(topics.astype(int))) + 1 == len(set(topics))
    place = np.argsort(order)
    assert np.median(abs(place[citing] - place[cited])) < np.median(abs(citing - cited)) / 8


def test_nodes_without_edges_are_topics_of_their_own():
    order, topics = sketch(Graph.of(sparse([], [], (20, 20))), 5, seed=0)
    assert sorted(order) == sorted(topics) == list(range(20))


@pytest.mark.parametrize("text", [True, False])
def test_a_sketched_collection_gets_clusters_as_good(planted, monkeypatch, text):
    def purity():
        tree = cluster(planted.corpus(), Settings.of(sizes=[40], text=text)).tree
        leaves = tree.primary(0, COUNT).astype(np.int64) + 1
        both = np.unique(leaves * COUNT + planted.topics[0], return_counts=True)[1]
        return np.square(both).sum() / np.square(np.bincount(leaves)).sum()

    plain = purity()
    monkeypatch.setattr(default, "_FITS_IN_CACHE", 100)
    assert purity() > plain - 0.03 > 0.8
