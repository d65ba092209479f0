import json

import pytest
from typer.testing import CliRunner

from bibclust.cli import app
from support.searchable import library


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    folder = library(tmp_path_factory.mktemp("library")).path

    def run(*arguments, typed=None):
        words = ["search", str(folder), *map(str, arguments)]
        return CliRunner().invoke(app, words, input=typed, catch_exceptions=False)

    return run


def keys(result):
    return [row["key"] for row in json.loads(result.stdout)]


def test_json(search):
    (row,) = json.loads(search("merge", "sorting", "--top", 1, "--json").stdout)
    assert (row["key"], row["title"], row["score"]) == ("d0", "Merge sorting on magnetic tape", 1)


def test_options(search):
    assert keys(search("sorting -tape", "--author", "Quill", "--years", "-1970", "--json")) == [
        "d1"
    ]
    assert keys(search("--like", "d4", "--like", "d5", "--mode", "broad", "--json")) == ["d6"]


def test_the_table_names_paper_and_cluster(search):
    printed = search("quicksort spectra").stdout
    assert "Quicksort analysed (van der Plume, Cora 1972)" in printed
    assert "[2] " in printed
    assert "unplaced" in printed


def test_an_empty_result_is_explained(search):
    assert "No record fits" in search("tape", "--years", 2000).stdout


def test_the_feedback_prompt_survives_mistakes(search):
    result = search("parsing", "--mode", "feedback", typed="0\n99\nzzzz\ntape\n2\nu\nr\nq\nr\n")
    assert "no cluster 99" in result.stderr
    assert "No record has any word" in result.stderr
    leaf, branch = result.stdout.split("Records (")[1:]
    assert (leaf[0], branch[0]) == ("4", "7")
    assert "tape" in branch.splitlines()[3]


def test_feedback_as_json_gives_one_step(search):
    printed = search("parsing", "--mode", "feedback", "--cluster", 0, "--json").stdout
    assert [row["cluster_id"] for row in json.loads(printed)] == [3, 2]
