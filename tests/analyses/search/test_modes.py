import numpy as np
import pytest

from bibclust import Project
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import parse
from bibclust.analyses.search.request import resolve
from bibclust.core.tree import ClusterTree
from bibclust.datasets.synthetic import generate
from bibclust.errors import InputError
from bibclust.ingest.vectors import citation_vectors, weighted
from support.corpora import make_corpus
from support.searchable import found, library, project_with_tree
from support.thesis import DOCUMENTS, Q1, P, Q, thesis_tree

MODES = ["ranked", "exact", "serial", "basic", "narrow", "broad"]


@pytest.fixture(scope="module")
def project():
    return library()


@pytest.fixture(scope="module")
def thesis():
    titles = [" ".join(f"term{term}" for term in terms) for terms in DOCUMENTS.values()]
    return project_with_tree(make_corpus(11, titles=titles), thesis_tree())


@pytest.mark.parametrize("mode", [*MODES, "recall"])
def test_a_mask_applies_before_the_cut_and_leaves_the_weights(thesis, mode):
    index, query = search_index(thesis.study), parse(f"term{min(Q)}")
    serial = respond(index, resolve(index, query), mode="serial")
    last = serial.records[-1]
    assert len(serial.records) > 1
    masked = respond(index, resolve(index, query, within=np.arange(11) == last), mode=mode, top=1)
    assert masked.records.tolist() == [last]
    if mode not in ("ranked", "exact"):
        assert masked.scores[0] == serial.scores[-1]


def test_results_name_their_cluster(project):
    row = project.search("quicksort").row(0, named=True)
    assert (row["key"], row["title"], row["score"]) == ("d3", "Quicksort analysed", 1)
    assert (row["cluster_id"], row["cluster_label"]) == (2, project.cluster(2)["label"])
    assert project.search("spectra").select("cluster_id", "cluster_label").rows() == [(None, None)]


@pytest.mark.parametrize(
    ("query", "records"),
    [
        ("pivot", {3}),
        ("schedule", {7}),
        ("oster", {4, 5}),
        ("Mossbauer", {9}),
        ("器学", {9}),
        ("68", {5}),
        ("quick* polyph*", {2, 3}),
        ("sorting -tape", {1, 6}),
        ("sharing -time-sharing", {8}),
        ("sorting -nowhere unheard", {0, 1, 6}),
    ],
)
def test_words(project, query, records):
    assert set(found(project, query)) == set(found(project, query, mode="serial")) == records


def test_weights_decide_the_order(project):
    assert found(project, "networks^3 memory") == [1, 8]
    assert found(project, "networks memory^3") == [8, 1]


def test_exact_mode_needs_every_word(project):
    assert found(project, "parse sort", mode="exact") == [6]
    assert found(project, "pars* 60", mode="exact") == [4]
    assert found(project, "parse unheard", mode="exact") == []


@pytest.mark.parametrize(
    "query", ["10.5555/P1", "https://doi.org/10.5555/p1", "key:D1", "key:pmid:4711"]
)
def test_identifiers_are_looked_up(project, query):
    assert found(project, query) == [1]


@pytest.mark.parametrize(
    ("author", "records"),
    [
        ("quill", [6, 1, 2, 0]),
        ("Quill, A.", [2, 0]),
        ("Boris Quill", [6, 1]),
        ("quill b", [6, 1]),
        ("van der Plume", [3, 7]),
        ("Plume", [3, 7]),
        ("Oester D", [5, 4]),
        ("https://orcid.org/0000-0002-1825-009x", [6, 1]),
        (4, [9, 8]),
    ],
)
def test_an_author_alone_lists_papers_newest_first(project, author, records):
    assert found(project, author=author) == records


@pytest.mark.parametrize("mode", MODES)
def test_filters_hold_in_every_mode(project, mode):
    assert found(project, "sorting", years="1973-", mode=mode) == [6]
    assert found(project, "sorting", author="Ada Quill", mode=mode) == [0]
    assert found(project, "sorting", cluster=3, mode=mode) == [6]
    assert found(project, "sorting", cluster=1, mode=mode) == []
    assert found(project, "sharing year:-2000", mode=mode) == [7]


@pytest.mark.parametrize("mode", MODES)
def test_an_unplaced_record_is_found(project, mode):
    assert found(project, "spectra", mode=mode) == [9]


@pytest.mark.parametrize("mode", ["ranked", "serial"])
def test_like_ranks_by_the_cosine_of_citation_vectors(mode):
    corpus = generate(200, cited_works=100).corpus()
    project = project_with_tree(corpus, ClusterTree.from_partitions([np.arange(200) // 20]))
    vectors = weighted(citation_vectors(corpus)).toarray()
    query = vectors[150] + vectors[90]
    cosines = vectors @ query / np.linalg.norm(query)
    cosines[[150, 90]] = 0
    result = project.search(like=[150, "d90"], mode=mode, top=200)
    assert sorted(result["doc_id"]) == np.flatnonzero(cosines).tolist()
    assert result["score"].to_numpy() == pytest.approx(cosines[result["doc_id"]], rel=1e-5)
    assert result["score"].is_sorted(descending=True)


def test_like_takes_a_title_or_a_cited_work(project):
    assert found(project, like="time sharing SYSTEMS") == [8]
    assert set(found(project, like="10.5555/p10")) == {0, 1, 3}


def test_a_paper_without_links_is_compared_by_its_words(thesis):
    assert found(thesis, like=9) == [0, 1, 2, 6]


def test_words_and_a_paper_add_up(project):
    assert set(found(project, "memory", like=4)) == {5, 6, 8}


def test_tree_modes_return_one_class(thesis):
    def numbers(query, **options):
        return sorted(doc_id + 1 for doc_id in found(thesis, query, **options))

    assert numbers("term3 term5 term8", mode="basic", nmax=8) == Q
    assert numbers("term3 term5 term8", mode="basic", top=8) == Q
    assert numbers("term3 term5 term8", mode="narrow") == Q1
    assert numbers("term7 term10 term15 term16", mode="narrow") == P
    assert numbers("term10 term5", mode="broad", breadth=2) == [4, 5, 7, 8, 9]


def test_comparisons_count_centroids_and_records(thesis):
    def comparisons(mode):
        index = search_index(thesis.study)
        return respond(index, resolve(index, parse("term3 term5")), mode=mode).comparisons

    assert (comparisons("narrow"), comparisons("serial")) == (2 + 2 + len(Q1), 11)


def test_recall_ranks_every_record_of_a_cluster(project):
    result = project.search("networks", mode="recall", cluster=2)
    assert result["doc_id"].to_list() == [1, 0, 2, 3]
    assert result["score"][1:].to_list() == [0, 0, 0]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" ", {}, "is empty"),
        ("the of", {}, "too common"),
        ("-tape", {}, "only words to avoid"),
        ("qiucksort", {}, "Did you mean: quicksort"),
        ("zzzz", {"years": 1961}, "No record has any word"),
        ("10.5555/none", {}, "has no paper"),
        ("10.5555/p10", {}, "has no record"),
        ("", {"like": 12}, "has no paper"),
        ("", {"like": -1}, "has no paper"),
        ("", {"author": "Quill, Zed"}, "No record has the author"),
        ("", {"author": "?"}, "No record has the author"),
        ("", {"author": -1}, "No record has the author"),
        ("tape", {"cluster": 99}, "no cluster 99"),
        ("tape", {"mode": "wide"}, "Known: ranked"),
        ("tape", {"top": 0}, "at least 1"),
        ("tape", {"nmax": 3}, "only with --mode basic"),
    ],
)
def test_mistakes_get_advice(project, query, options, message):
    with pytest.raises(InputError, match=message):
        project.search(query, **options)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("count", [1, 3])
def test_identical_records_without_a_tree(mode, count):
    corpus = make_corpus(count, titles=["Tape sorting"] * count)
    project = project_with_tree(corpus, ClusterTree.from_partitions([np.full(count, -1)]))
    assert found(project, "tape", mode=mode) == list(range(count))


def test_no_records():
    project = Project.from_corpus(make_corpus(0))
    with pytest.raises(InputError, match="no titles"):
        project.search("tape")


@pytest.mark.parametrize("mode", MODES)
def test_links_without_text(mode):
    corpus = make_corpus(5, [(0, 1), (1, 0), (2, 3)])
    project = project_with_tree(corpus, ClusterTree.from_partitions([np.array([0, 0, 1, 1, -1])]))
    assert found(project, like="d0", mode=mode) == [1]
    with pytest.raises(InputError, match="no titles"):
        project.search("tape", mode=mode)
    with pytest.raises(InputError, match="nothing is like it"):
        project.search(like=4, mode=mode)
