import polars as pl
import pytest
from polars.testing import assert_frame_equal

import bibclust
from bibclust.errors import InputError
from bibclust.project import Project
from support.corpora import make_corpus
from support.taxonomies import (
    BEES,
    FORGE,
    NONSENSE,
    SHEEP,
    cluster_of,
    places,
    topic_project,
    write,
    write_topics,
)


@pytest.fixture
def crafts(tmp_path):
    return write(tmp_path)


@pytest.fixture
def project(tmp_path):
    mixed = "Bees with honey, and forging on anvils"
    return topic_project(tmp_path, BEES, SHEEP, FORGE, mixed, NONSENSE)


def test_placed_straddling_and_unplaced(project, crafts):
    mapping = project.map(crafts)
    found = [sorted(ids) for ids in places(project, mapping, 5)]
    assert found == [["bees"], ["sheep"], ["forge"], ["bees", "forge"], []]
    best = mapping.table.filter(rank=1).select("cluster_id", "node_id", "status", "placed_node_id")
    rows = {row[0]: row[1:] for row in best.rows()}
    assert rows.keys() == set(project.clusters["cluster_id"])
    assert rows[cluster_of(project, 1)] == ("sheep", "placed", "sheep")
    assert rows[cluster_of(project, 3)][1] == "straddling"
    assert rows[cluster_of(project, 4)][1:] == ("unplaced", None)
    evidence = mapping.evidence.filter(
        cluster_id=cluster_of(project, 1), node_id="sheep", kind="term"
    )
    assert evidence["evidence"].to_list() == ["sheep", "shearing", "wool"]


def test_findings(project, crafts):
    mapping = project.map(crafts)
    areas = mapping.coverage().filter(depth=0)
    assert areas.select("node_id", "clusters", "straddlers", "records", "share").rows() == [
        ("animals", 2, 1, 12, 0.4),
        ("metal", 1, 1, 6, 0.2),
        ("glass", 0, 0, 0, 0),
    ]
    assert mapping.empty_areas()["node_id"].to_list() == ["bells", "glass"]
    assert set(mapping.straddlers()["area_label"]) == {"Animal keeping", "Metalwork"}
    by_record = mapping.record_areas().with_columns(key=project.corpus.records["key"])
    area_of = dict(by_record.select("key", "area_id").rows())
    assert [area_of[f"t{topic}p3"] for topic in (0, 2, 4)] == ["animals", "metal", None]
    sheep = mapping.growth(within="animals").filter(node_id="sheep")
    assert sheep.select("year", "records", "share").rows() == [(2000, 3, 0.2), (2001, 3, 0.2)]


def test_codes_outweigh_text_and_text_refines_a_broad_code(tmp_path, crafts):
    topics = (
        (BEES, "bells"),
        (SHEEP, "animals"),
        (NONSENSE, "glass"),
        ("Tides of Saturn", "blowing", None, None),
    )
    project = topic_project(tmp_path, *topics, sizes=[6], text=False)
    mapping = project.map(crafts)
    assert places(project, mapping, 4) == [["bells"], ["sheep"], ["glass"], ["blowing"]]
    assert mapping.explain(cluster_of(project, 0))["evidence"][0].startswith("bells")


def test_the_first_mapping_makes_itself(tmp_path):
    project = topic_project(tmp_path, (BEES, "Insects"), (SHEEP, "Mammals"))
    assert project.mappings == []
    mapping = project.mapping()
    assert mapping.reason == "100% of the records carry its codes, 2 different ones."
    assert places(project, mapping, 2) == [["Insects"], ["Mammals"]]
    assert (project.mappings, bibclust.load(project.path).mappings) == (["categories"], [])


def test_a_project_that_cannot_be_written_is_still_mapped(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    project = topic_project(tmp_path, (BEES, "Insects"), (SHEEP, "Mammals"))
    monkeypatch.setattr("bibclust.core.cache.write_rows", refuse)
    assert places(project, project.mapping(), 2) == [["Insects"], ["Mammals"]]
    assert project.mapping("categories").name == "categories"


def test_mappings_stand_side_by_side(project, crafts):
    first = project.map(crafts).table
    project.map("OECD", name="fields")
    crafts.unlink()
    opened = bibclust.load(project.path)
    assert (opened.mappings, opened.mapping().name) == (["crafts", "fields"], "fields")
    assert_frame_equal(opened.map("crafts").table, first)
    assert opened.mappings == ["fields", "crafts"]
    opened.remove_mapping("crafts")
    opened.remove_mapping("fields")
    assert not list(project.path.glob("taxonomy*"))


def test_a_failed_mapping_changes_nothing(project, crafts, tmp_path):
    project.map(crafts)
    with pytest.raises(InputError, match="unknown parent"):
        project.map(write(tmp_path, "id,parent_id,label\na,b,A\n"))
    with pytest.raises(InputError, match="at hand: oecd"):
        project.map("missing")
    with pytest.raises(InputError, match="The project has: crafts"):
        project.mapping("missing")
    assert places(project, project.mapping(), 1) == [["bees"]]


def test_pins_and_mappings_follow_the_project(project, crafts, tmp_path):
    project.map(crafts)
    project.map(crafts, name="other")
    project.pin(cluster_of(project, 4), "Bell casting", "crafts")
    assert places(project, project.mapping("other"), 5)[4] == []
    project.add(write_topics(tmp_path / "more.csv", [BEES, SHEEP], size=2, start=6))
    assert project.mapping("crafts").coverage().filter(node_id="bees")["records"].item() == 8
    project.recluster(seed=3)
    mapping = project.map(crafts)
    assert places(project, mapping, 5)[4] == ["bells"]
    assert mapping.empty_areas()["node_id"].to_list() == ["glass"]
    project.pin(cluster_of(project, 4), None)
    assert places(project, project.mapping(), 5)[4] == []


@pytest.mark.parametrize("method", ["leiden", "single-pass", "cliques"])
def test_every_method_and_level(tmp_path, crafts, method):
    project = topic_project(tmp_path, BEES, SHEEP, FORGE, method=method)
    mapping = project.map(crafts)
    assert places(project, mapping, 3) == [["bees"], ["sheep"], ["forge"]]
    assert mapping.table.filter(rank=1)["cluster_id"].equals(project.clusters["cluster_id"])


def test_scripts_without_spaces(tmp_path):
    project = topic_project(tmp_path, "蜜蜂養殖", "Стрижка овец")
    mapping = project.map(write(tmp_path, "蜜蜂\nСтрижка\n"))
    assert places(project, mapping, 2) == [["蜜蜂"], ["Стрижка"]]


@pytest.mark.parametrize(
    ("corpus", "statuses"),
    [
        (make_corpus(0), set()),
        (make_corpus(1, titles=[BEES]), set()),
        (make_corpus(3, [(0, 1), (1, 2), (2, 0)]), {"unplaced"}),
        (make_corpus(4, titles=[BEES] * 4), {"placed"}),
    ],
    ids=["no records", "one record", "no text", "identical"],
)
def test_bare_collections(crafts, corpus, statuses):
    project = Project.from_corpus(corpus)
    assert project.mapping().name == "oecd"
    mapping = project.map(crafts)
    assert set(mapping.table["status"]) == statuses
    assert mapping.record_areas().height == corpus.record_count
    assert mapping.growth().is_empty()
    assert mapping.straddlers().is_empty()
    assert "Glasswork" in mapping.summary()["empty_areas"]


def test_a_taxonomy_of_another_field_places_little(real_data):
    project = bibclust.run(real_data / "corpora/cacm/cacm.all.gz")

    def unplaced(name):
        statuses = project.map(name).placements.filter(level=0)
        return statuses.select((pl.col("status") == "unplaced").mean()).item()

    assert unplaced("computing-1976") < 0.1
    assert unplaced("science-studies") > 0.8


def test_a_guessed_code_page_is_named_with_words_to_check(project, tmp_path):
    path = tmp_path / "fields.csv"
    path.write_bytes("id,parent_id,label\n1,,Métiers\n2,,Société générale\n".encode("cp1252"))
    assert "was read as Windows-1252: Métiers" in project.map(path).reason
