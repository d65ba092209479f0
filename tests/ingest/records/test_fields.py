import pytest

from bibclust.ingest.batch import Batch
from bibclust.ingest.build import build, extend
from support.batches import make_batch

WOS = make_batch(
    {
        "key": "WOS:1",
        "doi": "10.1234/a",
        "title": "TIDAL MEMORY",
        "abstract": "Short.",
        "volume": "12",
        "times_cited": 4,
        "authors": [("QUILL, A", "rid:Q-1"), ("WANG, L", "orcid:1"), ("WANG, Y", "orcid:2")],
        "affiliations": [{"institution": "Univ Harbour", "country": "NZ", "position": 1}],
        "keywords": [{"keyword": "TIDES", "by_author": False}],
        "categories": [{"scheme": "wos", "code": "Oceanography"}],
    }
)
SCOPUS = make_batch(
    {
        "key": "2-s2.0-1",
        "doi": "10.1234/a",
        "title": "Tidal memory",
        "abstract": "A longer abstract.",
        "volume": "12",
        "issue": "3",
        "times_cited": 7,
        "authors": [("Marsh, Carl",), ("Wang, Li", "scopus:1"), ("Wang, Yu",), ("Quill, Ada",)],
        "affiliations": [{"institution": "Harbour University"}],
        "keywords": [{"keyword": "tides", "by_author": True}, {"keyword": "salt"}],
    },
    source="scopus",
)


def at_once():
    return build(Batch.concat([SCOPUS, WOS]))


def by_adding():
    first = build(WOS)
    return extend(first.corpus, first.state, SCOPUS)


@pytest.fixture(scope="module", params=[at_once, by_adding])
def corpus(request):
    return request.param().corpus


def test_each_field_comes_from_a_version_that_has_it(corpus):
    fields = corpus.records.select("key", "title", "issue", "times_cited", "first_author")
    assert fields.rows() == [("WOS:1", "Tidal memory", "3", 7, "Marsh, Carl")]
    assert corpus.abstracts.rows() == [(0, "A longer abstract.")]


def test_the_fullest_byline_gets_the_ids_of_all(corpus):
    assert corpus.authorships.select("name", "ids").rows() == [
        ("Marsh, Carl", []),
        ("Wang, Li", ["orcid:1", "scopus:1"]),
        ("Wang, Yu", ["orcid:2"]),
        ("Quill, Ada", ["rid:Q-1"]),
    ]


def test_an_affiliation_is_listed_once_and_follows_its_author(corpus):
    assert corpus.affiliations.select("position", "institution").rows() == [(4, "Univ Harbour")]


def test_ids_counts_and_terms_are_pooled(corpus):
    assert sorted(corpus.identifiers["value"]) == ["10.1234/a", "2-s2.0-1", "WOS:1"]
    assert sorted(corpus.outside_citations.rows()) == [(0, "scopus", 7), (0, "wos", 4)]
    assert corpus.keywords.rows() == [(0, "tides", True), (0, "salt", None)]
    assert corpus.categories["code"].to_list() == ["Oceanography"]
