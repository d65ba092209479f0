"""A project saved in format 1 opens whole. The archive is never made again."""

import shutil
from pathlib import Path

import pytest

import bibclust
from support.tables import write_records


@pytest.fixture
def project(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "project")
    return bibclust.load(tmp_path / "project")


def check_corrections(project):
    assert project.cluster(1)["label"] == "Coast"
    assert project.mapping("mine").placements.filter("is_pinned")["placed_node_id"].to_list() == [
        "k"
    ]
    assert project.author_corrections["problem"].to_list() == [None]
    assert project.authors.height == 5  # six names, two of them merged
    groups = project.table("groups").select("group", "persons", "distinct_papers").rows()
    assert groups[:2] == [("Glass", 2, 3), ("Shore", 1, 2)]


def test_it_holds_its_analysis_and_the_users_corrections(project):
    assert (project.info()["records"], project.citations.height) == (8, 22)
    assert project.show(0).papers["key"].to_list() == ["g1", "g2", "g3", "g4"]
    assert project.search("fish")["key"][0] == "s3"
    assert project.layout.height == 8
    check_corrections(project)


def test_it_can_grow_and_be_clustered_again(project, tmp_path):
    more = write_records(tmp_path / "more.csv", ("g5", "Blue glass beads", None, "g1; Lone"))
    assert project.add(more).released == 1
    check_corrections(project)
    project.recluster()
    check_corrections(project)
