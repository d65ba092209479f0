"""Pair precision at equal granularity."""

import numpy as np

from bibclust.arrays import sparse
from bibclust.cluster.levels import typical_size


def pair_precision(assignment, labels):
    """The typical size and the pair precision of a partition, both over labelled records.

    `assignment` gives each record's cluster; a negative one stands alone. Precision is the share
    of the labelled pairs within clusters that have a label in common.
    """
    rows, codes = labels["doc_id"].to_numpy(), labels["label"].rank("dense").to_numpy() - 1
    records, row = np.unique(rows, return_inverse=True)
    clusters = np.where(assignment[records] < 0, -1 - np.arange(len(records)), assignment[records])
    _, cluster, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    _, cell = np.unique(cluster[row] * (int(codes.max()) + 1) + codes, return_inverse=True)
    if len(rows) == len(records):  # one label each: pairs can be counted without listing them
        agreeing = np.square(np.bincount(cell)).sum() - len(records)
    else:
        cells = sparse(row, cell, (len(records), cell.max() + 1))
        agreeing = (cells @ cells.T).nnz - len(records)
    return typical_size(sizes), agreeing / max(np.square(sizes).sum() - len(records), 1)


def at_size(points, size):
    """Precision at a typical size, interpolated on log size; None outside the measured range."""
    sizes, precisions = zip(*sorted(points), strict=True)
    if not sizes[0] <= size <= sizes[-1]:
        return None
    return float(np.interp(np.log(size), np.log(sizes), precisions))
