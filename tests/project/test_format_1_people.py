import polars as pl
import pytest

from bibclust.analyses.groups import settling
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors import identify, identify_again
from bibclust.project.migrations import format_1_people
from support.bylines import first_authors, with_bylines

ORCID = "0000-0001-0000-0009"
LIND = f"Lind, Asa=orcid:{ORCID}"


@pytest.fixture(scope="module")
def stored():
    """As format 1 kept two merged namesakes, and a paper that was split off with its ORCID."""
    corpus = identify(
        with_bylines("Chen, Wei=scopus:1", "Chen, Wei=scopus:2", *[LIND] * 3, cited=["Moor B"])
    )
    authors = {
        "author_id": range(4),
        "name": ["Chen, Wei", "Lind, Asa", "Lind, Asa", "Moor B"],
        "orcid": [None, ORCID, ORCID, None],
        "key": ["Chen, Wei @ d0", "Lind, Asa @ d2", "Lind, Asa @ d3", "moor, b @ d5"],
    }
    people = {
        "authors": pl.DataFrame(authors),
        "authorships": corpus.authorships.drop("is_reassigned").with_columns(
            author_id=pl.Series([0, 0, 1, 2, 2])
        ),
        "cited_authorships": pl.DataFrame({"doc_id": [5], "author_id": [3]}),
    }
    return Corpus.of(**corpus.tables() | people)


def test_people_stay_and_corrections_gain_their_anchors(stored):
    rows = [("Chen, Wei @ d1", "Chen, Wei @ d0", None), ("Lind, Asa", None, ["d2"])]
    table = pl.DataFrame(rows, ["name", "same_as", "records"], orient="row")
    corpus, outcomes = format_1_people.people(stored, table)
    assert first_authors(corpus) == "aabccd"
    assert corpus.authors["orcid"].to_list() == [None, None, ORCID, None]
    assert corpus.authors["person_id"].drop_nulls().n_unique() == 4
    later = with_bylines("Chen, Wei=scopus:1", "Chen, W.=scopus:2", "Lindh" + LIND[4:], LIND, LIND)
    grown = identify_again(later, [outcome.correction for outcome in outcomes], corpus).corpus
    assert first_authors(grown) == "aabcc"


def test_places_and_keys_become_anchors(stored):
    rows = [("A", "Asa Lind", ["3:1", "A77"], "Elmford"), ("A", "Asa Lind", [], "Oakby")]
    table = pl.DataFrame(rows, ["group", "name", "ids", "affiliation"], orient="row")
    table = table.with_columns(orcid=pl.lit(None, pl.String), outside_citations=pl.lit(None, int))
    roster = format_1_people.roster(stored, table)
    assert roster["ids"].to_list() == [["A77"], []]
    assert settling.numbered_authors(stored, roster) == {0: [2], 1: []}
    settled = {"group": ["A"], "name": ["Asa Lind"], "anchors": [["@moor, b @ d5", "9:1", "2:1"]]}
    found = format_1_people.settlements(stored, pl.DataFrame(settled), [roster])
    chosen = settling.chosen_authors(stored, settling.with_details(roster), found)
    assert chosen == {0: [3, None, 1], 1: [3, None, 1]}
