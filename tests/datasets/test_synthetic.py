import numpy as np
import polars as pl
import pytest

from bibclust.datasets.synthetic import generate
from bibclust.errors import InputError


@pytest.fixture(scope="module")
def collection():
    return generate(6000, cited_works=3000, abstracts=True)


def test_a_seed_fixes_every_table():
    first, again, other = (generate(300, seed=seed).corpus().tables() for seed in (1, 1, 2))
    assert all(first[name].equals(again[name]) for name in first)
    assert not first["citations"].equals(other["citations"])


def test_topics_are_nested(collection):
    fine, middle, broad = collection.topics
    assert [len(set(level)) for level in collection.topics] == [100, 22, 5]
    assert len(set(zip(fine, middle, broad, strict=True))) == 100
    assert len(set(zip(middle, broad, strict=True))) == 22


def test_citations_go_back_in_time_and_are_skewed(collection):
    corpus = collection.corpus()
    links, year = corpus.citations, corpus.documents["year"]
    assert links.equals(links.unique().sort(pl.all()))
    assert links.height == pytest.approx(60_000, rel=0.03)
    assert (year.gather(links["cited_id"]) <= year.gather(links["citing_id"])).all()
    assert (links["citing_id"] != links["cited_id"]).all()
    assert links["citing_id"].max() < corpus.record_count == 6000
    cited = np.bincount(links["cited_id"], minlength=9000)
    assert cited[6000:].min() == 1
    assert np.sort(cited)[-900:].sum() > 0.4 * links.height


@pytest.mark.parametrize(("mixing", "low", "high"), [(0, 1, 1), (0.4, 0.45, 0.6), (1, 0, 0.25)])
def test_mixing_sets_the_share_of_links_within_a_topic(mixing, low, high):
    collection = generate(6000, mixing=mixing)
    citing, cited = (collection.topics[0][end] for end in collection.citations)
    assert low <= np.mean(citing == cited) <= high


def test_people_are_dense_and_some_share_a_name(collection):
    corpus = collection.corpus()
    written, cited = corpus.authorships, corpus.cited_authorships
    assert not written.select("doc_id", "author_id").is_duplicated().any()
    assert set(written["author_id"]) == set(range(written["author_id"].n_unique()))
    assert {*written["author_id"], *cited["author_id"]} == set(corpus.authors["author_id"])
    assert corpus.authors["name"].is_duplicated().any()
    assert corpus.authors["key"].is_unique().all()
    assert written.filter(position=1)["name"].equals(corpus.records["first_author"])


def test_written_files_hold_the_collection(collection, tmp_path):
    table, edges = map(pl.read_csv, collection.write(tmp_path))
    assert table["title"].equals(collection.corpus().records["title"])
    assert table["abstract"].str.count_matches(" ").unique().to_list() == [119]
    assert edges.row(0) == tuple(f"d{end}" for end in collection.citations.row(0))
    assert edges.height == collection.citations.height
    alone = collection.write(tmp_path / "links", links_only=True)
    assert alone == list((tmp_path / "links").iterdir())


def test_one_document_is_the_least():
    assert generate(1).corpus().citations.is_empty()
    with pytest.raises(InputError):
        generate(0)
