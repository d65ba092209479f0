import pytest
from msgspec import json

from bibclust.ingest.authors import correct, identify, identify_again
from bibclust.ingest.authors.anchors import Person, anchor_people, find_people
from bibclust.ingest.authors.corrections import Correction, merging, splitting
from support.bylines import first_authors, with_bylines

ORCID, OTHER = "orcid:0000-0001-0000-0001", "orcid:0000-0001-0000-0002"


@pytest.mark.parametrize(
    ("before", "position", "after", "expected"),
    [
        ("Quill, Ada; Chen, Wei", 2, "Quill, Ada; Holt, Tom; Chen, Wei", 3),
        ("Marsh, A.; Holt, Tom", 1, "Holt, Tom; Marsh, Ada", 2),
        ("Lind, Asa", 1, "Holt, Tom; Lindh, Asa", 2),
        ("Lindh, A", 1, "Lind, Asa", 1),
        ("Vega, Elisabeth", 1, "Vega, Elizabeth", 1),
        ("Chen, Wei", 1, "Holt, Tom; Wei, Chen", 2),
        ("Kinney, B", 1, "Holt, Tom; Kinney, J. Bryan", 2),
        ("Uddin, M. G.", 1, "Uddin, Gias", 1),
        ("Chen", 1, "Holt, Tom; Chen, Wei", 2),
        ("Müller J", 1, "Jürgen Mueller", 1),
        ("Lind, Asa", 1, "Lund, Asa; Lind, A.", 2),
        (f"Quill, Ada={ORCID}", 1, f"Holt, Tom; Marsh, Ada={ORCID}", 2),
        (f"Wang, W.={ORCID}", 1, f"Wang, W.; Wang, Wei={ORCID}", 2),
        ("Wang, W.; Wang, W.", 2, "Holt, Tom; Wang, W.; Wang, W.", 3),
        ("Wang, W.; Wang, Wei", 1, "Wang, Wei; Wang, Wen", 2),
        ("Quill, Ada; Chen, Wei", 2, "Quill, Ada; Holt, Tom", None),
        ("Wang, W.", 1, "Wang, Wei; Wang, Wen", None),
        ("Wang, W.; Wang, W.", 2, "Wang, W.; Holt, Tom", None),
        ("Wang, W.; Wang, W.", 1, "Wang, Wei; Holt, Tom", None),
        ("Lind, A.; Lund, A.", 1, "Lund, A.", None),
        ("Lind, A.; Lund, A.", 1, "Lund, Anna", None),
        ("Lind, Asa", 1, "Lindh, Anna", None),
        ("Li, Wei", 1, "Lu, Wei", None),
        (f"Lind, A.={ORCID}", 1, f"Lind, Asa={OTHER}", None),
    ],
)
def test_a_person_is_found_on_the_present_byline_or_not_at_all(before, position, after, expected):
    stored = json.encode(anchor_people(identify(with_bylines(before)), [position - 1]))
    (found,) = find_people(identify(with_bylines(after)), json.decode(stored, type=list[Person]))
    assert found == (expected and expected - 1)


def test_someone_who_is_only_cited_is_found_when_the_work_has_another_key():
    before = identify(with_bylines("Quill, Ada", cited=["Fenn G", "Moor B"]))
    after = identify(with_bylines("Quill, Ada", "Holt, Tom", "Reed, Eva", cited=["Moor B"]))
    assert find_people(after, anchor_people(before, [1, 2])) == [None, 3]


def made(corpus, *steps):
    """The corpus after each step's corrections, and those with their anchors."""
    corrections = []
    for step in steps:
        corpus, outcomes = correct(corpus, step(corpus))
        corrections += [outcome.correction for outcome in outcomes]
    return corpus, corrections


def test_a_merge_of_someone_split_off_takes_nobody_else_when_the_split_is_withdrawn():
    corpus, (_, merge) = made(
        identify(with_bylines(*["Lind, Asa"] * 3, "Quill, Ada")),
        lambda corpus: splitting(corpus, 0, [0]),
        lambda corpus: merging(corpus, [2, 0]),
    )
    assert first_authors(identify_again(corpus, [merge], corpus).corpus) == "abba"


def test_a_merge_stays_with_the_name_when_an_earlier_one_is_withdrawn():
    corpus, (_, second) = made(
        identify(with_bylines("Marsh, Eva", "Marsh, Eva", "Quill, Ada", "Holt, Tom")),
        lambda _: [Correction("Eva Marsh", "Ada Quill"), Correction("Tom Holt", "Ada Quill")],
    )
    assert first_authors(identify_again(corpus, [second], corpus).corpus) == "aabb"


def test_a_correction_waits_for_its_people_and_is_then_anchored():
    corpus, corrections = made(
        identify(with_bylines("Quill, Ada")), lambda _: [Correction("Marsh, A.", "Ada Quill")]
    )
    corpus, (outcome,) = identify_again(
        with_bylines("Quill, Ada", "Marsh, A."), corrections, corpus
    )
    later = with_bylines(f"Quill, Ada={ORCID}", "Marsh, Ada", f"Quill, Ada={OTHER}")
    assert first_authors(identify_again(later, [outcome.correction], corpus).corpus) == "aab"


@pytest.mark.parametrize(
    ("later", "people", "problem"),
    [
        (["Holt, Tom", "Lind, Asa", "Lind, Asa"], "abc", "authors of d0; the rest holds"),
        (["Holt, Tom", "Reed, Eva", "Lind, Asa"], "abc", "authors of d0; d1"),
    ],
)
def test_a_correction_that_lapses_says_why(later, people, problem):
    corpus, corrections = made(
        identify(with_bylines(*["Lind, Asa"] * 3)), lambda corpus: splitting(corpus, 0, [0, 1])
    )
    grown, (outcome,) = identify_again(with_bylines(*later), corrections, corpus)
    assert first_authors(grown) == people
    assert outcome.problem == f"Lind, Asa is no longer found among the {problem}"
    assert outcome.correction == corrections[0]


def test_a_typed_name_that_fits_two_authors_of_a_record_takes_neither():
    corpus = identify(with_bylines("Wang, Wei; Wang, Wen", "Wang, Wei; Wang, Wen"))
    same, (outcome,) = correct(corpus, [Correction("Wang, W.", None, ("d1",))])
    assert same.authorships.equals(corpus.authorships.fill_null(False))
    assert outcome.problem == "Wang, W. fits 2 authors of d1; write the name as it is there"
