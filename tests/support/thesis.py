"""Osteen's worked example: the documents of his Table 6.1 and the tree of his Figure 6.1."""

import numpy as np
import polars as pl

from bibclust.core.arrays import sparse
from bibclust.core.tree import ClusterTree

DOCUMENTS = {
    1: [1, 4, 8, 11, 13, 14],
    2: [1, 2, 3, 8, 9, 11, 16],
    3: [2, 3, 6, 8, 12],
    4: [2, 3, 10],
    5: [3, 5],
    6: [3, 9],
    7: [3, 5, 6, 7, 8, 13],
    8: [4, 10, 15],
    9: [7, 10, 12, 14],
    10: [8, 11],
    11: [12, 15, 16],
}
P = [4, 8, 9, 11]
Q = [1, 2, 3, 4, 5, 6, 7, 10]
Q1, Q2 = [2, 3, 4, 5, 6, 7], [1, 10]


def thesis_vectors():
    """Document d is row d - 1, and term t is column t."""
    cells = [(number - 1, term) for number, terms in DOCUMENTS.items() for term in terms]
    return sparse(*zip(*cells, strict=True), (11, 17))


def thesis_tree():
    """P is a leaf beside Q, which has two leaves. Document 4 is in both."""
    rows = [
        (number - 1, node, (number, node) != (4, 2))
        for node, numbers in {0: P, 2: Q1, 3: Q2}.items()
        for number in numbers
    ]
    leaves = pl.DataFrame(rows, schema=["doc_id", "node", "is_primary"], orient="row")
    return ClusterTree.from_nodes(np.array([-1, -1, 1, 1]), leaves)
