from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bibclust.analyses.search.tally import Tallies, best
from bibclust.core.tree import ClusterTree
from support.corpora import make_corpus
from support.searchable import found, project_with_tree


def project(titles, links=(), clusters=None):
    tree = ClusterTree.from_partitions([np.array(clusters or [-1] * len(titles))])
    return project_with_tree(make_corpus(len(titles), links, titles=titles), tree)


@given(st.integers(0, 2**32 - 1), st.integers(0, 3000), st.integers(1, 40), st.integers(2, 500))
def test_best_is_a_stable_sort_of_the_positive_scores(seed, length, count, values):
    scores = np.random.default_rng(seed).integers(-values, values, length).astype(np.float32)
    ordered = sorted(np.flatnonzero(scores > 0), key=lambda place: -scores[place])
    assert best(scores, count).tolist() == ordered[:count]


@given(st.integers(0, 2**32 - 1), st.integers(0, 900), st.integers(1, 40), st.integers(1, 3000))
def test_a_tally_ranks_the_sums_and_leaves_nothing_behind(seed, entries, count, used):
    random, tallies = np.random.default_rng(seed), Tallies(3000)
    for allowed in None, random.random(3000) < 0.5, None:
        records = random.integers(0, used, entries)
        gains = random.integers(-1, 4, entries).astype(np.float32)
        sums = np.bincount(records, gains, 3000) * (1 if allowed is None else allowed)
        with tallies.of(records, gains, allowed) as tally:
            assert np.array_equal(tally.scores, sums)
            assert tally.best(count).tolist() == best(sums, count).tolist()


def test_without_links_or_clusters_the_ranking_is_bm25():
    random = np.random.default_rng(1)
    vocabulary = ["ant", "bee", "cat", "dog", "elk", "fox"]
    texts = [list(random.choice(vocabulary, random.integers(1, 9))) for _ in range(40)]
    mean_length = np.mean([len(text) for text in texts])

    def bm25(text, word):
        users, count = sum(word in other for other in texts), 2 * Counter(text)[word]
        damping = 1.5 * (0.25 + 0.75 * len(text) / mean_length)
        return log(1 + (40 - users + 0.5) / (users + 0.5)) * count / (count + damping)

    scores = np.array([2 * bm25(t, "ant") + bm25(t, "bee") - bm25(t, "cat") / 2 for t in texts])
    result = project([" ".join(text) for text in texts]).search("ant^2 bee cat^-.5", top=40)
    assert sorted(result["doc_id"]) == np.flatnonzero(scores > 0).tolist()
    expected = np.sort(scores[scores > 0])[::-1] / scores.max()
    assert scores[result["doc_id"]] / scores.max() == pytest.approx(expected, rel=1e-5)
    assert result["score"][1:].to_numpy() == pytest.approx(expected[1:] / 1.6, rel=1e-5)


def test_numbers_and_single_letters_count_wherever_they_stand():
    marked = project(["1 2 3", "Müller's vitamin D", "第3章", "x23 D3 3d", "(C-3)"])
    assert sorted(found(marked, "3")) == [0, 2, 4]
    assert [found(marked, mark) for mark in ("2", "d", "c")] == [[0], [1], [4]]
    assert found(marked, "m vitamin", mode="exact") == []


TITLES = ["ant bee", "ant cat", "ant dog", "elk fox"]


def test_a_link_to_the_best_match_raises_a_record():
    assert found(project(TITLES), "ant bee") == [0, 1, 2]
    assert found(project(TITLES, links=[(2, 0), (3, 0)]), "ant bee") == [0, 2, 1]


def test_sharing_its_cluster_raises_a_record():
    assert found(project(TITLES, clusters=[0, 1, 0, 1]), "ant bee") == [0, 2, 1]


def test_the_best_match_stays_first_against_any_votes():
    titles = ["ant bee", *["ant bee cat"] * 9]
    crowd = project(titles, [(n, 1) for n in range(2, 10)], [0] + [1] * 9)
    assert found(crowd, "ant bee")[:2] == [0, 1]


def test_a_short_list_is_the_start_of_a_long_one():
    random = np.random.default_rng(2)
    titles = [" ".join(random.choice([f"w{n}x" for n in range(30)], 6)) for _ in range(300)]
    links = [(a, b) for a, b in random.integers(0, 300, (900, 2)).tolist() if a != b]
    large = project(titles, links, random.integers(0, 20, 300).tolist())
    everything = found(large, "w1x w2x w3x", top=300)
    assert [found(large, "w1x w2x w3x", top=n) for n in (5, 50)] == [
        everything[:5],
        everything[:50],
    ]
