"""A new analysis is one folder and one line."""

import sys

import polars as pl
import pytest
from typer.testing import CliRunner

from bibclust import analyses
from bibclust.analyses import registry
from bibclust.cli import app
from bibclust.errors import InputError
from support.exportable import make_exportable

DECLARATION = """
import polars as pl
from bibclust.analyses.analysis import TABLE, Analysis, Output, Section
from bibclust.analyses.study import Needs, Study, stored_table
from bibclust.export.report import tag

@stored_table(Needs.SCOPE)
def spans(study: Study, years: int = 10) -> pl.DataFrame:
    return study.records.group_by(start=pl.col("year") // years * years).len("papers").sort("start")

ANALYSIS = Analysis(
    "Spans",
    [Output(TABLE, "spans", spans, "Spans", "A row for each span of years.", "start papers")],
    Section("Spans", lambda study: [tag("p", f"Spans found: {spans(study).height}")]),
)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "spans").mkdir()
    (tmp_path / "spans" / "declaration.py").write_text(DECLARATION)
    monkeypatch.setattr(analyses, "__path__", [*analyses.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "NAMES", (*registry.NAMES, "spans"))
    yield make_exportable(folder=tmp_path / "p")
    for module in "bibclust.analyses.spans", "bibclust.analyses.spans.declaration":
        sys.modules.pop(module, None)


def exported(project, *words):
    path = project.path.with_name("spans.csv")
    command = ["export", str(project.path), "spans", "-o", str(path), *words]
    CliRunner().invoke(app, command, catch_exceptions=False)
    return pl.read_csv(path).rows()


def test_it_is_listed_exported_filtered_and_reported(project):
    assert "spans" in registry.listing()
    assert exported(project) == [(2000, 5)]
    assert exported(project, "--years", "2") == [(2000, 2), (2002, 3)]
    assert exported(project, "--years=2", "--where", "year:2003") == [(2002, 2)]
    assert b"Spans found: 1" in project.export_bytes("report", "r.html")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--years", "few"], "--years cannot be 'few'"),
        (["--yaers", "2"], "--yaers does not apply"),
        (["--where", "year:2003", "type:review"], "quotation marks"),
    ],
)
def test_its_options_are_checked(project, words, message):
    with pytest.raises(InputError, match=message):
        exported(project, *words)
