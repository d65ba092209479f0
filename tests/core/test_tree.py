import numpy as np
import polars as pl

from bibclust.core.tree import ClusterTree


def leaves(*rows):
    return pl.DataFrame(rows, schema=["doc_id", "node", "is_primary"], orient="row")


def test_clusters_are_numbered_from_the_top_by_falling_size():
    fine, coarse = np.array([0, 1, 1, -1, 2, 2, 2]), np.array([1, 0, 0, -1, 0, 0, 0])
    tree = ClusterTree.from_partitions([fine, coarse])
    assert tree.clusters.rows() == [
        (0, None, 1, 5),
        (1, None, 1, 1),
        (2, 0, 0, 3),
        (3, 0, 0, 2),
        (4, 1, 0, 1),
    ]
    assert tree.primary(0, 7).tolist() == [4, 3, 3, -1, 2, 2, 2]
    assert tree.matrix(7, level=1).sum(axis=1).tolist() == [5, 1, 0, 0, 0]


def test_a_shallow_branch_repeats_and_overlap_counts_once_in_the_parent():
    # Node 0 has the leaves 1 and 2, which share record 1. Node 3 is a leaf at the top.
    members = leaves((0, 1, True), (1, 1, True), (1, 2, False), (2, 2, True), (3, 3, True))
    tree = ClusterTree.from_nodes(np.array([-1, 0, 0, -1]), members)
    assert tree.clusters.rows() == [
        (0, None, 1, 3),
        (1, None, 1, 1),
        (2, 0, 0, 2),
        (3, 0, 0, 2),
        (4, 1, 0, 1),
    ]
    assert tree.memberships.filter(doc_id=1).rows() == [
        (1, 2, 0, True),
        (1, 3, 0, False),
        (1, 0, 1, True),
    ]
    again = ClusterTree.from_leaves(tree.clusters, tree.memberships.filter(level=0))
    assert again.clusters.equals(tree.clusters)
    assert again.memberships.equals(tree.memberships)


def test_a_tree_may_be_empty():
    tree = ClusterTree.from_partitions([np.array([-1, -1])])
    assert (tree.depth, tree.id_limit, tree.memberships.height) == (0, 0, 0)
