import numpy as np

from bibclust.core.tree import ClusterTree
from bibclust.ingest.absorption import absorb_into_clusters, find_hosts, host_table
from support.corpora import make_corpus

# Record 3 and work 4 are cited once. Record 1 is too, but has references of its own.
LINKS = [(0, 1), (0, 3), (0, 4), (0, 5), (1, 5), (1, 6), (2, 6)]
CORPUS = make_corpus(4, LINKS, cited_works=3)


def test_only_singly_cited_items_without_references_are_absorbed():
    assert host_table(find_hosts(CORPUS)).rows() == [(3, 0), (4, 0)]


def test_an_exempt_record_stays_free():
    assert host_table(find_hosts(CORPUS, np.array([0, 0, 0, 1], bool))).rows() == [(4, 0)]


def test_a_second_citer_releases_an_item():
    assert host_table(find_hosts(make_corpus(4, [*LINKS, (2, 4)], 3))).rows() == [(3, 0)]


def test_a_work_joins_the_cluster_that_holds_all_its_citers_at_each_level():
    tree = ClusterTree.from_partitions([np.array([0, 0, 1, 0]), np.zeros(4, int)])
    assert absorb_into_clusters(CORPUS, tree).rows() == [
        (4, 1, 0),
        (5, 1, 0),
        (4, 0, 1),
        (5, 0, 1),
        (6, 0, 1),
    ]
