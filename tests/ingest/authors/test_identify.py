import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bibclust.core.corpus import Corpus
from bibclust.datasets.synthetic import generate
from bibclust.ingest.authors import identify, identify_again
from bibclust.ingest.authors.mentions import mentions_of
from bibclust.ingest.build import build, extend
from bibclust.ingest.readers import read
from support.batches import make_batch
from support.bylines import first_authors, with_bylines

ORCID, OTHER = "orcid:0000-0001-0000-0001", "orcid:0000-0001-0000-0002"


@pytest.mark.parametrize(
    ("bylines", "expected"),
    [
        (["Zörbel, Egon", "Zoerbel, Egon", "ZORBEL, E"], "aaa"),
        (["Van den Quill, Jan", "VANDENQUILL J", "Jan van den Quill"], "aaa"),
        (["Quill, Egon", "Quill, Eva", "Quill, E."], "abc"),
        (["Quill, Egon", "Quill, Eva; Marsh, Ivo", "Quill, E.; Marsh, I."], "abb"),
        (["Quill-Marsh, Egon", "Quill, Eva", "Quill Marsh, E."], "aba"),
        (["Quill-Marsh, Egon", "Quill, Egon"], "aa"),
        (["Quill, William; Marsh, Ivo", "Quill-Reed, Willian; Marsh, Ivo"], "aa"),
        (["Quill II, John", "John A. Quill II", "Quill, John, III"], "aab"),
        (["Quill, John, Jr.", "Quill, John, Sr."], "ab"),
        (["Quill, Ada; Marsh, Ivo", "Ada, Quill; Marsh, Ivo", "Quill, Mary Ada"], "aab"),
        (["Quill, Constanza; Marsh, Ivo", "Quill, Costanza; Marsh, Ivo"], "aa"),
        (["Quill, Daniel; Marsh, Ivo", "Quill, Daniela"], "ab"),
        ([f"Quill, Ada={ORCID}", f"Marsh, Ada={ORCID}", "Marsh, Ada"], "aaa"),
        ([f"Quill, Ada={ORCID}", f"Quill, Ada={OTHER}"], "ab"),
        ([f"Quill, Ada={ORCID}=scopus:1", f"Quill, A.={ORCID}=scopus:2", "Q, A=scopus:2"], "aaa"),
        (["Quill, Ada=openalex:A1; Marsh, Ivo", "Quill, Ada=openalex:A2; Marsh, Ivo"], "aa"),
        (["Wang, Wei=openalex:A1; Marsh, Ivo", "Wang, Wei=openalex:A2; Marsh, Ivo"], "ab"),
        (["Quill, Ada=rid:A-1", "Quill, Ada=rid:B-2"], "aa"),
    ],
)
def test_who_is_one_person(bylines, expected):
    assert first_authors(identify(with_bylines(*bylines))) == expected


def test_namesakes_are_told_apart_by_coauthors_and_addresses():
    north, south = ("Harbin Polar Institute", "CN"), ("Otago Marine School", "NZ")
    bylines = ["Wang, Wei; Marsh, Ivo", "Wang, Wei; Quill, Ada", "Wang W; Marsh I", "Wei Wang"]
    corpus = identify(with_bylines(*bylines, places=[north, south, north, south]))
    assert first_authors(corpus) == "abab"


@pytest.mark.parametrize(("addresses", "expected"), [(3, "aa"), (50, "ab")])
def test_a_long_list_of_nobodys_addresses_is_no_evidence(addresses, expected):
    rows = [(doc_id, f"Inlet{n} Station") for doc_id in (0, 1) for n in range(addresses)]
    places = pl.DataFrame(rows, ["doc_id", "affiliation"], orient="row")
    tables = with_bylines("Wang, W.", "Wang, W.").tables() | {"affiliations": places}
    assert first_authors(identify(Corpus.of(**tables))) == expected


def test_a_record_has_a_person_once_and_anonymous_is_nobody():
    twice = f"Quill, Ada={ORCID}; Quill, Ada={ORCID}"
    corpus = identify(with_bylines(twice, "[Anonymous]", cited=["[Anonymous]"]))
    assert corpus.authorships.select("doc_id", "author_id").rows() == [(0, 0), (0, 1)]
    assert corpus.cited_authorships.is_empty()


def test_a_person_has_their_fullest_name_their_orcid_and_a_key():
    corpus = identify(with_bylines("QUILL, A", "QUILL, A", f"Quill, Ada={ORCID}", cited=["Moor B"]))
    assert corpus.authors.drop("person_id").rows() == [
        (0, "Quill, Ada", "0000-0001-0000-0001", "QUILL, A @ d0"),
        (1, "Moor B", None, "Moor B @ d3"),
    ]


def test_cited_authors_join_a_writer_only_where_that_is_safe():
    cited = ["QUILL A", "Quill Ada", "Quill Agnes", "Wang W", "Wang W", "Moor BT", "Moor B. T."]
    cited += ["Wang W"] * 4
    corpus = with_bylines("Quill, Ada", "Wang, Wei", "Quill, A.", cited=cited, links=[(1, 6)])
    assert first_authors(identify(corpus)) == "aba" + "aacbdee" + "dddd"


@pytest.mark.parametrize("corpus", [Corpus.of(), with_bylines("[Anonymous]")])
def test_no_names_give_no_people(corpus):
    assert identify(corpus).authors.is_empty()


def test_names_in_references_alone():
    assert first_authors(identify(with_bylines("-", cited=["Moor B", "MOOR B", "Li X"]))) == "aab"


def test_a_collaboration_keeps_its_members():
    members = generate(3000).corpus().authors["name"].unique().sort().head(2000)
    corpus = identify(with_bylines(*["; ".join(members)] * 3))
    assert corpus.authorships["author_id"].to_list() == [*range(2000)] * 3


@pytest.fixture(scope="module")
def planted():
    return generate(3000, cited_works=2000).corpus()


def test_planted_people_are_found_whatever_the_threads_batches_and_row_order(planted, monkeypatch):
    found = identify(planted)
    both = found.authorships.with_columns(truth=planted.authorships["author_id"])
    right = pl.len().over("author_id", "truth")
    for group in ("author_id", "truth"):
        assert both.select((right / pl.len().over(group)).mean()).item() > 0.95
    monkeypatch.setenv("BIBCLUST_THREADS", "1")
    monkeypatch.setattr("bibclust.ingest.authors.batches._BATCH", 500)
    monkeypatch.setattr("bibclust.names.comparing._PAIRS_AT_ONCE", 2000)
    backwards = {name: planted.table(name).reverse() for name in ("authorships", "affiliations")}
    again = identify(Corpus.of(**planted.tables() | backwards))
    assert all(
        again.table(name).equals(table)
        for name, table in found.tables().items()
        if "author" in name
    )


def people(corpus):
    """Who has which mentions, in terms that do not depend on any numbering."""
    mentions = mentions_of(corpus)
    mentions = mentions.with_columns(corpus.documents["key"].gather(mentions["doc_id"]))
    place = pl.concat_str("key", "position", separator=":", ignore_nulls=True)
    owned = mentions.group_by("person").agg(place.sort()).sort("person")
    return sorted(zip(owned["key"].to_list(), *corpus.authors["name", "orcid"], strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_records_plays_no_part(planted, seed):
    ordered = planted.part(np.arange(planted.record_count))
    shuffled = planted.part(np.random.default_rng(seed).permutation(planted.record_count))
    assert people(identify(shuffled)) == people(identify(ordered))


def added(first, second):
    ingested = build(first)
    before = identify(ingested.corpus)
    return identify_again(extend(before, ingested.state, second).corpus, [], before).corpus


NAMES = ["Quill, Ada", "Quill, A.", "Quill, Alan", "QUILL A", "Wang, Wei", "Wang, W.", "Wang, Wen"]


@settings(max_examples=8)
@given(
    st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3), min_size=2, max_size=9),
    st.randoms(),
)
def test_adding_gives_the_people_of_one_run(bylines, random):
    records = [
        {
            "key": f"k{n}",
            "authors": names,
            "references": [f"{random.choice(NAMES)[:7]}, 1990, X{n}"],
        }
        for n, names in enumerate(bylines)
    ]
    at_once = identify(build(make_batch(*records)).corpus)
    random.shuffle(records)
    assert people(added(make_batch(*records[::2]), make_batch(*records[1::2]))) == people(at_once)


def test_adding_real_exports_gives_the_people_of_one_run(real_data):
    folder = real_data / "exports/same-topic/asm"
    files = [
        folder / name for name in ("scopus_export.csv.gz", "savedrecs.txt", "lens-export2.csv")
    ]
    at_once = people(identify(build(read(files)).corpus))
    assert people(added(read(files[:1]), read(files[1:]))) == at_once
    assert people(added(read(files[1:]), read(files[:1]))) == at_once
