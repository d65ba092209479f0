import json

import networkx as nx
import pytest
from typer.testing import CliRunner

from bibclust.cli import app
from support.exportable import make_exportable


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_exportable(folder=tmp_path / "project")
    return lambda words: CliRunner().invoke(app, ["export", *words.split()])


def test_options_reach_the_export(export, tmp_path):
    assert export("project clusters --level 1 -o out/c.JSON").stdout.startswith("Wrote out")
    assert [row["size"] for row in json.loads((tmp_path / "out/c.JSON").read_bytes())] == [3, 1]
    export("project document-network --cluster 2 --cited-works --top 2 -o d.graphml")
    assert list(nx.read_graphml("d.graphml").edges) == [("0", "5")]


def test_the_projects_own_manifest_is_not_overwritten(export):
    assert "part of a project" in str(export("project years -o project/manifest.json").exception)
    assert export("project years -o project/years.json").exit_code == 0


def test_the_list_needs_no_project(export):
    listed = export("--list")
    assert listed.exit_code == 0
    assert "Tables (.csv, .parquet, .json, .xlsx):\n  papers, documents, citations" in listed.stdout
