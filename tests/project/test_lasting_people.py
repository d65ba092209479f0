"""What the user said of a person holds through `add`, corrections and new rosters."""

from pathlib import Path

import pytest

import bibclust
from bibclust.errors import InputError
from support.studies import write_roster

CASES = Path(__file__).with_name("cases")


def run(name):
    return bibclust.run(CASES / name)


def papers(project):
    return sorted(project.authors.select("name", "papers").rows())


def group_papers(project):
    return project.comparison().people.filter(group="Botany")["papers"].to_list()


def test_a_settled_name_outlasts_a_fuller_byline():
    project = run("bylines.csv")
    project.groups(CASES / "roster-chen.csv")
    project.settle("Wei Chen", 1)
    project.add(CASES / "bylines-fuller.csv")
    matches = project.comparison().matches
    assert matches.select("author", "how").rows() == [("Chen, Wei", "Your choice.")]


def test_a_settled_name_does_not_follow_a_paper_that_is_split_off():
    project = run("ten-papers.txt")
    project.groups(CASES / "roster-lind.csv")
    project.settle("Asa Lind", 0)
    project.correct_authors(CASES / "split.csv")
    assert group_papers(project) == [9]


@pytest.mark.parametrize("column", ["orcid", "author_id"])
def test_a_paper_that_is_split_off_leaves_the_identifiers_behind(tmp_path, column):
    project = run("ten-papers.txt")
    project.correct_authors(CASES / "split.csv")
    rows = [("Botany", "Asa Lind", "0000-0001-0000-0009")]
    project.groups(write_roster(tmp_path / "staff.csv", rows, ("group", "name", column)))
    assert group_papers(project) == [9]
    assert project.authors.select("papers", "orcid").rows() == [(1, None), (9, rows[0][2])]


def test_a_merge_outlasts_a_fuller_name():
    project = run("bylines.csv")
    project.correct_authors(CASES / "merge.csv")
    project.add(CASES / "bylines-fuller.csv")
    assert ("Quill, Ada", 3) in papers(project)
    assert project.author_corrections["problem"].to_list() == [None]


def test_a_split_outlasts_a_respelling():
    project = run("ten-papers.txt")
    project.correct_authors(CASES / "split.csv")
    project.add(CASES / "ten-papers-respelt.txt")
    assert papers(project) == [("Holt, Tom", 1), ("Lind, Asa", 9), ("Lindh, Asa", 1)]


def test_a_file_of_corrections_can_be_applied_twice():
    project = run("ten-papers.txt")
    once, twice = (project.correct_authors(CASES / "split.csv") for _ in range(2))
    assert once.equals(twice)
    assert project.author_corrections.height == 1


def test_namesakes_in_one_group_are_settled_apart(tmp_path):
    project = run("scopus.csv")
    project.groups(CASES / "roster-namesakes.csv")
    project.settle("Wei Chen", 1)
    assert group_papers(project) == [3, 0]
    project.settle("Wei Chen", 2)
    assert group_papers(project) == [3, 1]
    with pytest.raises(InputError, match=r"2 people called Wei Chen.*Elmford.*Harwick"):
        project.settle("Wei Chen", [])
    rows = [("Botany", "Chen, Wei", "Harwick College", 7), ("Botany", "Wei Chen", "Oakby", "")]
    header = "group", "name", "affiliation", "citations"
    project.groups(write_roster(tmp_path / "later.csv", rows, header))
    assert group_papers(project) == [1, 0]
    project.settle("Wei Chen", 1, which="oakby")
    project.settle("Chen, Wei", None)
    assert group_papers(project) == [0, 3]


def test_a_roster_can_give_a_person_id(tmp_path):
    project = run("scopus.csv")
    rows = [("Botany", "Wei Chen", project.authors["person_id"][2])]
    project.groups(write_roster(tmp_path / "staff.csv", rows, ("group", "name", "author_id")))
    assert group_papers(project) == [1]


@pytest.mark.parametrize("roster", ["roster-spelling.csv", "roster-scopus-id.csv"])
def test_a_person_is_found_by_any_spelling_or_by_a_scopus_id(roster):
    project = run("scopus.csv")
    project.groups(CASES / roster)
    assert group_papers(project) == [3]
