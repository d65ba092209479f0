import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bibclust.core.schema import conform
from bibclust.ingest.batch import GRAMMARS
from bibclust.ingest.references.grammars import PARTS, parse

FIELDS = ["first_author", "year", "title", "venue", "volume", "first_page"]


def parsed(grammar, *texts, record_dois=()):
    variants = pl.DataFrame({"text": texts}).with_columns(grammar=pl.lit(grammar, GRAMMARS))
    return parse(variants, conform(None, PARTS), pl.Series(record_dois, dtype=pl.String))


def check(grammar, cases):
    assert parsed(grammar, *cases).select(FIELDS).rows() == list(cases.values())


def test_web_of_science():
    check(
        "wos",
        {
            "Quill AB, 2011, J COAST, V12, P45": ("Quill AB", 2011, None, "J COAST", "12", "45"),
            "Quill, AB, 2011, Tides, salt, pCH2": (
                "Quill, AB",
                2011,
                None,
                "Tides, salt",
                None,
                "CH2",
            ),
            "1975, TIDE REV, VIV": (None, 1975, None, "TIDE REV", "IV", None),
            "[Anonymous], BOOK TIDES": (None, None, None, "BOOK TIDES", None, None),
            "Quill A., 1889": ("Quill A.", 1889, None, None, None, None),
            "Quill A, 2011, PHYSICS0510142": ("Quill A", 2011, None, "PHYSICS0510142", None, None),
            "Quill A, 2011, TIDE, V5, ARTN e10": ("Quill A", 2011, None, "TIDE", "5", "e10"),
        },
    )


def test_of_several_dois_that_of_a_record_is_taken():
    texts = [
        "Quill A, 2011, TIDE, DOI DOI 10.1234/A(1)<2>;3",
        "Quill A, 2011, TIDE, DOI [10.1234/b, DOI 10.1234/c]",
        "Quill A, 2011, TIDE, DOI [10.1234/b, 10.1234/d]",
    ]
    dois = parsed("wos", *texts, record_dois=["10.1234/c"])["doi"]
    assert dois.to_list() == ["10.1234/a(1)<2>;3", "10.1234/c", "10.1234/b"]


def test_scopus():
    article = (2011, "Tides, salt", "J. Coast", "12", "45")
    check(
        "scopus",
        {
            "Quill, A.B., Marsh, C., Tides, salt (2011) J. Coast, 12 (3), pp. 45-67. , Jan": (
                "Quill, A.B.",
                *article,
            ),
            "van Quill A.B., Et al., Tides, salt, J. Coast, 12, 3, pp. 45-67, (2011)": (
                "van Quill A.B.",
                *article,
            ),
            "Quill, Ada, Tides, salt, J. Coast, 12, pp. 45-67, (2011)": ("Quill, Ada", *article),
            "Quill, A., (2011) J Coast, 12, p. 45": (
                "Quill, A.",
                2011,
                None,
                "J Coast",
                "12",
                "45",
            ),
            "Quill A., How tides think, (1910)": (
                "Quill A.",
                1910,
                None,
                "How tides think",
                None,
                None,
            ),
        },
    )


def test_common_styles():
    texts = """\
Quill, A. B., & van der Marsh, C. (2011). Tidal memory. J. Coast, 12(3), 45–67. doi:10.1234/2020.1
Quill, A.B. and Marsh, C., 2011. Tidal memory. J. Coast, 12(3), pp.45-67.
Quill, A.B. and Marsh, C. (2011) 'Tidal memory', J. Coast, 12(3), pp. 45-67.
Quill AB, Marsh C, et al. Tidal memory. J. Coast. 2011 Mar;12(3):45-67.
[7] A. B. Quill and C. Marsh, "Tidal memory," J. Coast, vol. 12, no. 3, pp. 45-67, Mar. 2011.
Quill, Ada B., and Carl Marsh. "Tidal memory." J. Coast, vol. 12, no. 3, 2011, pp. 45-67.
Quill, Ada, and Carl Marsh. 2011. “Tidal memory.” J. Coast 12 (3): 45–67.
Ada B. Quill and Carl Marsh. 2011. Tidal memory. J. Coast 12, 3 (March 2011), 45–67.
Quill, A. B. & Marsh, C. Tidal memory. J. Coast 12, 45–67 (2011).
Quill AB, Marsh C (2011) Tidal memory. J. Coast 12:45–67
Quill, A.B., Marsh, C.: Tidal memory. J. Coast 12(3), 45–67 (2011)
A.B. Quill, C. Marsh, Tidal memory, J. Coast 12 (2011) 45–67.
Quill, A. B.; Marsh, C. Tidal memory. J. Coast 2011, 12, 45–67.
Quill, A.B., Tidal memory (2011) J. Coast, 12 (3), pp. 45-67
Quill A.B., Tidal memory, J. Coast, 12, pp. 45-67, (2011)""".splitlines()
    table = parsed("free", *texts)
    assert table.select(FIELDS[1:]).rows() == [(2011, "Tidal memory", "J. Coast", "12", "45")] * 15
    assert table["first_author"].str.contains("^[A-Za-z. ]*Quill[A-Za-z., ]*$").all()
    assert not table["first_author"].str.contains("Marsh").any()


@pytest.mark.parametrize("grammar", GRAMMARS.categories)
@settings(max_examples=5)
@given(st.data())
def test_any_text_keeps_its_place(grammar, data):
    pieces = [
        ", ",
        "(2011)",
        "2011",
        " V1",
        "P",
        "DOI [",
        "10.1234/",
        "A.",
        '"',
        " ",
        "é",
        "漢",
        "9" * 30,
    ]
    text = st.lists(st.sampled_from(pieces), max_size=9).map("".join)
    texts = data.draw(st.lists(text, min_size=40, max_size=40))
    assert parsed(grammar, *texts)["text"].to_list() == texts
