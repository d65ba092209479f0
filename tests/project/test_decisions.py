"""Names and pins keep their meaning, and no command costs the user a file."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bibclust
from bibclust.cli import app
from bibclust.errors import InputError, ProjectError

BOTH = ["topics.csv", "topics-more.csv"]


def printed(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def lichens(project):
    return project.search("key:l1")["cluster_id"][0]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("cases"), tmp_path / "desk"))


def test_a_name_follows_a_cluster_that_has_grown():
    project = bibclust.run("topics.csv")
    project.rename_cluster(0, "Lichens")
    project.add("topics-more.csv")
    project.recluster()
    assert project.clusters.filter(label="Lichens")["cluster_id", "size"].rows() == [
        (lichens(project), 16)
    ]


def test_a_name_holds_on_every_level_on_which_the_papers_are_the_same():
    project = bibclust.run(BOTH, sizes=[12, 17])
    automatic = project.clusters["label"]
    project.rename_cluster(2, "Lichens")
    assert project.clusters.filter(label="Lichens")["cluster_id"].to_list() == [1, 2]
    project.rename_cluster(1, "Crusts")
    assert project.clusters.filter(label="Crusts")["cluster_id"].to_list() == [1, 2]
    project.rename_cluster(2, "")
    assert project.clusters["label"].equals(automatic)
    project.put_back(1)
    assert project.decisions["decision", "status"].rows() == [
        ("Lichens", "applied"),
        ("Crusts", "undone"),
    ]


def test_a_name_without_a_cluster_is_reported_and_can_be_put_back():
    printed("run topics.csv topics-more.csv -o p --sizes 2")
    printed("rename p 0 Corner")
    for line in "recluster p --sizes 17", "show p", "info p":
        assert "could not be carried over" in printed(line) and "Corner" in printed(line)
    with pytest.raises(InputError, match="Name the cluster"):
        printed("decisions p --put-back 1")
    printed("decisions p --put-back 1 --cluster 1")
    assert "[1] Corner" in printed("show p") and "carried over" not in printed("show p")
    assert json.loads(printed("decisions p --undo 1 --json"))[0]["status"] == "undone"
    with pytest.raises(InputError, match="no decision 2"):
        printed("decisions p --undo 2")


def test_a_lapsed_name_returns_with_its_cluster():
    project = bibclust.run(BOTH, sizes=[2])
    project.rename_cluster(0, "Corner")
    project.recluster(sizes=[17])
    project.recluster(sizes=[2])
    assert project.cluster(0)["label"] == "Corner"


def test_a_pin_follows_its_concept_through_an_edited_outline():
    project = bibclust.run("topics.csv")
    project.map("outline-old/fields.txt")
    project.pin(0, "Mosses")
    placed = project.map("outline-new/fields.txt").placements
    assert placed["placed_node_id", "placed_label", "is_pinned"].row(0) == ("1.3", "Mosses", True)


@pytest.mark.parametrize(
    ("line", "status"), [("1.2 Ferns", "lapsed"), ("1.2 Mosses and liverworts", "applied")]
)
def test_a_pin_does_not_pass_to_another_concept_with_its_number(line, status):
    project, path = bibclust.run("topics.csv"), Path("outline-old/fields.txt")
    project.map(path)
    project.pin(0, "Mosses")
    path.write_text(path.read_text().replace("1.2 Mosses", line))
    mapping = project.map(path)
    assert "replaces the earlier" in mapping.notice
    assert project.mappings == ["fields"]
    assert project.decisions["status"].to_list() == [status]
    assert mapping.placements["is_pinned"][0] == (status == "applied")


def test_a_taxonomy_of_the_same_name_leaves_the_earlier_one_with_its_pins():
    printed("run topics.csv -o p")
    printed("map p --taxonomy oecd")
    printed("map p --taxonomy outline-old/fields.txt")
    printed("pin p 0 Mosses")
    assert "is kept as “fields (earlier)”" in printed("map p --taxonomy other/fields.txt")
    assert "kept" not in printed("map p --taxonomy other/oecd.txt").split("Decisions")[0]
    project = bibclust.load("p")
    assert project.mappings[-4:] == ["oecd", "fields (earlier)", "fields", "oecd (file)"]
    assert project.mapping("fields (earlier)").placements["placed_label"][0] == "Mosses"


def test_a_roster_of_the_same_name_leaves_the_earlier_comparison():
    printed("run bylines.csv -o p")
    assert "earlier" not in printed("groups p roster-chen.csv") + printed(
        "groups p roster-chen.csv"
    )
    assert "is kept as “roster-chen (earlier)”" in printed("groups p other/roster-chen.csv")
    project = bibclust.load("p")
    groups = [project.comparison(name).summary["group"][0] for name in project.comparisons]
    assert groups == ["Botany", "Geology"]


@pytest.mark.parametrize(
    "line",
    [
        "add p topics-more.csv --moves topics-more.csv",
        "add p topics-more.csv --moves topics.csv",
        "add p other --moves other/roster-chen.csv",
        "export p papers -o topics.csv",
        "export p papers -o other/../merge.csv",
        "export p papers -o roster-chen.csv",
        "export p papers -o p/manifest.json",
    ],
)
def test_no_command_writes_over_an_input(line):
    for step in (
        "run topics.csv bylines.csv -o p",
        "correct p merge.csv",
        "groups p roster-chen.csv",
    ):
        printed(step)
    before = {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()}
    with pytest.raises(InputError, match=rf"{line.split()[-1]} is .*Choose another name"):
        printed(line)
    assert {file: file.read_bytes() for file in before} == before


def test_an_input_is_known_after_the_whole_folder_has_moved(tmp_path):
    bibclust.run("topics.csv", "p")
    moved = Path(shutil.move(Path.cwd(), tmp_path / "elsewhere"))
    with pytest.raises(InputError, match="input files"):
        bibclust.load(moved / "p").export("papers", moved / "topics.csv")


def test_reading_changes_nothing_but_the_cache():
    bibclust.run(["topics.csv", "bylines.csv"], "p")
    before = {file: file.read_bytes() for file in Path("p").glob("*.*")}
    for line in "search p lichen", "show p 0", "pin p 0", "groups p", "export p report -o r.html":
        printed(line)
    assert {file: file.read_bytes() for file in Path("p").glob("*.*")} == before


def test_a_stale_handle_does_not_edit_by_numbers_that_have_changed():
    bibclust.run([*BOTH, "bylines.csv"], "p")
    stale = bibclust.load("p")
    printed("recluster p --sizes 17")
    stale.map("oecd")  # takes no number, but does not make the handle's numbers good either
    with pytest.raises(ProjectError, match="changed by another program"):
        stale.rename_cluster(0, "Lichens")
    stale.refresh()
    printed("correct p merge.csv")
    stale.rename_cluster(lichens(stale), "Lichens")
    with pytest.raises(ProjectError, match="changed by another program"):
        stale.merge_authors([0, 1])
    printed("run cites.csv -o p --overwrite")
    with pytest.raises(ProjectError, match="changed by another program"):
        stale.undo(1)
    assert bibclust.load("p").decisions.is_empty()
