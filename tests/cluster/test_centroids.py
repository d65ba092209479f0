import numpy as np
import polars as pl
import pytest
from scipy.sparse import random_array

from bibclust.cluster.centroids import centrality, representatives
from bibclust.core.arrays import sparse
from bibclust.core.tree import ClusterTree


def test_cosines_and_representatives_agree_with_dense_arithmetic():
    vectors = random_array((30, 12), density=0.6, format="csr", dtype=np.float32, rng=4)
    tree = ClusterTree.from_partitions([np.arange(30) % 6, np.arange(30) % 2])
    cosines, chosen = centrality(tree, vectors), dict(representatives(tree, vectors).rows())
    for cluster in range(8):
        members = tree.members(cluster).to_numpy()
        rows = vectors[members].toarray()
        centroid = rows.sum(axis=0)
        expected = rows @ centroid / np.linalg.norm(rows, axis=1) / np.linalg.norm(centroid)
        found = cosines.filter(cluster_id=cluster)["cosine"].to_numpy()
        assert found == pytest.approx(expected, rel=1e-5)
        assert chosen[cluster] == members[expected.argmax()]


def test_a_preferred_record_represents_its_cluster_however_far_out():
    vectors = sparse([0, 1, 2, 3, 4], [0, 0, 1, 0, 0], (5, 2))
    tree = ClusterTree.from_partitions([np.array([0, 0, 0, 1, 1])])
    has_title = pl.Series([False, False, True, False, False])
    assert representatives(tree, vectors, has_title).rows() == [(0, 2), (1, 3)]
