import polars as pl
import pytest

from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
from bibclust.ingest.references.look_up import look_up
from support.batches import check_invariants, links_by_key, make_batch

JOURNAL = {"venue": "Journal of Coastal Ideas", "year": 2011, "volume": "12"}
RECORDS = [
    JOURNAL
    | {
        "key": "tides",
        "doi": "10.1234/tides",
        "title": "Tidal memory in the salt marshes of the northern coast",
        "authors": ["van der Quill, Ada B."],
        "first_page": "45",
        "last_page": "67",
    },
    JOURNAL | {"key": "numbered", "authors": ["Börger, Carl"], "article_number": "e1002"},
    JOURNAL | {"key": "short", "title": "Dunes", "authors": ["Reed, Eva"], "first_page": "90"},
    JOURNAL | {"key": "one", "authors": ["Wang, Yu"], "first_page": "100"},
    JOURNAL | {"key": "other", "authors": ["Wang, Yu"], "first_page": "120"},
]
LINKS = {
    "VANDERQUILL AB, 2011, J COAST IDEAS, V12, P45": "tides",
    "Van der Quill A, 2011, J COAST IDEAS, V12, P45, DOI 10.1234/tidez": "tides",
    "van der Quill AB, 2012, J COAST IDEAS, V12, P45": "tides",
    "van der Quill AB, 2011, J COAST IDEAS, V21, P45": "tides",
    "van der Quill AB, 2011, J COAST IDEAS, V12, P51": "tides",
    "van der Quill AB, 2010, J COAST IDEAS": "tides",
    "[Anonymous], 2011, J COAST IDEAS, V12, P45": "tides",
    "van der Quill A., Tidal memory in the salt marshes of the northern coast, (2011)": "tides",
    "A. van der Quill, “Tidal memory in the salt marshes,” J. Coast. Ideas, 2011.": "tides",
    "Tidal memory in the salt marshes of the northern coast": "tides",
    "https://doi.org/10.1234/TIDES": "tides",
    "Boerger C, 2011, J COAST IDEAS, V12": "numbered",
    "Borger, C. (2011). Untold. Journal of Coastal Ideas, 12, e1002.": "numbered",
    "Wang Y, 2011, J COAST IDEAS, V12, P120": "other",
    "Wang Y, 2011, J COAST IDEAS, V12": None,
    "Marsh C, 2011, J COAST IDEAS, V12, P45": None,
    "van der Quill AB, 2011, J COAST IDEAS, V12, P80": None,
    "van der Quill AB, 2011, ACTA MARIS, V3, P7": None,
    "Marsh C, 1970, BOOK TIDES, DOI 10.1234/tides": None,
    "Marsh, C. (2011). Dunes. Harbour Press.": None,
    "Reed, E. (2011). Dunes and how the wind makes them. Acta Maris, 3, 7-9.": None,
    "[Anonymous], 2011, J COAST IDEAS": None,
}


def targets(texts, records=(), source="table"):
    """The key of the document that each text leads to, each being cited by its own record."""
    citers = [{"key": f"citer {n}", "references": [text]} for n, text in enumerate(texts)]
    ingested = build(Batch.concat([make_batch(*records), make_batch(*citers, source=source)]))
    check_invariants(ingested)
    links = dict(links_by_key(ingested.corpus))
    return [links.get(citer["key"]) for citer in citers]


@pytest.mark.parametrize(("text", "key"), LINKS.items())
def test_links_to_records(text, key):
    [found] = targets([text], RECORDS)
    assert (found if found in {record["key"] for record in RECORDS} else None) == key


def test_a_record_in_early_access_takes_only_references_without_a_volume():
    paper = JOURNAL | {"authors": ["Reed, Eva"], "early_year": 2011}
    early = paper | {"key": "early", "title": "Dunes", "volume": None}
    issued = paper | {"key": "issued", "title": "Tides", "first_page": "90"}
    bare, placed = "Reed E, 2011, J COAST IDEAS", "Reed E, 2012, J COAST IDEAS, V13, P7"
    assert targets([bare, placed], [early]) == ["early", placed]
    assert targets([bare], [early, issued]) == ["early"]


def test_looking_up_gives_the_same_links_and_finds_cited_works():
    citer = {"key": "citer", "references": ["FENNIMOR.GH, 1950, ACTA MARIS, V3, P7"]}
    corpus = build(make_batch(*RECORDS, citer)).corpus
    linked = {text: key for text, key in LINKS.items() if key}
    linked["Fennimore, G. (1950). On reeds. Acta Maris, 3, 7-9."] = citer["references"][0]
    linked |= {"short": "short", "Nobody, X. (1900). Nothing. Void, 1, 2-3.": None, "": None}
    found = look_up(corpus, pl.Series(list(linked)))
    assert corpus.documents["key"].gather(found).to_list() == list(linked.values())
    assert look_up(corpus, pl.Series([], dtype=pl.String)).is_empty()


WORKS = [
    [
        "FENN GH, 1950, ACTA MARIS, V3, P7",
        "Fenn G. H., 1950, Acta Maris, V3, P7, DOI 10.1234/fenn",
        "Fenn G.H., On reeds, Acta Maris, 3, pp. 7-9, (1950)",
        "10.1234/fenn",
    ],
    ["FENN GH, 1950, ACTA MARIS, V3, P31"],
    [
        "MARSH C, 1978, NORTHERN COAST ARCHA",
        "MARSH C, 1978, NORTHERN COAST ARCHA, P212",
        "Marsh Carl., 1978, The Northern Coast: Archaeology of a Shoreline",
        "[Anonymous], 1978, NORTHERN COAST ARCHA",
        "Marsh, C. (1978). The northern coast: Archaeology of a shoreline. Harbour Press.",
    ],
    ["MARSH C, 1990, NORTHERN COAST ARCHA"],
    ["Reed E, 1966, DUNE EXCAVATIONS 1"],
    ["Reed E, 1966, DUNE EXCAVATIONS 2"],
    ["Reed E, 2005, P INT C DUNES, P11"],
    ["Reed E, 2005, P INT C DUNES, P87"],
    ["Kim JB, 2015, TIDE REP, V5"],
    ["Kim JG, 2015, TIDE REP, V5"],
    ["Wang Y, 2015, TIDE REP, V5, DOI 10.1234/w1"],
    ["Wang Y, 2015, TIDE REP, V5, DOI 10.1234/w2"],
    ["Wang Y, 2015, TIDE REP, V5"],
    ["Иванов И, 2011, ВЕСТН МОРЯ, V2, P5", "Иванов И. И. Приливы. Вестник моря. 2011;2(3):5-9."],
]


def test_variants_of_cited_works_are_grouped():
    texts = [text for variants in WORKS for text in variants]
    groups = {}
    for text, key in zip(texts, targets(texts), strict=True):
        groups.setdefault(key, []).append(text)
    assert list(groups.values()) == WORKS


def test_references_that_name_no_work_link_nothing():
    texts = ["[Anonymous], 2010, NATURE", "[Anonymous], THESIS", "[Anonymous], [No title captured]"]
    assert targets(texts, source="wos") == [None] * 3


def test_a_cited_work_is_described_by_its_commonest_variant():
    common, rare = WORKS[0][0], "Fenn G., On reeds, Acta Maris, 3, pp. 7-9, (1950)"
    citers = [{"key": str(n), "references": [t]} for n, t in enumerate([rare, common, common])]
    work = build(make_batch(*citers, source="table")).corpus.documents[3]
    assert work.select("reference", "first_author", "title", "year").rows() == [
        (common, "FENN GH", "On reeds", 1950)
    ]


def test_what_a_source_states_of_a_bare_id_is_matched():
    stated = {"text": "W9", "first_author": "Ada van der Quill", "doi": "10.1234/tides"}
    citer = {"key": "W1", "references": ["W9", "W8"]}
    openalex = make_batch(citer, source="openalex", cited_works=[stated])
    corpus = build(Batch.concat([make_batch(*RECORDS), openalex])).corpus
    assert links_by_key(corpus) == {("W1", "tides"), ("W1", "W8")}
