import json

import pytest
from typer.testing import CliRunner

from bibclust.cli import app
from support.taxonomies import BEES, FORGE, cluster_of, topic_project, write


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path)
    return topic_project(tmp_path, (BEES, "Insects"), (FORGE, "Iron"))


def bibclust(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_map_says_what_it_chose_and_found(project):
    assert "(categories). 100% of the records carry its codes" in bibclust("map", "project")
    printed = bibclust("map", "project", "--taxonomy", "crafts.csv")
    assert "2 placed, 0 straddling, 0 unplaced" in printed
    assert "Empty areas: Glasswork" in printed
    bibclust("map", "project", "--remove", "categories")
    listing = json.loads(bibclust("map", "project", "--list", "--json"))
    assert [mapping["name"] for mapping in listing["mappings"]] == ["crafts"]
    assert "oecd" in listing["taxonomies"]


def test_pin_explains_pins_and_withdraws(project):
    bibclust("map", "project", "--taxonomy", "crafts.csv")
    cluster = cluster_of(project, 0)
    assert "bees, hives, honey" in bibclust("pin", "project", cluster)
    printed = bibclust("pin", "project", cluster, "staining")
    assert "is pinned" in printed
    assert "Glasswork > Staining" in printed
    assert "is placed" in bibclust("pin", "project", cluster, "--remove")
