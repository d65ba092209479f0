"""Pair precision at equal granularity."""

import numpy as np

from bibclust.cluster.levels import typical_size
from bibclust.core.arrays import sparse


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


def curve(method, labels, sizes):
    """Precision at each typical size, and the settings that came nearest to those sizes.

    `method` takes a rough size. It is run at others until each wanted size is closely bracketed,
    or proves out of reach.
    """
    runs = {}

    def run(setting):

        runs[setting] = pair_precision(method(setting), labels)

    run(sizes[len(sizes) // 2])
    for size in sizes:
        for _ in range(5):
            below = max(
                (s for s in runs if runs[s][0] <= size), key=lambda s: runs[s][0], default=None
            )
            above = min(
                (s for s in runs if runs[s][0] >= size), key=lambda s: runs[s][0], default=None
            )
            if below and above and runs[above][0] / runs[below][0] < 3.5:
                break
            if below and above:
                run(np.sqrt(below * above))
            else:
                run(max(runs) * 2.5 if below else min(runs) / 2.5)
    points = list(runs.values())
    nearest = [min(runs, key=lambda s, size=size: abs(np.log(runs[s][0] / size))) for size in sizes]
    return [at_size(points, size) for size in sizes], nearest
