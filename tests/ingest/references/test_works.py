"""No chain of variants joins two works, and none of it depends on the order of the input."""

import random
from pathlib import Path

import polars as pl
import pytest

from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
from bibclust.ingest.readers import read
from support.batches import check_invariants, links_by_key, make_batch

CASES = Path(__file__).parent / "cases"


def cited(texts, records=(), source="table"):
    """The key of what each text leads to, each being cited by its own record."""
    citers = [{"key": f"citer {n}", "references": [text]} for n, text in enumerate(texts)]
    ingested = build(Batch.concat([make_batch(*records), make_batch(*citers, source=source)]))
    check_invariants(ingested)
    links = dict(links_by_key(ingested.corpus))
    return [links.get(citer["key"]) for citer in citers]


def grouped(texts, **options):
    groups = {}
    for text, key in zip(texts, cited(texts, **options), strict=True):
        groups.setdefault(key, set()).add(text)
    return {frozenset(group) for group in groups.values()}


def with_citations(corpus):
    counts = corpus.citations.group_by(doc_id="cited_id").len("citations")
    return corpus.documents.join(counts, on="doc_id", how="left").fill_null(0)


def test_a_cut_title_goes_to_the_book_that_it_is_the_start_of():
    corpus = build(read([CASES / "two-books.txt", CASES / "two-books-record.csv"])).corpus
    found = with_citations(corpus).filter(pl.col("citations") > 0)
    assert found.select("key", "citations").rows() == [
        ("book", 1),
        ("Elmford Water Council, 2018, River Water for Agriculture: Needs and Options", 4),
    ]


def test_a_reference_that_fits_two_records_links_to_neither():
    def links_to_records(*names):
        corpus = build(read([CASES / name for name in names])).corpus
        return (corpus.citations["cited_id"] < corpus.record_count).sum()

    assert links_to_records("first.txt") == 1
    assert links_to_records("first.txt", "second.txt") == 0
    assert links_to_records("second.txt", "first.txt") == 0


# In each, the last text fits both of the others, which contradict each other.
BRIDGES = {
    "subtitles": [
        "Marsh C, 1978, Northern Coast Archaeology: The Bronze Age",
        "Marsh C, 1978, Northern Coast Archaeology: Methods of Survey",
        "Marsh C, 1978, NORTHERN COAST ARCHA",
    ],
    "a year in the title": [
        "Lowe S, 2007, Coastal Change 2007: The Physical Basis",
        "Lowe S, 2007, Coastal Change 2007: Impacts and Adaptation",
        "Lowe S, 2007, COASTAL CHANGE 2007",
    ],
    "one word": [
        "Elmford Council, 2018, River Water for Agriculture",
        "Elmford Council, 2018, River Water for Industry",
        "Elmford Council, 2018, RIVER WAT",
    ],
    "abbreviation": [
        "Elmford Council, 2018, Rivers and Watersheds of Elmford",
        "Elmford Council, 2018, Rival Watchmakers of Elmford",
        "Elmford Council, 2018, RIV WAT ELMF",
    ],
    "anonymous": [
        "[Anonymous], 2018, Tidal Power Survey Report: Northern Estuaries",
        "[Anonymous], 2018, Tidal Power Survey Report: Costs to Households",
        "Elmford Council, 2018, TID POW SURV REP",
    ],
    "parts": [
        "Fenn, G. (1950). The growth of reeds in brackish water under winter ice, part I. Acta.",
        "Fenn, G. (1950). The growth of reeds in brackish water under winter ice, part II. Acta.",
        "Fenn, G. (1950). The growth of reeds in brackish water under winter ice. Acta.",
    ],
    "letters": [
        "Fenn, G. (1950). Seasonal intake of vitamin D among older coastal fishing families. Acta.",
        "Fenn, G. (1950). Seasonal intake of vitamin K among older coastal fishing families. Acta.",
        "Fenn G, 1950, ACTA",
    ],
    "chapters": [
        "Fenn G., Reeds under ice, Handbook of Northern Marshes, (1950)",
        "Fenn G., Eels in summer, Handbook of Northern Marshes, (1950)",
        "Fenn G, 1950, HDB NORTHERN MARSHES",
    ],
    "DOIs": [
        "Marsh C, 1978, NORTHERN COAST, DOI 10.1234/a",
        "Marsh C, 1978, NORTHERN COAST, DOI 10.1234/b",
        "Marsh C, 1978, NORTHERN COAST",
    ],
    "pages": [
        "Fenn G, 1950, ACTA MARIS, V3, P7",
        "Fenn G, 1950, ACTA MARIS, V3, P31",
        "Fenn G, 1950, ACTA MARIS, V3",
    ],
    "editions": [
        "Marsh C, 1978, NORTHERN COAST ARCHA",
        "Marsh C, 1990, NORTHERN COAST ARCHA",
        "Marsh C, NORTHERN COAST ARCHA",
    ],
    "initials": [
        "Kim JB, 2015, TIDE REP, V5",
        "Kim JG, 2015, TIDE REP, V5",
        "Kim J, 2015, TIDE REP, V5",
    ],
    "bodies": [
        "Elmford Water Council, 2018, STATE COASTAL WATERS",
        "Elmford Wildlife Trust, 2018, STATE COASTAL WATERS",
        "[Anonymous], 2018, STATE COASTAL WATERS",
    ],
    "a DOI that was cut": [
        "Fenn G, 1950, ACTA MARIS, V3, P7, DOI 10.1234/s0165",
        "Reed E, 2001, ACTA MARIS, V54, P467, DOI 10.1234/s0165",
        "10.1234/s0165",
    ],
}


@pytest.mark.parametrize("texts", BRIDGES.values(), ids=BRIDGES)
def test_a_variant_that_fits_two_works_joins_neither(texts):
    one, other, bridge = texts
    assert len(grouped([one, bridge])) == len(grouped([other, bridge])) == 1
    assert len(grouped(texts)) == 3
    assert len(grouped([one, other, *[bridge] * 20])) == 3


@pytest.mark.parametrize("texts", BRIDGES.values(), ids=BRIDGES)
def test_it_joins_one_that_is_cited_far_more_than_the_other(texts):
    one, other, bridge = texts
    assert grouped([*[one] * 9, other, bridge]) == {frozenset([one, bridge]), frozenset([other])}


@pytest.mark.parametrize("times", [1, 5])
def test_a_cut_title_that_has_joined_one_book_does_not_bring_in_another(times):
    cut = "Satt T, 1990, TIDAL HIERARCHY PROCE"
    full = "Satt T, 1990, The Tidal Hierarchy Process: Planning and Priorities"
    other = "Satt T, 1990, Decisions for Leaders: The Tidal Hierarchy Process at Sea"
    assert grouped([*[cut] * times, full, other]) == {frozenset([cut, full]), frozenset([other])}


def test_no_number_of_citations_decides_between_two_records():
    paper = {"authors": ["Fenn, G."], "year": 1950, "venue": "Acta Maris", "volume": "3"}
    records = [paper | {"key": page, "first_page": page, "last_page": page} for page in ("7", "31")]
    one, _, bridge = BRIDGES["pages"]
    assert cited([bridge, *[one] * 20], records) == [bridge, *["7"] * 20]


def test_a_wrong_year_does_not_join_a_book_to_the_article_of_its_name():
    book = "Marsh C., The dune building company, (1995)"
    article = "Marsh C., The dune building company, Acta Maris, 69, pp. 96-104, ({})"
    keys = cited([book, book, article.format(1991), article.format(1991), article.format(1995)])
    assert keys[0] != keys[2]


def test_a_borrowed_doi_does_not_join_another_paper():
    right = "Fenn G, 2021, ACTA MARIS, V18, P328, DOI 10.1234/fenn"
    assert len(grouped([right, "Fenn G, 2006, ACTA MARIS, V3, P77, DOI 10.1234/fenn"])) == 2
    assert len(grouped([right, "Fenn G, 2020, ACTA MARIS, V3, P1, DOI 10.1234/fenn"])) == 1


SPELLINGS = {
    "two words, anonymous": ["Kell RL, 1995, FORAGING SEALS", "[Anonymous], 1995, FORAGING SEALS"],
    "a wrong initial": ["Gale A, 1998, ART DRIFTWOOD ANTHR", "Gale E, 1998, ART DRIFTWOOD ANTHR"],
    "half a surname": ["Prado-Ruiz R, 2010, METODOS COSTEROS", "Prado R, 2010, METODOS COSTEROS"],
    "an acronym": ["Tide Survey Office, 2018, STATE COASTAL WATERS", "TSO, 2018, STAT COAST WAT"],
    "cut and mistyped": ["Reed E, 1976, Coastal Archaeology", "Reed E, 1976, COASTAL ARCHEOLOG"],
    "a word in two": ["Reed E, 1976, Dune Trade-offs Now", "Reed E, 1976, Dune Tradeoffs Now Told"],
    "the year as volume": [
        "Vale A, 2017, ADV DUNE RES, V30",
        "Vale A, 2017, ADV DUNE R, V2017, P59",
    ],
    "a word as volume": ["Roy B, 1996, DUNE METHODS, Vfirst", "Roy B, 1996, Dune Methods Today"],
    "a garbled DOI": [
        "Bell V, 2002, DUNE CRITERIA DECISI, DOI 10.1234/978-1-4615",
        "Bell V, 2002, Dune Criteria Decisions, DOI 10.1234/9781-4615",
    ],
    "remarks after a long title": [
        "Lee V, 2018, Tide use by young and older students: A short status report on rising costs"
        + end
        for end in ("", "", ". Commissioned paper", ". Harbour Press")
    ],
}


@pytest.mark.parametrize("texts", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_of_one_work_are_joined(texts):
    assert len(grouped(texts)) == 1


def test_the_name_of_a_series_is_no_work():
    volumes = [f"Reed E, {1990 + n}, COAST REP SERIES, V{n}" for n in (11, 12)]
    bare = ["[Anonymous], COAST REP SERIES", "[Anonymous], 1991, COAST REP SERIES"]
    assert cited(volumes + bare, source="wos") == [*volumes, None, None]


def test_a_book_in_two_volumes_is_no_series():
    volumes = [f"Pott D, 1990, GULF IN ANTIQUITY, V{n}, P9" for n in (1, 2)]
    whole = ["[Anonymous], 1990, GULF IN ANTIQUITY", "Pott D, 1990, GULF IN ANTIQUITY"]
    one, other, *_ = cited(whole + volumes, source="wos")
    assert one == other is not None


def test_a_doi_with_a_pasted_ending_finds_its_record_unless_it_is_another():
    records = [{"key": key, "doi": f"10.1234/{key}"} for key in ("reed", "eel", "eel.v2")]
    texts = ["10.1234/reed/pdf", "10.1234/reed.v1", "10.1234/eel.v2"]
    assert cited(texts, records) == ["reed", "reed", "eel.v2"]


def test_half_a_double_surname_is_enough_for_a_title_that_many_books_have():
    others = [f"{name} A, {1990 + n}, RESEARCH METHODS" for n, name in enumerate("BCDFGH")]
    names = ["Prado-Ruiz R", "Prado R", "Prado N", "[Anonymous]"]
    keys = cited([f"{name}, 2010, RESEARCH METHODS" for name in names] + others, source="wos")
    assert keys[0] == keys[1]
    assert len(set(keys[:4])) == 3


def test_a_much_cited_chapter_gets_what_also_fits_rare_pages_better():
    bare = "Bord P, 1986, HDB DUNE THEORY"
    keys = cited([bare, *[f"{bare}, V2, P241"] * 40, *[f"{bare}, P46", f"{bare}, P183"] * 2])
    assert keys[0] == keys[1]
    assert len(set(keys)) == 3


BOOK = {"doi": "10.1234/book", "year": 2018, "venue": "Handbook of Northern Marshes"}
CHAPTERS = [
    BOOK | {"key": key, "type": "chapter", "title": title, "authors": [author], "first_page": page}
    for key, title, author, page in [
        ("reeds", "Reeds under winter ice", "Fenn, G.", "1"),
        ("eels", "Eels in summer ditches", "Quill, A.", "40"),
        ("peat", "Peat as a fuel", "Quill, A.", None),
    ]
]
WHOLE = ["10.1234/book", "Fenn G, 2018, HDB NORTHERN MARSHES, DOI 10.1234/book"]
PARTS = {
    "Quill A, 2018, HDB NORTHERN MARSHES, P40, DOI 10.1234/book": "eels",
    "Quill, A. (2018). Peat as a fuel. Handbook of Northern Marshes. doi:10.1234/book": "peat",
}


def test_chapters_with_the_doi_of_their_book_get_only_their_own_citations():
    one, other, *parts = cited([*WHOLE, *PARTS], CHAPTERS)
    assert one == other
    assert one not in {None, "reeds", "eels", "peat"}
    assert parts == list(PARTS.values())


def test_the_book_gets_those_of_the_whole():
    book = BOOK | {"key": "book", "type": "book", "title": BOOK["venue"], "authors": ["Fenn, G."]}
    assert cited([*WHOLE, *PARTS], [*CHAPTERS, book]) == ["book", "book", *PARTS.values()]


def test_a_lone_chapter_does_not_get_what_names_the_editor():
    assert cited(WHOLE[1:], CHAPTERS[1:2]) != ["eels"]


def test_one_pair_of_lists_does_not_join_works_that_other_lists_tell_apart():
    """Two databases' lists for one paper are paired off by loose rules."""

    def joined(others):
        books = {"wos": "Fenn G, 1950, REEDS ICE", "scopus": "Fenn G., Summer eels, (1950)"}
        lists = {
            source: [[text]] + [[text] if source == only else [] for only in others]
            for source, text in books.items()
        }
        shared = "Reed E, 1966, ACTA MARIS, V3, P7, DOI 10.1234/reed"
        batches = [
            make_batch(
                *(
                    {"key": f"{source} {n}", "doi": f"10.1234/{n}", "references": [*texts, shared]}
                    for n, texts in enumerate(lists[source])
                ),
                source=source,
            )
            for source in books
        ]
        documents = build(Batch.concat(batches)).corpus.documents
        return documents["first_author"].str.starts_with("Fenn").sum() == 1

    assert joined([])
    assert not joined(["wos", "wos", "scopus", "scopus"])


def test_the_order_of_references_makes_no_difference():
    texts = [text for cases in (BRIDGES, SPELLINGS) for case in cases.values() for text in case]
    texts += [f"Marsh C, 1978, NORTHERN COAST ARCHA, P{page}" for page in range(2, 30)]
    texts += random.Random(0).choices(texts, k=200)
    groups = grouped(texts)
    for seed in range(3):
        assert grouped(random.Random(seed).sample(texts, len(texts))) == groups


def test_two_reports_of_one_body_in_real_exports(real_data):
    corpus = build(read([real_data / "exports/same-topic/data-science-education"])).corpus
    documents = with_citations(corpus)
    assert documents.filter(key="2-s2.0-85065628975")["citations"].to_list() == [6]
    assert documents.filter(doi="10.17226/25104")["citations"].item() >= 35


@pytest.mark.parametrize(
    ("folder", "author", "year", "counts"),
    [
        ("same-topic/mcda", "Belton", 2002, [51]),
        ("same-topic/mcda", "Figueira", 2005, [25, 8]),
        ("same-topic/bibexpy", "Brown T", 2020, [44]),
    ],
)
def test_much_cited_works_are_whole_in_real_exports(real_data, folder, author, year, counts):
    documents = with_citations(build(read([real_data / "exports" / folder])).corpus)
    works = documents.filter(pl.col("first_author").str.starts_with(author), year=year)
    assert (
        works["citations"].filter(works["citations"] > 3).sort(descending=True).to_list() == counts
    )
