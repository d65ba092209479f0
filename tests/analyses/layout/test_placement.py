import numpy as np
import polars as pl
import pytest
from scipy.spatial import KDTree

import bibclust
from bibclust.analyses.layout import forces
from bibclust.analyses.layout.placement import lay_out
from bibclust.core.arrays import sparse
from bibclust.core.tree import UNPLACED, ClusterTree
from bibclust.datasets.synthetic import generate
from support.corpora import make_corpus

SYNTHETIC = generate(1500, seed=3)


@pytest.fixture(scope="module")
def project():
    return bibclust.Project.from_corpus(SYNTHETIC.corpus())


def share_of_nearest_alike(project, kinds):
    points = project.layout["x", "y"].to_numpy()
    nearest = KDTree(points).query(points, 5)[1][:, 1:]  # a finest cluster may have only five
    return (kinds[nearest] == kinds[:, None]).mean()


def test_papers_lie_among_those_of_their_planted_topic(project):
    assert share_of_nearest_alike(project, SYNTHETIC.topics[0]) > 0.8


def test_each_cluster_lies_in_one_piece(project):
    for level in range(project.tree.depth):
        assert share_of_nearest_alike(project, project.tree.primary(level, 1500)) > 0.75


def test_a_chain_of_clusters_keeps_its_order():
    cluster = np.repeat(np.arange(5), 12)
    rows, columns = np.nonzero(np.abs(cluster[:, None] - cluster) <= 1)
    rows, columns = rows[rows != columns], columns[rows != columns]
    graph = sparse(rows, columns, (60, 60), np.where(cluster[rows] == cluster[columns], 1, 0.2))
    points = lay_out(graph, ClusterTree.from_partitions([cluster]), seed=0).to_numpy()
    centres = points.reshape(5, 12, 2).mean(axis=1)
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    assert np.diag(distances, 1).max() < np.diag(distances, 2).min()


def test_the_layout_does_not_depend_on_the_threads(monkeypatch):
    count = forces._BLOCK + 500
    ring = sparse(np.arange(count), (np.arange(count) + 1) % count, (count, count))
    start = np.random.default_rng(0).normal(0, 20, (count, 2))
    results = []
    for threads in "13":
        monkeypatch.setenv("BIBCLUST_THREADS", threads)
        results.append(forces.relax(ring, start, [2.0, 1.0, 1.0]))
    assert np.array_equal(*results)
    assert not np.allclose(results[0], start)


def test_the_mesh_gives_the_sum_over_all_pairs():
    points = np.random.default_rng(0).normal(0, 4, (300, 2)).clip(-14, 14).astype(np.float32)
    crowding = forces._convolution(64, 0.5)(forces._density(points, 64, 0.5))
    found = [forces._between(crowding, x, y, 0.5) for x, y in points]
    exact = (1 / (1 + np.square(points[:, None] - points).sum(axis=2))).sum(axis=1)
    assert found == pytest.approx(exact, rel=0.1)


def test_the_layout_is_stored_and_repeatable(project, tmp_path, monkeypatch):
    again = bibclust.Project.from_corpus(SYNTHETIC.corpus(), tmp_path)
    assert again.layout.equals(project.layout)
    monkeypatch.setattr("bibclust.analyses.layout.places.lay_out", None)
    assert bibclust.load(tmp_path).layout.equals(project.layout)


def test_a_member_without_edges_stays_with_its_cluster():
    graph = sparse([0, 1, 3, 4], [1, 0, 4, 3], (6, 6))
    points = lay_out(graph, ClusterTree.from_partitions([np.repeat([0, 1], 3)]), seed=0).to_numpy()
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert max(distances[:3, :3].max(), distances[3:, 3:].max()) < distances[:3, 3:].min()


def test_unplaced_records_stand_apart():
    graph = sparse([0, 1, 1, 2], [1, 0, 2, 1], (6, 6))
    tree = ClusterTree.from_partitions([np.array([0, 0, 0, UNPLACED, UNPLACED, UNPLACED])])
    points = lay_out(graph, tree, seed=0)
    assert points["x"][3:].min() > points["x"][:3].max()
    assert points.n_unique() == 6


@pytest.mark.parametrize(
    "corpus",
    [make_corpus(1), make_corpus(4), make_corpus(30, titles=["One and the same title"] * 30)],
)
def test_every_record_gets_its_own_finite_point(corpus):
    layout = bibclust.Project.from_corpus(corpus).layout
    assert layout["doc_id"].to_list() == list(range(corpus.record_count))
    assert layout["x", "y"].n_unique() == corpus.record_count
    assert layout.select(pl.all_horizontal(pl.col("x", "y").abs() <= 1).all()).item()
