"""A project saved in format 1 opens whole. The archives are never made again."""

import json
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


@pytest.fixture
def decided(tmp_path):
    """Has every kind of decision, a name and a pin that had lapsed, a roster and a population."""
    shutil.unpack_archive(Path(__file__).with_name("format-1-decisions.zip"), tmp_path / "decided")
    return tmp_path / "decided"


def check_decisions(project):
    assert project.decisions["kind", "decision", "status"].rows() == [
        ("name", "A corner", "lapsed"),
        ("name", "Bees", "applied"),
        ("pin", "Plants > Mosses in fields", "applied"),
        ("pin", "2.2 in fields", "lapsed"),
        ("pin", "Natural sciences > Biological sciences in oecd", "applied"),
        ("correction", "The same as Quill, Ada @ 10.5555/a", "applied"),
        ("correction", "Another person", "applied"),
        ("settled name", "Chen, Wei of 10.5555/a", "applied"),
        ("settled name", "Absent", "applied"),
    ]
    assert project.search("honeybee")["cluster_label"][0] == "Bees"
    pinned = project.mapping("fields").placements.filter("is_pinned")
    assert pinned["size", "placed_label"].rows() == [(16, "Mosses")]
    papers = project.authors.sort("papers", descending=True)["name", "papers"].rows()
    assert ("Quill, Ada", 3) in papers
    assert tuple(count for name, count in papers if name.startswith("Lind")) == (9, 1)
    assert project.table("group-people")["name", "status", "papers"].rows() == [
        ("W. Chen", "matched", 2),
        ("Nobody Known", "absent", 0),
        ("The Dean", "ambiguous", 0),
        ("Bea Okafor", "absent", 0),
        ("Ada Quill", "matched", 3),
    ]


def test_reading_leaves_it_in_format_1(decided):
    before = {file: file.read_bytes() for file in decided.glob("*.*")}
    check_decisions(bibclust.load(decided))
    assert {file: file.read_bytes() for file in decided.glob("*.*")} == before


def test_every_decision_outlasts_the_conversion_and_later_changes(decided):
    project, cases = bibclust.load(decided), Path(__file__).with_name("cases")
    people = project.authors["person_id"]
    project.map("fields")
    assert json.loads((decided / "manifest.json").read_text())["format_version"] == 2
    assert not [file for file in decided.glob("*") if file.name.startswith(("cache_", "cluster_e"))]
    project = bibclust.load(decided)
    check_decisions(project)
    assert project.authors["person_id"].equals(people)
    project.add([cases / "bylines-fuller.csv", cases / "ten-papers-respelt.txt"])
    project.recluster(seed=3)
    check_decisions(bibclust.load(decided))
    project.undo(7)
    assert 10 in project.authors["papers"]


@pytest.mark.parametrize("name", ["topics.csv", "fields.txt", "staff.csv", "others.csv"])
def test_its_inputs_are_known_by_name(decided, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(bibclust.BibclustError, match="input files"):
        bibclust.load(decided).export("papers", tmp_path / name)
