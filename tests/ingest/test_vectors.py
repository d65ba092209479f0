import numpy as np
import pytest

from bibclust.ingest.vectors import citation_vectors, weighted
from support.corpora import make_corpus

# 0 and 1 are coupled by the cited work 4; 3 co-cites 1 and 2.
CORPUS = make_corpus(4, [(0, 4), (1, 4), (3, 1), (3, 2)], cited_works=1)


def test_a_vector_holds_references_citers_and_the_item_itself():
    assert citation_vectors(CORPUS, cited_works=True).toarray().tolist() == [
        [1, 0, 0, 0, 1, 1, 0, 0, 0],
        [0, 1, 0, 0, 1, 0, 1, 0, 1],
        [0, 0, 1, 0, 0, 0, 0, 1, 1],
        [0, 1, 1, 1, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 1, 1, 1, 0, 0],
    ]


def test_coupling_co_citation_and_direct_links_all_count():
    vectors = citation_vectors(CORPUS)
    shared = (vectors @ vectors.T).toarray()
    assert (shared[0, 1], shared[1, 2], shared[3, 1], shared[0, 2]) == (1, 1, 2, 0)


def test_rare_features_weigh_more_and_rows_have_length_one():
    vectors = weighted(citation_vectors(CORPUS)).toarray()
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(np.ones(4))
    assert vectors[1, 4] / vectors[1, 8] == pytest.approx(np.log(1 + 4 / 2) / np.log(1 + 4 / 3))
