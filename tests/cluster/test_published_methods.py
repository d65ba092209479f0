"""What both published methods promise."""

import pytest

from bibclust.cluster import cliques, single_pass
from bibclust.cluster.levels import typical_size
from bibclust.cluster.settings import CliqueOptions, SinglePassOptions
from bibclust.datasets.synthetic import generate
from bibclust.errors import InputError
from support.communities import all_free, blocks, groups, planted
from support.corpora import make_corpus

METHODS = {
    "single-pass": (single_pass, SinglePassOptions()),
    "single-pass with cited works": (single_pass, SinglePassOptions(cited_works=True)),
    "cliques": (cliques, CliqueOptions()),
}


@pytest.fixture(params=METHODS)
def run(request):
    method, options = METHODS[request.param]

    def run(corpus, free=None, **settings):
        free = all_free(corpus) if free is None else free
        found = method.cluster(corpus, free, options, **settings)
        return found if method is cliques else found.tree

    return run


def test_planted_topics_are_found_by_references(run):
    assert groups(run(planted(), sizes=(14,))) == blocks(4, 10)


def test_words_stand_in_for_references_unless_text_is_ruled_out(run):
    corpus = planted(references=False, titles=True)
    assert groups(run(corpus, sizes=(14,))) == blocks(4, 10)
    assert run(corpus, text=False).depth == 0


def test_absorbed_records_and_those_with_nothing_to_compare_are_left_out(run):
    corpus = make_corpus(5, [(0, 5), (1, 5), (2, 5), (3, 6)], 2, ["", "", "", "", "unique"])
    free = all_free(corpus)
    free[[2, 6]] = False
    assert groups(run(corpus, free)) == [[0, 1]]


@pytest.mark.parametrize("sizes", [None, (5, 20)])
@pytest.mark.parametrize(
    ("corpus", "placed"),
    [
        (make_corpus(0), 0),
        (make_corpus(1, titles=["alone"]), 0),
        (make_corpus(30), 0),
        (make_corpus(3, [(0, 1), (1, 2), (2, 0)]), 3),
        (make_corpus(90, titles=["the same title"] * 90), 90),
        (make_corpus(90, [(i, 90) for i in range(90)], 1), 90),
        (make_corpus(4, titles=["文献计量", "文献计量", "анализ цитат", "анализ цитат"]), 4),
    ],
    ids=["empty", "one", "bare", "cycle", "identical", "one hub", "non-Latin"],
)
def test_edge_cases(run, corpus, placed, sizes):
    assert (run(corpus, sizes=sizes).primary(0, corpus.record_count) >= 0).sum() == placed


def test_wanted_sizes_are_met_and_a_run_can_be_repeated(run):
    corpus = generate(1500).corpus()
    tree = run(corpus, sizes=(20, 150))
    assert tree.depth == 2
    for level, wanted in enumerate((20, 150)):
        size = typical_size(tree.clusters.filter(level=level)["size"].to_numpy())
        assert 0.7 * wanted < size < 1.4 * wanted
    assert run(corpus, sizes=(20, 150)).memberships.equals(tree.memberships)


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        (SinglePassOptions, {"leaf_size": 1}, "--leaf-size must be a whole number of at least 2"),
        (SinglePassOptions, {"branching": 4.5}, "--branching must be a whole number"),
        (SinglePassOptions, {"threshold": 2}, "--threshold must be a number from 0 to 1"),
        (CliqueOptions, {"cost": float("nan")}, "--cost must be a number"),
        (CliqueOptions, {"neighbours": None}, "--neighbours must be"),
        (CliqueOptions, {"cover": "type-4"}, "--cover must be one of type-1, "),
    ],
)
def test_bad_options_are_named(kind, given, message):
    with pytest.raises(InputError, match=message):
        kind(**given)
