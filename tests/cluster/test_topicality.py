import numpy as np
import pytest

from bibclust.cluster.topicality import topicality
from bibclust.core.arrays import sparse

ITEMS = np.arange(200)
TOPIC = ITEMS // 20
GRAPH = sparse(
    np.repeat(ITEMS, 4),
    (20 * TOPIC[:, None] + (ITEMS[:, None] + [1, 2, 3, 4]) % 20).ravel(),
    (200, 200),
)
# Ten words that each belong to a topic, and ten as rare that are spread over all topics.
COUNTS = sparse([*ITEMS, *ITEMS], [*TOPIC, *(10 + ITEMS % 10)], (200, 20))


def test_a_word_that_neighbours_share_outweighs_one_as_rare_that_they_do_not():
    usual = (200 + 0.1) / (400 + 1)
    expected = [(20 + 10 * usual) / 30] * 10 + [10 * usual / 30] * 10
    assert topicality(COUNTS, GRAPH) == pytest.approx(expected)


def test_without_links_all_words_weigh_the_same():
    assert topicality(COUNTS, sparse([], [], (200, 200))) == pytest.approx([0.1] * 20)
