import pytest

from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build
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
