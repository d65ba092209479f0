import numpy as np
import pytest

from bibclust.core.tree import ClusterTree
from bibclust.errors import InputError
from support.corpora import make_corpus
from support.searchable import library, project_with_tree


@pytest.fixture(scope="module")
def project():
    return library()


def offered(feedback):
    return feedback.choices()["cluster_id"].to_list()


def test_a_walk_down_and_back(project):
    top = project.feedback("parsing")
    assert top.choices().select("cluster_id", "size", "is_leaf").rows() == [
        (0, 7, False),
        (1, 2, True),
    ]
    inner = top.choose(0)
    assert (offered(inner), offered(inner.refine("tape"))) == ([3, 2], [2, 3])
    leaf = inner.choose(3)
    assert (offered(leaf), sorted(leaf.recall()["doc_id"])) == ([], [4, 5, 6])
    assert leaf.path()["cluster_id"].to_list() == [0, 3]
    assert (leaf.up(), leaf.up().up(), top.up()) == (inner, top, top)


def test_the_query_and_the_node_are_the_whole_state(project):
    walked = project.feedback("tape").choose(0).refine("parsing")
    assert walked.choices().equals(library().feedback(walked.query, walked.node).choices())


def test_a_choice_shows_its_terms_and_representative(project):
    row = project.feedback("memory").choices(theta=0.3).row(0, named=True)
    assert (row["cluster_id"], sorted(row["terms"])) == (1, ["sharing", "systems"])
    assert row["weights"][0] == pytest.approx(row["weights"][1])
    assert row["representative"] == project.documents["title"][row["representative_id"]]
    assert row["representative_id"] in (7, 8)


def test_a_repeated_leaf_is_one_step(project):
    assert offered(project.feedback("memory", 1)) == []
    assert project.feedback("memory", 4).up().node is None


def test_filters_hide_clusters(project):
    assert offered(project.feedback("sorting", 0, author="Öster")) == [3]


def test_recall_at_the_root_reaches_unplaced_records(project):
    assert project.feedback("spectra").recall(1)["doc_id"].to_list() == [9]


def test_without_text_a_cluster_is_told_by_its_links():
    corpus = make_corpus(5, [(0, 5), (1, 5), (2, 5), (3, 4)], 1)
    project = project_with_tree(corpus, ClusterTree.from_partitions([np.array([0, 0, 0, 1, 1])]))
    choices = project.feedback(like=0).choices(theta=0.01)
    assert choices["terms"].to_list() == [["d5"], ["d4", "cited by d3"]]


def test_mistakes(project):
    with pytest.raises(InputError, match="no cluster 77"):
        project.feedback("tape").choose(77)
    with pytest.raises(InputError, match="theta"):
        project.feedback("tape").choices(theta=0)
    with pytest.raises(InputError, match="is empty"):
        project.feedback("").choices()
