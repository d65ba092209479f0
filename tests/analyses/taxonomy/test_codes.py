import polars as pl
import pytest

from bibclust.analyses.taxonomy.choice import choose
from bibclust.analyses.taxonomy.codes import gather_codes, match_categories
from bibclust.analyses.taxonomy.sources import named
from support.corpora import make_corpus
from support.taxonomies import taxonomy_of, topic_project


def coded(*rows, records=None, links=()):
    """From rows of a doc_id, a scheme, a code and its path."""
    table = pl.DataFrame(rows, ["doc_id", "scheme", "code", "path"], orient="row")
    return make_corpus(records or table["doc_id"].max() + 1, links, categories=table)


def matches(corpus, taxonomy):
    found = match_categories(corpus.categories, taxonomy).filter("is_known")
    return dict(
        zip(found["code"], taxonomy.concepts["node_id"].gather(found["concept"]), strict=True)
    )


def test_a_code_finds_its_narrowest_known_concept():
    corpus = coded(
        (0, "s", "a1", ["Other"]), (1, "s", "7", ["A", "A2", "New"]), (2, "s", "8", ["Nowhere"])
    )
    taxonomy = taxonomy_of(a="", a1="a", a2="a", b="")
    assert matches(corpus, taxonomy) == {"a1": "a1", "7": "a2", "8": None}


def test_codes_tied_to_a_scheme_match_no_other():
    corpus = coded((0, "cacm", "4.22", ["4", "4.2", "4.22"]), (0, "own", "4.2", ["4.2"]))
    assert matches(corpus, named("computing-1976", corpus)) == {"4.22": "software.languages"}


def test_a_foreign_scheme_counts_only_as_text():
    corpus = coded(*[(0, "s", code, [code]) for code in ["a", "w", "x", "y", "z"]])
    codes = gather_codes(corpus, taxonomy_of(a="", b=""))
    assert codes.votes.nnz == 0
    assert codes.tags["keyword"].to_list() == ["a", "w", "x", "y", "z"]


def test_codes_spread_both_ways_along_citations():
    corpus = coded(
        (0, "s", "a", ["a"]),
        (3, "s", "b", ["b"]),
        records=6,
        links=[(1, 0), (1, 2), (0, 3), (4, 3)],
    )
    votes = gather_codes(corpus, taxonomy_of(a="", b="")).votes.toarray()
    assert votes.tolist() == [[1, 0], [0.5, 0], [0.5, 0], [0, 1], [0, 0.5], [0, 0]]


def test_a_code_on_every_record_yields_to_their_others():
    corpus = coded(*[(i, "s", "a", ["a"]) for i in range(4)], (0, "s", "b", ["b"]))
    votes = gather_codes(corpus, taxonomy_of(a="", b="")).votes.toarray()
    assert votes[:2].ravel() == pytest.approx([0.15 / 0.9, 0.75 / 0.9, 1, 0])


def test_the_records_paths_make_a_taxonomy():
    corpus = coded(
        (0, "openalex", "T1", ["Life", "Bees"]),
        (1, "openalex", "T2", ["Life", "Sheep"]),
        (1, "openalex", "T3", ["Matter", "Glass"]),
        (1, "categories", "Life > Bees", ["Life > Bees"]),
        (1, "mesh", "D1", ["Humans"]),
        (1, "mesh", "D2", ["Honey"]),
    )
    concepts = named("openalex", corpus).concepts
    assert concepts["node_id"].to_list() == ["Life", "T1", "T2", "Matter", "T3"]
    assert named("categories", corpus).concepts["path"].to_list() == [["Life"], ["Life", "Bees"]]
    assert named("mesh", corpus).concepts["label"].to_list() == ["Honey"]


def test_web_of_science_categories_lie_under_oecd_fields():
    corpus = coded(*[(0, "wos", name, [name]) for name in ("ASTRONOMY & ASTROPHYSICS", "Novel")])
    parents = dict(named("wos", corpus).concepts.select("node_id", "parent_id").rows())
    assert (parents["ASTRONOMY & ASTROPHYSICS"], parents["Novel"]) == ("1.3", "other")


def test_the_scheme_that_says_most_is_chosen():
    rows = [(i, "coarse", "ab"[i % 2], ["ab"[i % 2]]) for i in range(8)]
    rows += [(i, "fine", str(i), ["Top", str(i)]) for i in range(6)]
    rows += [(i, "constant", "x", ["x"]) for i in range(8)]
    assert choose(coded(*rows), None) == (
        "fine",
        "75% of the records carry its codes, 6 different ones.",
    )


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (["Parsing precedence grammars", "Paging and deadlock"], "computing-1976"),
        (["Predatory journals", "The h-index and the impact factor"], "science-studies"),
        (["Surgery for cancer patients", "Irrigation of crops"], "oecd"),
    ],
)
def test_without_codes_the_words_choose(tmp_path, titles, expected):
    assert topic_project(tmp_path, *titles).mapping().name == expected


@pytest.mark.parametrize("scheme", ["categories", "wos"])
def test_spellings_of_a_category_are_one_concept(scheme):
    spellings = ["Art & Design", "Art & Design", "art and design", "Law"]
    corpus = coded(*[(i, scheme, name, [name]) for i, name in enumerate(spellings)])
    assert matches(corpus, named(scheme, corpus)) == {
        "Art & Design": "Art & Design",
        "art and design": "Art & Design",
        "Law": "Law",
    }
