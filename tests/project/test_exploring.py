import pytest

import bibclust
from bibclust.analyses.study import local_citations
from bibclust.errors import InputError
from support.tables import two_topics


@pytest.fixture
def project(tmp_path):
    return bibclust.run(two_topics(tmp_path / "papers.csv"), sizes=[4])


def test_the_cluster_report(project):
    report = project.show(0)
    assert (report.size, report.level) == (4, 0)
    assert report.label.startswith("Glass beads")
    assert report.papers.select("key", "local_citations", "absorbed").rows() == [
        ("g1", 4, 1),
        ("g2", 2, 0),
        ("g3", 1, 0),
        ("g4", 0, 0),
    ]
    works = report.references.filter(is_record=False)
    assert sorted(works.select("key", "citations", "is_absorbed").rows()) == [
        ("Common", 1, False),
        ("Furnace", 3, True),
        ("Lone", 1, True),
    ]
    assert report.citers.select("key", "citations").rows() == [("s4", 1)]
    assert report.authors.select("name", "records").rows() == [("Quill, Ada", 3)]
    assert report.representative["key"] in ("g2", "g3")


def test_author_clusters_need_two_items(project):
    assert project.author_clusters().select("cluster_id", "name", "items").rows() == [
        (0, "Quill, Ada", 3),
        (1, "Tarn, Di", 2),
    ]
    with pytest.raises(InputError, match="no level 3"):
        project.author_clusters(3)


def test_cited_works_count_for_their_authors_on_request(tmp_path):
    path = two_topics(tmp_path / "papers.csv")
    works = "Reed C, 1990, J GLASS, V1, P1; Reed C, 1994, KILNS, V7, P70"
    path.write_text(path.read_text().replace("Lone; Furnace", f'"{works}"'))
    project = bibclust.run(path, sizes=[4])
    assert "Reed, Cy" not in project.author_clusters()["name"]
    counted = project.author_clusters(cited_works=True).filter(name="Reed, Cy")
    assert counted.select("items", "records", "cited_works").rows() == [(3, 1, 2)]


def test_absorption_changes_no_citation_count(project, tmp_path):
    without = bibclust.run(tmp_path / "papers.csv", sizes=[4], absorb=False)
    assert project.documents.drop_nulls("absorbed_by").select("key", "absorbed_by").rows() == [
        ("Lone", 0)
    ]
    assert without.documents["absorbed_by"].null_count() == without.documents.height
    assert local_citations(without.study).tolist() == local_citations(project.study).tolist()


def test_a_name_is_unique_and_follows_its_records_through_reclustering(project):
    project.rename_cluster(1, "  Coast ")
    with pytest.raises(InputError, match="already called"):
        project.rename_cluster(0, "Coast")
    project.recluster(sizes=[4, 8])
    named = project.clusters.filter(label="Coast")
    assert named.select("cluster_id", "level").rows() == [(2, 0)]
    assert project.tree.members(2).to_list() == [4, 5, 6, 7]
    project.rename_cluster(2, "")
    assert project.cluster(2)["label"].startswith("Shell middens")


def test_a_restored_label_gives_way_to_the_same_name_chosen_for_another_cluster(project):
    automatic = project.cluster(0)["label"]
    project.rename_cluster(0, "Mine")
    project.rename_cluster(1, automatic)
    project.rename_cluster(0, None)
    assert project.clusters["label"][:2].to_list() == [f"{automatic}; cluster 0", automatic]


def test_an_unknown_cluster_is_named(project):
    with pytest.raises(InputError, match="no cluster -1"):
        project.show(-1)
