import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from bibclust.cluster.settings import SinglePassOptions
from bibclust.cluster.single_pass import cluster, grow
from bibclust.cluster.single_pass.growth import SCALE
from bibclust.core.arrays import sparse
from bibclust.datasets.synthetic import generate
from bibclust.errors import InputError
from bibclust.ingest.absorption import FREE, find_hosts
from bibclust.ingest.vectors import citation_vectors, unit_rows, weighted
from support.communities import all_free, groups, listed, planted
from support.corpora import make_corpus


def vectors_of(*items):
    """One binary row for each string of letters."""
    return csr_array(np.array([[chr(97 + t) in item for t in range(26)] for item in items], float))


def leaves(grown):
    return listed(grown.members.group_by("node").agg("item")["item"].to_list())


def random_vectors(count, seed):
    random = np.random.default_rng(seed)
    return csr_array(random.random((count, 30)) * (random.random((count, 30)) < 0.15))


def beneath(grown, count):
    """Nodes by items: how often the item is a member at or under the node."""
    held = np.zeros((len(grown.parents), count))
    for item, node, _ in grown.members.iter_rows():
        while node >= 0:
            held[node, item] += 1
            node = grown.parents[node]
    return held


def test_an_item_joins_the_best_cluster_if_similar_enough_and_else_starts_one():
    vectors = vectors_of("ab", "xy", "abc", "bxyz", "cdefg")
    assert leaves(grow(vectors, [4, 4], threshold=0.3)) == [[0, 2], [1, 3], [4]]
    assert leaves(grow(vectors, [4, 4], threshold=0.1)) == [[0, 2, 4], [1, 3]]


def test_figure_2_five_records_split_into_two_and_three():
    vectors = vectors_of("zab", "zxy", "zab", "zxy", "zab")
    assert leaves(grow(vectors[:4], [4, 4])) == [[0, 1, 2, 3]]
    assert leaves(grow(vectors, [4, 4])) == [[0, 2, 4], [1, 3]]


def test_figure_2_five_clusters_split_into_superclusters_of_two_and_three():
    vectors = vectors_of("yab", "zcd", "yef", "zgh", "yij")
    assert grow(vectors[:4], [4, 4], threshold=0.5).levels.max() == 1
    grown = grow(vectors, [4, 4], threshold=0.5)
    assert listed(map(np.flatnonzero, beneath(grown, 5)[grown.levels == 1])) == [[0, 2, 4], [1, 3]]
    assert list(grown.levels[grown.parents < 0]) == [2]
    assert grown.comparisons == 1 + 2 + 3 + 4


def test_an_item_also_joins_clusters_that_come_close_to_the_best():
    vectors = vectors_of("ab", "xy", "pq", "abxyp")
    assert leaves(grow(vectors, [4, 4], overlap=3)) == [[0, 3], [1, 3], [2]]
    assert len(grow(vectors, [4, 4]).members) == 4


@given(
    st.integers(0, 120),
    st.integers(0, 10**6),
    st.tuples(st.integers(2, 9), st.integers(3, 6), st.integers(3, 6)),
    st.sampled_from([0, 0.3, 0.9]),
    st.integers(1, 4),
    st.integers(1, 3),
    st.booleans(),
)
def test_trees_are_balanced_within_capacity_and_centroids_are_sums(
    count, seed, capacities, threshold, breadth, overlap, is_capped
):
    vectors = random_vectors(count, seed)
    most = count * overlap // capacities[0] + 1 if is_capped else None
    grown = grow(
        vectors,
        capacities,
        threshold=threshold,
        breadth=breadth,
        overlap=overlap,
        max_clusters=most,
    )
    parents, levels, has_parent = grown.parents, grown.levels, grown.parents >= 0
    assert (~has_parent).sum() == 1
    assert (levels[parents[has_parent]] == levels[has_parent] + 1).all()
    homes = grown.members["node"].to_numpy()
    assert (levels[homes] == 0).all()
    children = np.bincount([*parents[has_parent], *homes], minlength=len(parents))
    assert (children <= np.array(capacities)[np.minimum(levels, 2)]).all()
    assert (children[has_parent] >= np.where(levels[has_parent], 2, 1)).all()
    assert (levels == 0).sum() <= (most or np.inf)
    assert sorted(grown.members.filter("is_primary")["item"]) == list(range(count))
    held = beneath(grown, count)
    assert held[levels == 0].max(initial=0) <= 1
    assert held[levels == 0].sum(axis=0).max(initial=0) <= overlap
    sums = held @ (np.ceil(SCALE * unit_rows(vectors).toarray()) / SCALE)
    np.testing.assert_allclose(grown.centroids.toarray()[has_parent], sums[has_parent], rtol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_full_descent_finds_the_leaf_that_comparing_all_centroids_finds(seed):
    vectors = random_vectors(101, seed)
    before = grow(vectors[:100], [6, 3], breadth=100)
    centroids = unit_rows(before.centroids).toarray()
    cosines = np.where(before.levels == 0, centroids @ vectors[[100]].toarray()[0], -1)
    expected = set(before.members.filter(node=int(cosines.argmax()))["item"])
    joined = next(leaf for leaf in leaves(grow(vectors, [6, 3], breadth=100)) if 100 in leaf)
    assert set(joined) - {100} <= expected
    assert len(joined) > 1 or not cosines.max()


def test_comparisons_grow_as_n_log_n():
    shares = []
    for count in (2000, 16_000):
        vectors = weighted(citation_vectors(generate(count).corpus()))
        shares.append(grow(vectors, [10, 6]).comparisons / (count * np.log(count)))
    assert shares[1] < 1.2 * shares[0]


def test_an_item_is_absorbed_until_its_citers_lie_in_several_leaves():
    vectors = vectors_of("ab", "ab", "xy", "a", "ax")
    citers = sparse([3, 3, 4, 4], [0, 1, 0, 2], (5, 5))
    grown = grow(vectors, [4, 4], citers=citers)
    assert sorted(grown.members["item"]) == [0, 1, 2, 4]
    # A late split that parts its citers releases it.
    vectors = vectors_of("zab", "zxy", "zab", "zxy", "q", "z", "zab")
    citers = sparse([5, 5, 6, 6], [0, 1, 0, 4], (7, 7))
    assert sorted(grow(vectors, [4, 4], citers=citers).members["item"]) == list(range(7))


def test_input_that_cannot_be_filed_is_refused():
    vectors = vectors_of(*"abcde")
    with pytest.raises(InputError, match="--max-clusters or --leaf-size"):
        grow(vectors, [2, 3], max_clusters=2)
    with pytest.raises(InputError, match="after its citers"):
        grow(vectors, [2, 3], citers=sparse([0], [1], (5, 5)))
    with pytest.raises(InputError, match="at least 0"):
        grow(-vectors, [2, 3])
    with pytest.raises(InputError, match="room for 2"):
        grow(vectors, [1, 3])


def test_options_control_size_branching_and_number():
    corpus = generate(500).corpus()

    def tree(**options):
        return cluster(corpus, all_free(corpus), SinglePassOptions(**options)).tree

    clusters = tree(leaf_size=8, branching=4).clusters
    assert clusters.filter(level=0)["size"].max() == 8
    assert clusters["parent_id"].drop_nulls().value_counts()["count"].max() == 4
    assert len(groups(tree(max_clusters=7))) <= 7 < len(groups(tree()))
    assert not tree(overlap=2).memberships["is_primary"].all()


def test_cited_works_go_with_the_records_that_cite_them():
    # Work 4 is cited once, 5 from one cluster, 6 from the other and 7 from both.
    links = [(0, 4), (0, 5), (1, 5), (2, 6), (3, 6), (0, 1), (2, 3), (1, 7), (2, 7), (3, 7)]
    corpus = make_corpus(4, links, 4)
    options = SinglePassOptions(cited_works=True, threshold=0.3)
    result = cluster(corpus, find_hosts(corpus) == FREE, options, sizes=(10,))
    assert groups(result.tree) == [[0, 1], [2, 3]]
    assert result.companions.rows() == [(4, 0), (5, 0), (6, 2), (7, 2)]


def test_without_the_option_cited_works_are_not_items():
    corpus = planted()
    assert cluster(corpus, all_free(corpus), SinglePassOptions()).companions.is_empty()
