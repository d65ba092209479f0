import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from bibclust.cluster.neighbours import nearest_neighbours, strongest_products


def test_hand_worked_case():
    vectors = csr_array(np.array([[1, 1, 0], [2, 0, 0], [0, 3, 1], [0, 0, 0]], np.float32))
    assert nearest_neighbours(vectors, 1).toarray().tolist() == [
        [0, 0, 3, 0],
        [2, 0, 0, 0],
        [3, 0, 0, 0],
        [0, 0, 0, 0],
    ]


@given(st.integers(1, 60), st.integers(1, 8), st.integers(0, 1000))
def test_agrees_with_all_pairs(rows, k, seed):
    vectors = random_array((rows, 25), density=0.15, format="csr", dtype=np.float32, rng=seed)
    products = (vectors @ vectors.T).toarray()
    np.fill_diagonal(products, 0)
    found = nearest_neighbours(vectors, k).toarray()
    assert found[found > 0] == pytest.approx(products[found > 0], rel=1e-5)
    assert np.sort(found)[:, -k:] == pytest.approx(np.sort(products)[:, -k:], rel=1e-5)


def test_a_hub_is_read_in_part_and_does_not_hide_a_rare_feature():
    dense = np.zeros((1000, 2), np.float32)
    dense[:, 0] = 1
    dense[[3, 900], 1] = 2
    vectors = csr_array(dense)
    found = strongest_products(vectors, vectors.T.tocsr(), 1000, 50, others_only=True)
    assert 40 <= np.diff(found.indptr).min() <= np.diff(found.indptr).max() <= 50
    assert found[[3]].toarray().argmax() == 900
