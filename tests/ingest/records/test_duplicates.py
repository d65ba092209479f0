import polars as pl
import pytest

from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import read
from support.batches import check_invariants, links_by_key, make_batch

TITLE = "Tidal memory in the salt marshes of the northern coast"
PAPER = {
    "title": TITLE,
    "authors": ["Börger, Ada"],
    "year": 2011,
    "venue": "Journal of Coastal Ideas",
    "volume": "12",
    "issue": "3",
    "first_page": "45",
    "last_page": "67",
}
UNPLACED = dict.fromkeys(["volume", "issue", "first_page", "last_page"])


def count(wos, scopus):
    one = make_batch(PAPER | {"key": "WOS:1"} | wos)
    other = make_batch(PAPER | {"key": "2-s2.0-1"} | scopus, source="scopus")
    ingested = build(Batch.concat([one, other]))
    check_invariants(ingested)
    return ingested.corpus.record_count


@pytest.mark.parametrize(
    ("wos", "scopus"),
    [
        ({}, {}),
        ({"title": TITLE.upper(), "authors": ["BOERGER, A"]}, {}),
        ({}, {"title": f"{TITLE}; [Memoria de mareas en las marismas del norte]"}),
        ({}, {"title": f"{TITLE}: a survey of forty years"}),
        ({}, {"title": TITLE.replace("memory", "memmory"), "authors": ["Ada Börger"]}),
        (UNPLACED | {"year": 2010}, {}),
        ({}, {"first_page": "51", "last_page": "73"}),
        ({"doi": "10.1234/a"}, {"doi": "10.1234/a", "title": "Gezeitengedächtnis"}),
        ({"doi": "10.1234/a.105"}, {"doi": "10.1234/a.0108"}),
        ({"title": "Editorial"}, {"title": "Editorial"}),
        ({"title": f"{TITLE}, part II"}, {"title": f"{TITLE}. 2"}),
    ],
)
def test_versions_of_one_work_merge(wos, scopus):
    assert count(wos, scopus) == 1


@pytest.mark.parametrize(
    ("wos", "scopus"),
    [
        (UNPLACED | {"title": f"{TITLE}, part I"}, {"title": f"{TITLE}, part II"}),
        (UNPLACED, {"title": f"Erratum: {TITLE}"}),
        (UNPLACED | {"title": f"{TITLE} (vol 12, pg 45, 2011)"}, {}),
        ({}, {"title": f"{TITLE}: reply", "first_page": "68", "last_page": "69"}),
        ({"title": "Editorial"}, {"title": "Editorial", "first_page": "91", "last_page": "113"}),
        (UNPLACED | {"title": "Editorial", "authors": []}, {"title": "Editorial", "authors": []}),
        (UNPLACED | {"doi": "10.1234/a"}, {"doi": "10.1234/b"}),
        (UNPLACED | {"year": 2010, "venue": "Proceedings of the Tide Workshop"}, {}),
        (UNPLACED | {"authors": ["Marsh, Carl"]}, {}),
        (
            {"doi": "10.1234/book"},
            {"doi": "10.1234/book", "title": "Dunes", "authors": ["Marsh, C"], "first_page": "68"},
        ),
    ],
)
def test_different_works_stay_apart(wos, scopus):
    assert count(wos, scopus) == 2


def test_a_version_that_fits_two_works_joins_neither():
    twins = [PAPER | {"key": f"WOS:{n}", "first_page": f"{n}0"} for n in (2, 3)]
    vague = make_batch(PAPER | UNPLACED, source="ris")
    assert build(Batch.concat([make_batch(*twins), vague])).corpus.record_count == 3


def test_a_database_s_two_entries_merge_only_if_one_is_in_press():
    entry = PAPER | {"doi": "10.1234/a"}
    citer = {"key": "WOS:3", "references": ["Borger A, 2011, J COAST IDEAS, V12, P45"]}
    twice = build(make_batch(entry | {"key": "WOS:1"}, entry | {"key": "WOS:2"}, citer)).corpus
    assert twice.record_count == 3
    assert links_by_key(twice) == {("WOS:3", "WOS:1")}
    reissued = build(make_batch(entry | UNPLACED | {"key": "WOS:1"}, entry | {"key": "WOS:2"}))
    assert reissued.corpus.records.select("key", "volume").rows() == [("WOS:2", "12")]


def test_an_id_of_another_database_merges():
    pubmed = make_batch({"key": "pmid:77", "title": "[Tidal memory]"}, source="pubmed")
    wos = make_batch(
        {
            "key": "WOS:1",
            "title": "Tidal memory",
            "identifiers": [{"scheme": "pmid", "value": "77"}],
        }
    )
    assert build(Batch.concat([pubmed, wos])).corpus.records["key"].to_list() == ["WOS:1"]


def test_two_tables_that_count_from_one_keep_their_own_works_and_links():
    def table(name, *titles):
        first, second = ({"key": str(n), "title": t} for n, t in enumerate(titles, 1))
        return make_batch(first, second | {"references": ["1"]}, source="table", file=name)

    tables = [table("a", "Tides", "Dunes and wind"), table("b", "Compilers", "Sorting")]
    corpus = build(Batch.concat(tables)).corpus
    titles = corpus.documents["title"]
    assert corpus.documents["key"].str.head(2).to_list() == ["1~", "1~", "2~", "2~"]
    assert {(titles[a], titles[b]) for a, b in corpus.citations.rows()} == {
        ("Dunes and wind", "Tides"),
        ("Sorting", "Compilers"),
    }


def test_a_table_s_ids_keep_identical_rows_apart():
    rows = [PAPER | {"key": str(n)} for n in range(5)]
    assert build(make_batch(*rows, source="table")).corpus.record_count == 5


def test_keys_of_records_without_an_id_are_fixed():
    records = [{"title": "Tides", "year": 2011}, {"title": "Dunes", "doi": "10.1234/d"}]
    keys = build(make_batch(*records, source="ris")).corpus.records["key"]
    assert keys.to_list() == ["10.1234/d", "record:94ce0f65ade2"]


def test_many_editorials_each_find_their_own_twin():
    editorials = [PAPER | {"title": "Editorial", "first_page": str(n)} for n in range(2, 300)]
    sides = [
        make_batch(*(e | {"key": source + e["first_page"]} for e in editorials), source=source)
        for source in ("wos", "scopus")
    ]
    corpus = build(Batch.concat(sides)).corpus
    assert corpus.record_count == len(editorials)
    pages = corpus.records["first_page"].gather(corpus.identifiers["doc_id"])
    assert (corpus.identifiers["value"].str.extract(r"(\d+)") == pages).all()


def built(*records, source="table"):
    ingested = build(make_batch(*records, source=source))
    check_invariants(ingested)
    return ingested.corpus


def verdicts(corpus):
    return corpus.duplicates.select("status", "reason").rows()


BARE = {"authors": ["Quill, Ada"], "year": 2015}
SURROUNDINGS = [
    {},
    {"doi": "10.1234/a"},
    {"venue": "Elmford Botany", "volume": "3", "first_page": "1", "last_page": "12"},
]


@pytest.mark.parametrize("shared", SURROUNDINGS)
@pytest.mark.parametrize(
    ("pattern", "one", "other"),
    [
        ("Vitamin {} intake and bone density in older adults", "D", "K"),
        ("Bone density in older adults who lack vitamin {}", "A", "B"),
        ("{} cells in the spleen of the harbour seal", "B", "T"),
        ("Lichen growth on dry stone walls, Part {}", "I", "II"),
        ("Lichen growth on dry stone walls{}", "", " II"),
        ("Lichen growth on dry stone walls: the {} report", "first", "second"),
        ("Sleep quality in adults with type {} diabetes", "1", "2"),
        ("The {} census of the harbour seals of Elmford", "2010", "2011"),
        ("The spread of {} among the harbour seals", "H5N1", "H7N1"),
        ("Interferon-{} in the spleen of the harbour seal", "α", "β"),
        ("Sleep quality and shift work among older {}", "men", "women"),
        ("石墙上地衣生长的长期观察研究（{}）", "上", "下"),
        ("{}Lichen growth on dry stone walls in the north", "", "Correction to: "),
        ("{}Lichen growth on dry stone walls in the north", "Comment on ", "Reply to "),
        ("Lichen growth on dry stone walls in the north{}", "", ": authors' response"),
    ],
)
def test_one_telling_word_keeps_papers_apart(pattern, one, other, shared):
    records = [BARE | shared | {"title": pattern.format(word)} for word in (one, other)]
    assert built(*records).record_count == 2


@pytest.mark.parametrize("shared", SURROUNDINGS)
@pytest.mark.parametrize(
    ("pattern", "one", "other"),
    [
        ("Lichen {} on dry stone walls in the north", "growth", "grwoth"),
        ("The {} of harbour seals in wet summers", "behaviour", "behavior"),
        ("Lichen growth on {} walls in the north", "dry-stone", "drystone"),
        ("{}Growth of lichens on dry stone walls", "The ", ""),
        ("Sleep quality in adults with type {} diabetes", "2", "II"),
        ("Interferon-{} in the spleen of the harbour seal", "α", "alpha"),
        ("The harbour seals of Elmford, 1990-{}", "95", "1995"),
        ("Lichen growth on dry stone walls{}", "", ": a survey of 40 farms"),
        ("{}Lichen growth on dry stone walls", "", "Handbook of Walls - "),
        ("Lichen growth on dry stone wa{}", "...", "lls in the north"),
    ],
)
def test_other_spellings_and_cut_titles_merge(pattern, one, other, shared):
    records = [BARE | shared | {"title": pattern.format(word)} for word in (one, other)]
    assert built(*records).record_count == 1


@pytest.mark.parametrize(("doi", "records"), [(None, 2), ("10.1234/a", 1)])
def test_what_may_be_another_word_is_a_typing_error_only_under_one_id(doi, records):
    titles = [f"The {size}economics of the river trade in Elmford" for size in ("micro", "macro")]
    assert built(*(BARE | {"doi": doi, "title": title} for title in titles)).record_count == records


def test_a_translated_title_merges_under_its_doi():
    titles = ["The soils of the valley", "Los suelos del valle"]
    corpus = built(*(BARE | {"doi": "10.1234/a", "title": title} for title in titles))
    assert verdicts(corpus) == [("merged", "same DOI")]


@pytest.mark.parametrize("kind", ["chapter", None])
def test_chapters_keep_apart_and_none_is_cited_by_the_book_s_doi(kind):
    titles = ["Soils of the northern valley", "Soils of the southern valley", "Mills", None]
    chapters = [BARE | {"doi": "10.1234/book", "title": title, "type": kind} for title in titles]
    corpus = built(*chapters, {"key": "citer", "references": ["10.1234/book"]})
    assert corpus.record_count == 5
    assert links_by_key(corpus) == {("citer", "10.1234/book")}
    assert set(corpus.duplicates["status"]) == {"kept apart"}


def test_a_placeholder_id_joins_only_what_agrees_without_it():
    papers = [(TITLE, 2011), (TITLE.upper(), 2011), ("Editorial", 2011), ("Editorial", 2012)]
    records = [BARE | {"key": "CNKI:0", "title": title, "year": year} for title, year in papers]
    corpus = built(*records, BARE | {"key": "CNKI:0", "title": "Dunes"}, source="wos")
    assert corpus.record_count == 4
    assert corpus.records["key"].str.starts_with("CNKI:0~").all()


def test_real_records_with_a_placeholder_id(real_data):
    assert build(read([real_data / "exports/cnki-wos"])).corpus.record_count == 307


@pytest.mark.parametrize("endings", [(": part 1", ": part 2"), (": the east", ": the west")])
def test_a_cut_title_does_not_chain_two_papers(endings):
    place = BARE | {"doi": "10.1234/a"}
    batches = [
        make_batch(*(place | {"title": TITLE + ending} for ending in endings), source="ris"),
        make_batch(place | {"title": TITLE}, source="table"),
    ]
    corpus = build(Batch.concat(batches)).corpus
    assert corpus.record_count == 3


@pytest.mark.parametrize(
    "ending", ["/pdf", "?utm_source=x&y=1", ".v1", "/v2", ".full.pdf+html", "#sec2", "/", "/reader"]
)
def test_a_doi_pasted_with_an_ending_merges(ending):
    pasted = pl.select(clean_doi(pl.lit(f"https://doi.org/10.1234/a.1{ending}"))).item()
    corpus = built(*(BARE | {"title": TITLE, "doi": doi} for doi in (pasted, "10.1234/a.1")))
    assert corpus.records.select("key", "doi").rows() == [("10.1234/a.1", "10.1234/a.1")]


def test_a_doi_that_really_has_such_an_ending_keeps_it():
    papers = {"10.1234/a.v1": "Tides", "10.1234/a.v2": "Dunes", "10.1234/b/pdf": "Reeds"}
    citer = {"key": "citer", "references": ["10.1234/a.v2", "10.1234/b"]}
    corpus = built(*(BARE | {"doi": doi, "title": t} for doi, t in papers.items()), citer)
    assert set(corpus.records["key"]) == {*papers, "citer"}
    assert links_by_key(corpus) == {("citer", "10.1234/a.v2"), ("citer", "10.1234/b/pdf")}


@pytest.mark.parametrize(
    "preprint", [{"type": "preprint"}, {"venue": "bioRxiv"}, {"doi": "10.48550/arxiv.1"}]
)
def test_a_preprint_counts_with_its_published_version(preprint):
    early = {"key": "W1", "doi": "10.1234/early", "title": TITLE, "year": 2008} | preprint
    corpus = built(
        early | {"authors": ["Börger, Ada", "Holt, Tom"]},
        PAPER | {"key": "W2", "doi": "10.1234/final"},
        {"key": "W3", "references": ["W1"]},
        {"key": "W4", "references": [early["doi"], "W2"]},
        source="openalex",
    )
    assert corpus.records.select("key", "doi", "year").row(0) == ("W2", "10.1234/final", 2011)
    assert corpus.authorships["name"].to_list() == ["Börger, Ada"]
    assert links_by_key(corpus) == {("W3", "W2"), ("W4", "W2")}
    assert corpus.duplicates.select("key", "other_key", "status", "reason").rows() == [
        ("W2", "W1", "merged", "preprint of the same work")
    ]


def test_a_preprint_does_not_chain_a_conference_paper_to_the_article():
    kinds = {"preprint": 2014, "conference paper": 2015, "article": 2016}
    corpus = built(*(BARE | {"title": TITLE, "type": k, "year": y} for k, y in kinds.items()))
    assert sorted(corpus.records["year"]) == [2015, 2016]
    assert corpus.duplicates.filter(status="merged")["doc_id"].to_list() == (
        corpus.records.filter(year=2016)["doc_id"].to_list()
    )


def test_a_near_miss_is_suspected():
    corpus = built(*(BARE | {"title": TITLE, "doi": f"10.1234/{n}"} for n in "ab"))
    assert corpus.duplicates.select("key", "other_key", "status", "reason").rows() == [
        ("10.1234/a", "10.1234/b", "suspected", "like titles, but the DOIs differ")
    ]


def test_a_book_merges_with_and_without_its_subtitle():
    titles = {"1": "Dry Stone Walls", "2": "Dry Stone Walls: A Method for Building"}
    books = [BARE | {"key": key, "title": title, "type": "book"} for key, title in titles.items()]
    assert built(*books, source="lens").record_count == 1


def test_so_it_does_among_many_papers_whose_titles_begin_alike():
    between = [f"Dry Stone Walls 0{n} Miles Long" for n in range(9)]
    titles = ["Dry Stone Walls", "Dry Stone Walls: A Method for Building"]
    books = [BARE | {"key": title, "title": title, "type": "book"} for title in titles]
    papers = [BARE | {"key": title, "title": title, "type": "article"} for title in between]
    assert built(*books, *papers, source="lens").record_count == 10
