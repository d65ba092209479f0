import json

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bibclust.cli import app
from support.studies import Paper, make_study, write_roster


@pytest.fixture
def bibclust(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    papers = [Paper("Varga, Ilona", addresses=[(1, "Elm College", "GB")]), Paper("Varga, Imre")]
    make_study(papers, folder=tmp_path / "project")
    write_roster(tmp_path / "staff.csv", [("Optics", "Varga, I."), ("Optics", "Nia Nobody")])
    return lambda *words: CliRunner().invoke(app, words)


def test_from_roster_to_workbook(bibclust):
    first = bibclust("groups", "project", "staff.csv").stdout
    assert "0 matched, 1 ambiguous, 1 absent" in first
    assert "Varga, Imre" in first
    assert "bibclust settle project" in first
    assert bibclust("settle", "project", "Varga, I.", "1").exit_code == 0
    facts = json.loads(bibclust("groups", "project", "--json", "-o", "report.xlsx").stdout)
    assert facts["summary"][0]["papers_per_person"] == 0.5
    assert load_workbook("report.xlsx")["Papers"]["B2"].value == "Paper 1"


def test_by_country(bibclust):
    assert "United Kingdom" in bibclust("groups", "project", "--by", "countries").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["groups", "project", "staff.csv", "-o", "staff.csv"], "is an input file"),
        (["groups", "project", "--seed", "1"], "need a roster or --by"),
        (["settle", "project", "Varga, I."], "author ids, or --absent"),
    ],
)
def test_mistakes(bibclust, words, message):
    assert message in str(bibclust(*words).exception)
