import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.analyses.search.query import MAX_CHARACTERS, Term, parse
from bibclust.core import filters
from bibclust.core.filters import Condition
from bibclust.errors import InputError, LimitError
from bibclust.text import fold, words
from support.searchable import library


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("The Sorting of tapes", [Term(("sort",)), Term(("tape",))]),
        ("sorting^2 tape^-0,5", [Term(("sort",), 2), Term(("tape",), -0.5)]),
        ("sort -tape", [Term(("sort",)), Term(("tape",), is_excluded=True)]),
        ("sort NOT tape", [Term(("sort",)), Term(("tape",), is_excluded=True)]),
        ("SORT NOT TAPE", [Term(("sort",)), Term(("tape",))]),
        ("-“time sharing”", [Term(("time", "share"), is_excluded=True)]),
        ("time-sharing^3", [Term(("time", "share"), 3)]),
        ("archaeolog*", [Term(("archaeolog*",))]),
        ("ice - at -20 C", [Term(("ice",)), Term(("20",)), Term(("c",))]),
        ("MÖSSBAUER", [Term(("mossbauer",))]),
        ("tape^0 * ^ -", []),
    ],
)
def test_terms(text, terms):
    assert list(parse(text).terms) == terms


def test_fields_join_the_filters():
    query = parse('sort Author:"Quill, Ada" year:1960-', author=3, years=1961)
    assert query.terms == (Term(("sort",)),)
    assert [(c.field, *c.values) for c in query.conditions] == [
        ("author", "Quill, Ada"),
        ("year", "1960-"),
        ("author", "3"),
        ("year", "1961"),
    ]


def test_a_pasted_text_has_no_filters_by_chance():
    assert not parse("Diabetes of type:1 in group:A. " + "More words follow. " * 20).conditions


@pytest.mark.parametrize("text", ["10.5555/A1", " https://doi.org/10.5555/A1 ", "doi: 10.5555/A1"])
def test_a_doi_is_looked_up(text):
    query = parse(text)
    assert (query.terms, query.conditions) == ((), (Condition("doi", (text.strip(),)),))


@pytest.mark.parametrize(
    ("years", "span"),
    [("2010–2015", (2010, 2015)), ("-2015", (None, 2015)), ([2010, None], (2010, 9999))],
)
def test_years(years, span):
    assert filters.span("year", *parse(years=years).conditions[0].values) == span


@pytest.mark.parametrize("years", ["last year", "-", "15", "2015-2010"])
def test_bad_years_are_refused(years):
    with pytest.raises(InputError, match="Write"):
        library().search(years=years)


def test_a_reference_list_is_told_from_a_wrapped_abstract():
    listed = "Quill A (1961) Merge sorting.\nNib E, 1980, Spectra, p. 3"
    assert parse(listed).references == listed
    assert not parse("Between 1961\nand 1980\n" + "much was sorted\n" * 5).references


def test_a_pasted_abstract_has_no_signs():
    assert set(parse("tapes -tapes* tape^2x " * 20).terms) == {Term(("tape",)), Term(("2x",))}


def test_an_endless_query_is_refused():
    with pytest.raises(LimitError):
        parse("x" * (MAX_CHARACTERS + 1))


@given(st.text(st.characters(max_codepoint=127, exclude_characters='"')))
def test_plain_ascii_is_cut_like_any_other_text(text):
    ours = [term for term in parse(f"{text} é").terms if term != Term(("e",))]
    assert [term for term in parse(text).terms if term != Term(("e",))] == ours


@given(st.text(st.sampled_from('ab1 -^*":.,é机\nNOT')))
def test_any_text_gives_only_words_that_it_holds(text):
    held = pl.select(words(fold(pl.lit(text))).list.join(" ")).item()
    assert all(stem.rstrip("*") in held for term in parse(text).terms for stem in term.stems)
