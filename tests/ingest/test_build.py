import json
from dataclasses import asdict
from zipfile import ZipFile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from bibclust.core.corpus import Corpus
from bibclust.core.schema import conform
from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build, extend
from bibclust.ingest.kept import from_format_1
from bibclust.ingest.keys import find_records
from bibclust.ingest.readers import read
from bibclust.ingest.records.versions import SCHEMA as VERSIONS
from support.batches import check_invariants, links_by_key, make_batch
from support.corpora import make_corpus

TIDES = {"doi": "10.1234/tides", "title": "Tidal memory", "authors": ["Quill, Ada"], "year": 2011}
DUNES = {"title": "Dunes", "authors": ["Reed, Eva"], "year": 2005, "volume": "7", "first_page": "9"}
WOS_LIST = [
    "Reed E, 2005, ACTA MARIS, V7, P9",
    "FENN GH, 1950, ACTA MARIS, V3, P7",
    "Fenn G., 1950, Acta Maris, V3, P7",
    "Quill A, 2011, J COAST, DOI 10.1234/tides",
    "[Anonymous], THESIS",
    "WTO, 2001, ANN REP TID SURG",
]
SCOPUS_LIST = [
    "Reed E., Dunes, Acta Maris, 7, pp. 9-12, (2005)",
    "Fenn G.H., On reeds, Acta Maris, 3, pp. 7-9, (1950)",
    "Marsh C., Annual report on tidal surges, (2001)",
    "Marsh C., The book of sand, (1978)",
]


def wos(file=None):
    return make_batch(TIDES | {"key": "WOS:2", "references": WOS_LIST}, file=file)


def scopus():
    records = [TIDES | {"key": "S2", "references": SCOPUS_LIST}, DUNES | {"key": "S1"}]
    return make_batch(*records, source="scopus")


def added(*batches):
    ingested = build(batches[0])
    for batch in batches[1:]:
        keys = ingested.corpus.records["key"]
        ingested = extend(ingested.corpus, ingested.state, batch)
        origins = ingested.origins.drop_nulls()
        assert find_records(ingested.corpus, keys[origins]).to_list() == list(range(len(origins)))
        check_invariants(ingested)
    return ingested


def assert_same(one, other):
    for name, table in one.tables().items():
        if name != "duplicates":
            assert_frame_equal(table, other.table(name))


@pytest.mark.parametrize("make", [lambda *b: build(Batch.concat(b)), added])
def test_every_reference_is_accounted_for(make):
    account = json.loads(json.dumps(asdict(make(wos(), scopus()).account)))
    assert account == {
        "records_read": 3,
        "records_merged": 1,
        "merged_by_file": {"scopus.txt": 1},
        "records_from_links": 0,
        "records_kept": 2,
        "cited_works": 3,
        "references_read": 10,
        "linked_to_records": 1,
        "linked_to_cited_works": 3,
        "repeated": 4,
        "self_references": 1,
        "unusable": 1,
    }


def test_nothing_gives_an_empty_corpus():
    ingested = added(Batch.of(), Batch.of())
    assert all(table.is_empty() for table in ingested.corpus.tables().values())


def test_the_order_and_names_of_files_do_not_matter():
    links = make_batch(links=[("S1", "z"), ("S1", "y")])
    turned = make_batch(links=[("S1", "y"), ("S1", "z")])
    one = build(Batch.concat([wos("a"), scopus(), links])).corpus
    assert_same(one, build(Batch.concat([turned, scopus(), wos("z"), wos("copy")])).corpus)


def test_adding_a_file_again_changes_nothing():
    once = added(wos(), scopus())
    twice = extend(once.corpus, once.state, wos())
    assert_same(once.corpus, twice.corpus)
    assert twice.account == once.account
    renamed = extend(once.corpus, once.state, wos("copy"))
    assert_same(once.corpus, renamed.corpus)
    assert renamed.account.merged_by_file == {"copy": 1, "scopus.txt": 1}


def test_a_file_exported_again_with_references_adds_them():
    ingested = added(make_batch(TIDES | {"key": "WOS:2"}), wos())
    assert (ingested.corpus.record_count, ingested.corpus.citations.height) == (1, 3)


def test_old_references_resolve_to_new_records():
    citer = {"key": "W1", "references": ["W2", "10.1234/tides", "W3", WOS_LIST[0]]}
    later = [{"key": "W2"}, TIDES | {"key": "W4"}, DUNES | {"key": "W0"}]
    corpus = added(make_batch(citer, source="table"), make_batch(*later, source="openalex")).corpus
    assert corpus.documents["key"].to_list() == ["W1", "W0", "W2", "W4", "W3"]
    assert corpus.citations.rows() == [(0, 1), (0, 2), (0, 3), (0, 4)]


@pytest.mark.parametrize("make", [lambda *b: build(Batch.concat(b)), added])
def test_a_list_of_bare_ids_does_not_double_a_list_of_named_works(make):
    records = [TIDES | {"key": "W1", "references": ["W2", "W7", "W8"]}, {"key": "W2"}]
    corpus = make(wos(), make_batch(*records, source="openalex")).corpus
    cited = {cited for _, cited in links_by_key(corpus)}
    assert len(cited) == 4
    assert {key for key in cited if len(key) == 2} == {"W2"}


def test_an_edge_list_alone_makes_records_of_all_nodes():
    corpus = build(make_batch(links=[("10", "9"), ("9", "010"), ("9", "9"), ("10", "9")])).corpus
    assert corpus.records["key"].to_list() == ["9", "10", "010"]
    assert corpus.citations.rows() == [(0, 2), (1, 0)]


def test_an_edge_list_beside_a_table_joins_by_id_or_doi():
    links = [("a", "x"), ("b", "10.1234/tides"), ("a", "b")]
    corpus = build(make_batch(TIDES | {"key": "a"}, source="table", links=links)).corpus
    assert corpus.documents.select("key", "is_record").rows() == [
        ("a", True),
        ("b", True),
        ("x", False),
    ]
    assert links_by_key(corpus) == {("a", "x"), ("b", "a"), ("a", "b")}


def test_an_edge_list_keeps_its_nodes_beside_a_table_of_other_records():
    corpus = added(make_batch(links=[("a", "b")]), make_batch({"key": "c"}, source="table")).corpus
    assert corpus.records["key"].to_list() == ["a", "b", "c"]


def test_a_later_table_describes_the_nodes_of_an_edge_list():
    table = make_batch(DUNES | {"key": "b"}, {"key": "c"}, source="table")
    corpus = added(make_batch(links=[("a", "b"), ("a", "x")]), table).corpus
    assert corpus.records.select("key", "title").rows() == [
        ("a", None),
        ("b", "Dunes"),
        ("c", None),
    ]


def test_a_corpus_without_state_can_be_extended():
    corpus = make_corpus(2, [(0, 2), (1, 3)], cited_works=2)
    ingested = extend(
        corpus, {}, make_batch({"key": "d3", "references": ["d0", "d2"]}, source="table")
    )
    check_invariants(ingested)
    assert links_by_key(ingested.corpus) == {("d0", "d2"), ("d1", "d3"), ("d3", "d0"), ("d3", "d2")}


def test_a_state_of_format_1_keeps_its_links_and_parts_what_was_wrongly_merged():
    corpus = Corpus.of(
        documents=pl.DataFrame(
            {
                "doc_id": [0, 1, 2],
                "key": ["CNKI:0", "WOS:2", WOS_LIST[1]],
                "title": ["Tides", "Reeds", None],
                "reference": [None, None, WOS_LIST[1]],
                "is_record": [True, True, False],
            }
        ),
        citations=pl.DataFrame({"citing_id": [1, 1], "cited_id": [0, 2]}),
        abstracts=pl.DataFrame({"doc_id": [1], "abstract": "On reeds."}),
    )
    stated = {"key": ["CNKI:0", "CNKI:0", "WOS:2"], "title": ["Tides", "Walls", "Reeds"]}
    versions = pl.DataFrame(stated | {"doc_id": [0, 0, 1], "source": "wos", "file": "wos.txt"})
    totals = {"repeated": 1, "self_references": 0, "unusable": 2, "references_read": 5}
    old = {
        "versions": conform(versions, VERSIONS).drop("row", "line", "abstract"),
        "totals": pl.DataFrame(totals),
    }
    state, tables = from_format_1(corpus, old, ["wos.txt"])
    assert tables["duplicates"].select("key", "other_title").rows() == [("CNKI:0", "Walls")]

    grown = extend(
        corpus, state, make_batch({"key": "WOS:3", "references": WOS_LIST[2:3]}, file="b")
    )
    check_invariants(grown)
    assert grown.corpus.records["title"].to_list() == ["Tides", "Reeds", None, "Walls"]
    assert grown.corpus.citations.rows() == [(1, 0), (1, 4), (2, 4)]
    assert grown.corpus.abstracts.rows() == [(1, "On reeds.")]
    assert set(grown.corpus.identifiers["scheme"]) == {"wos"}
    assert grown.account.references_read == 6
    assert find_records(grown.corpus, pl.Series(["CNKI:0"])).to_list() == [0]


def paper(number):
    return {
        "key": f"WOS:{number}",
        "authors": [f"Author{'abcdefghijkl'[number] * 3}, A"],
        "year": 2000 + number % 2,
        "venue": "Acta Maris",
        "volume": "3",
        "first_page": str(10 * number + 2),
        "doi": f"10.1234/{number}",
    }


def cite(number, with_doi):
    work = paper(number)
    name = work["authors"][0].replace(",", "")
    text = f"{name}, {work['year']}, ACTA MAR, V3, P{work['first_page']}"
    return f"{text}, DOI {work['doi']}" if with_doi else text


references = st.lists(st.tuples(st.integers(0, 11), st.booleans()), max_size=5)
files = st.lists(st.dictionaries(st.integers(0, 7), references, max_size=4), min_size=1, max_size=3)


@settings(max_examples=12)
@given(files)
def test_building_and_adding_both_give_the_links_that_were_meant(files):
    batches = [
        make_batch(
            *(paper(n) | {"references": [cite(*r) for r in cited]} for n, cited in file.items()),
            file=str(index),
        )
        for index, file in enumerate(files)
    ]
    meant = {(n, m) for file in files for n, cited in file.items() for m, _ in cited if n != m}
    for ingested in (build(Batch.concat(batches)), added(*batches)):
        check_invariants(ingested)
        numbers = ingested.corpus.documents["first_page"].cast(pl.Int32) // 10
        links = [(numbers[a], numbers[b]) for a, b in ingested.corpus.citations.rows()]
        assert sorted(links) == sorted(meant)


def by_key(corpus):
    """Every table that does not tell of files or of history, with keys in place of numbers."""
    keys = corpus.documents["key"]
    tables = {"citations": links_by_key(corpus)}
    for name, table in corpus.tables().items():
        if "doc_id" in table.columns and name not in ("duplicates", "former_keys"):
            keyed = table.with_columns(doc_id=keys.gather(table["doc_id"]))
            tables[name] = keyed.sort("doc_id", maintain_order=True).rows()
    return tables


TITLE = "Tidal memory in the salt marshes"
versions = st.fixed_dictionaries(
    {
        "title": st.sampled_from([TITLE, f"{TITLE} I", f"{TITLE} II", "Dunes", None]),
        "key": st.sampled_from(["1", "2", None]),
        "doi": st.sampled_from(["10.1234/a", "10.1234/a.v1", "10.1234/3", None]),
        "year": st.sampled_from([2011, 2012]),
        "type": st.sampled_from(["article", "preprint"]),
        "authors": st.just(["Quill, Ada"]),
        "references": st.lists(st.sampled_from([*WOS_LIST, "1", "10.1234/a"]), max_size=3),
    }
)
sourced = st.tuples(st.sampled_from(["wos", "table"]), st.lists(versions, min_size=1, max_size=3))


@settings(max_examples=20)
@given(st.lists(sourced, min_size=2, max_size=3))
def test_adding_gives_what_building_gives_and_every_key_still_finds_its_record(files):
    batches = [
        make_batch(*records, source=source, file=str(index))
        for index, (source, records) in enumerate(files)
    ]
    grown = added(*batches).corpus
    assert by_key(grown) == by_key(build(Batch.concat(batches[::-1])).corpus)
    first_keys = build(batches[0]).corpus.records["key"]
    assert find_records(grown, first_keys).null_count() == 0


def test_new_evidence_joins_two_old_records():
    place = DUNES | {"title": TITLE}
    old = build(make_batch({"doi": "10.1234/a"}, place, {"key": "last" * 9}, source="ris"))
    grown = extend(old.corpus, old.state, make_batch(place | {"key": "W", "doi": "10.1234/a"}))
    assert grown.origins.to_list() == [0, 2]
    assert grown.corpus.records["key"].to_list() == ["W", "last" * 9]
    assert find_records(grown.corpus, old.corpus.records["key"]).to_list() == [0, 0, 1]


def test_a_key_stays_with_its_record_when_another_table_has_the_same_id():
    tables = [
        make_batch({"key": "1", "title": t}, source="table", file=t) for t in ("Tides", "Ash")
    ]
    corpus = added(*tables).corpus
    assert corpus.records["title"].gather(find_records(corpus, pl.Series(["1"]))).item() == "Tides"


def test_files_of_one_name_are_counted_apart(tmp_path):
    rows = "doi,title\n10.1234/a,Tides\n10.1234/b,Dunes\n"
    for folder in "abc":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "saved.csv").write_text(rows)
    with ZipFile(tmp_path / "c/saved.zip", "w") as archive, pytest.warns(match="Duplicate"):
        archive.writestr("saved.csv", rows)
        archive.writestr("saved.csv", rows)
    ingested, reports = build(Batch.of()), []
    for name in ["a/saved.csv", "b/saved.csv", "a/saved.csv", "c"]:
        ingested = extend(ingested.corpus, ingested.state, read([tmp_path / name]))
        reports += ingested.files
    names = [report.name for report in reports]
    assert names[:3] == ["saved.csv", "b/saved.csv", "c/saved.csv"]
    assert len(set(names)) == 5
    assert ingested.account.merged_by_file == dict.fromkeys(names[1:], 2)
    assert reports[-1].path == str((tmp_path / "c/saved.zip").resolve())


@pytest.mark.parametrize(
    "names",
    [
        ("mcda/mcda_wos.bib", "mcda/mcda_scopus.bib.gz"),
        ("data-science-education/wos.txt", "data-science-education/scopus.csv.gz"),
        ("asm/savedrecs.txt", "asm/scopus_export.csv.gz"),
    ],
)
def test_real_exports_give_the_same_added_in_either_order(real_data, names):
    paths = [real_data / "exports/same-topic" / name for name in names]
    whole, batches = build(read(paths)), [read([path]) for path in paths]
    for grown in (added(*batches), added(*batches[::-1])):
        assert grown.account == whole.account
        assert by_key(grown.corpus) == by_key(whole.corpus)
