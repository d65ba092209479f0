import pytest

from bibclust.analyses.groups import settling
from bibclust.analyses.groups.candidates import author_spellings
from bibclust.analyses.groups.name_matching import match_roster
from bibclust.analyses.groups.roster import read_roster
from bibclust.ingest.authors import identify
from support.bylines import with_bylines
from support.studies import write_roster

HEADER = "group", "name", "affiliation", "orcid", "author_id"
ORCID, OTHER = "0000-0001-0000-0001", "0000-0001-0000-0002"
TWO_CHENS = "Chen, Wei=scopus:1", "Chen, Wei=scopus:2"


@pytest.fixture
def roster(tmp_path):
    def made(corpus, *rows):
        rows = [(*row, *[""] * (len(HEADER) - len(row))) for row in rows]
        path = write_roster(tmp_path / "roster.csv", rows, HEADER)
        return settling.anchored(read_roster(path), corpus)

    return made


def matched(corpus, roster, settlements=()):
    return match_roster(roster, corpus, author_spellings(corpus), settlements)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([("A", "Wei Chen")], [("a", "CHEN, Wei", "Elmford")], [[1]]),
        ([("A", "Wei Chen", "Elmford")], [("A", "Wei Chen", "Oakby")], [[1]]),
        (
            [("A", "Wei Chen", "Elmford")],
            [("A", "Wei Chen", "Oakby"), ("A", "Wei Chen", "Elmford")],
            [[], [1]],
        ),
        ([("A", "Wei Chen")], [("A", "Wei Chen", "Oakby"), ("A", "Wei Chen", "Elmford")], [[], []]),
        ([("A", "Wei Chen", "", ORCID)], [("A", "Wei Chen", "", OTHER)], [[]]),
        ([("A", "Wei Chen")], [("B", "Wei Chen")], [[]]),
        (
            [("A", "Wei Chen"), ("A", "Wei Chen", "Oakby")],
            [("A", "Wei Chen", "Oakby"), ("A", "Wei Chen")],
            [[], [1]],
        ),
    ],
)
def test_a_choice_finds_its_row_in_a_new_roster_or_is_reported(roster, before, after, expected):
    corpus = identify(with_bylines(*TWO_CHENS))
    new, _ = settling.settle(corpus, matched(corpus, roster(corpus, *before)), [], "wei chen", [1])
    later = roster(corpus, *after)
    assert matched(corpus, later, new)["author_ids"].to_list() == expected
    (problem,) = settling.settlement_problems(corpus, new, [later])
    assert problem is None if any(expected) else problem.startswith("No roster has just one Wei")


def test_a_chosen_author_who_is_lost_is_not_replaced_by_a_namesake(roster):
    corpus = identify(with_bylines(*TWO_CHENS))
    rows = roster(corpus, ("A", "Wei Chen"), ("B", "Wei Chen", "", "", "1"))
    new, _ = settling.settle(corpus, matched(corpus, rows), [], "Wei Chen", [1], group="A")
    later = identify(with_bylines(TWO_CHENS[0], "Holt, Tom"))
    found = matched(later, rows, new)
    assert found.select("status", "candidates").rows() == [("ambiguous", [0])] * 2
    assert found["how"].str.starts_with(settling.LOST).all()
    assert settling.settlement_problems(later, new, [rows]) == [settling.LOST]


def test_an_author_who_was_given_to_one_namesake_is_not_the_others(roster):
    corpus = identify(with_bylines("Chen, Wei"))
    rows = roster(corpus, ("A", "Wei Chen", "Elmford"), ("A", "Wei Chen", "Oakby"))
    new, _ = settling.settle(corpus, matched(corpus, rows), [], "Wei Chen", [0], which="oak")
    assert matched(corpus, rows, new)["status"].to_list() == ["ambiguous", "matched"]
