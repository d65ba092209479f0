import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bibclust.cli import app
from support.tables import two_topics, write_records


def printed(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def project(tmp_path):
    outcome = printed("run", two_topics(tmp_path / "in.csv"), "-o", tmp_path / "p", "--sizes", "4")
    assert "Records: 8" in outcome
    return tmp_path / "p"


def test_info_accounts_for_files_and_references(project):
    facts = json.loads(printed("info", project, "--json"))
    assert (facts["records"], facts["citations"], facts["cited_works"]) == (8, 22, 4)
    assert facts["levels"] == [{"level": 0, "clusters": 2, "typical_size": 4.0, "largest": 4}]
    lines = [line.split() for line in printed("info", project).splitlines()]
    assert ["22", "Read", "in", "all"] in lines
    assert [line[-4:] for line in lines if line[:1] == ["in.csv"]] == [["8", "0", "22", "0"]]


def test_show_prints_the_tree_and_a_report(project):
    assert [line[:9] for line in printed("show", project).splitlines()] == [
        "[0] Glass",
        "[1] Shell",
    ]
    report = printed("show", project, 0)
    assert "Level 0. Records: 4. Absorbed cited works: 2." in report
    assert "Shell middens and seasons" in report.split("Cited from outside by (1)")[1]


def test_a_label_is_neither_markup_nor_a_terminal_code(project):
    printed("rename", project, 1, "[bold]:smile: \x1b[2J")
    assert "[1] [bold]:smile:  [2J (4)" in printed("show", project)


def test_add_and_recluster(project, tmp_path):
    more = write_records(tmp_path / "more.csv", ("g5", "Blue glass beads", None, "g1"))
    outcome = printed("add", project, more, "--moves", tmp_path / "moves.json")
    assert "New records: 1." in outcome and "bibclust recluster" in outcome
    assert json.loads((tmp_path / "moves.json").read_text())[0]["to_cluster_id"] == 0
    outcome = printed("recluster", project, "--method", "single-pass", "--leaf-size", 5)
    assert "method single-pass" in outcome and "bibclust recluster" not in outcome


def test_a_mistake_exits_with_a_message_and_no_traceback(tmp_path):
    command = [sys.executable, "-m", "bibclust", "info", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: {tmp_path} is not a bibclust project.")


def test_help_loads_no_heavy_library():
    script = "import sys, bibclust.cli; print({'polars', 'numpy', 'dash'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
