"""Paper precision, compared at equal cluster size.

A partition is an array with each record's cluster; a record with a negative one stands alone.
"""

import numpy as np
from scipy.sparse import csr_array

import bibclust

_NEAR = 2  # two runs are interpolated once their sizes are within this factor
_TRIES = 6


def partition_of(project, level=0):
    members = project.memberships.filter("is_primary", level=level)
    partition = np.full(project.corpus.record_count, -1)
    partition[members["doc_id"]] = members["cluster_id"]
    return partition


def our_method(corpus, **settings):
    """A function from a rough cluster size and a seed to bibclust's partition."""

    def run(size, seed=0):
        sizes = [max(round(size), 2)]
        return partition_of(
            bibclust.Project.from_corpus(corpus, sizes=sizes, seed=seed, **settings)
        )

    return run


def sizes_by_record(partition):
    return np.where(partition < 0, 1, np.bincount(partition + 1)[partition + 1])


def mean_size(partition):
    """The geometric mean, over records, of the size of a record's cluster."""
    return float(np.exp(np.log(sizes_by_record(partition)).mean()))


def paper_precision(partition, labels):
    """The mean, over labelled records, of the share of their fellows with a label in common.

    A record's fellows are the other labelled records of its cluster. Without any it scores 0.
    """
    records, row = np.unique(labels["doc_id"].to_numpy(), return_inverse=True)
    clusters = partition[records].astype(np.int64)
    clusters = np.where(clusters < 0, -1 - np.arange(len(records)), clusters)
    codes = labels["label"].rank("dense").to_numpy()
    _, cell = np.unique(clusters[row] * (int(codes.max()) + 1) + codes, return_inverse=True)
    cells = csr_array((np.ones(len(row), bool), (row, cell)))
    agreeing = np.diff((cells @ cells.T).indptr) - 1
    fellows = sizes_by_record(partition[records]) - 1
    return float(np.mean(agreeing / np.maximum(fellows, 1)))


def pair_agreement(first, second):
    """Of the pairs that share a cluster in either partition, the Dice share that do in both."""
    placed = (first >= 0) & (second >= 0)
    first, second = first[placed].astype(np.int64), second[placed].astype(np.int64)

    def pairs(clusters):
        return np.square(np.unique(clusters, return_counts=True)[1]).sum() - len(clusters)

    return float(2 * pairs(first * (second.max() + 1) + second) / (pairs(first) + pairs(second)))


class Curve:
    """A method's paper precision as a function of the mean cluster size.

    The method takes a rough size, and is run at as many as it takes to bracket a wanted one.
    """

    def __init__(self, method):
        self.method = method
        self.partitions, self.sizes = {}, {}  # both by the setting that was tried

    def precision(self, size, labels):
        """Interpolated on the logarithm of the size; None if the method cannot reach it."""
        settings = self._bracket(size)
        if None in settings:
            return None
        sizes = [self.sizes[setting] for setting in settings]
        found = [paper_precision(self.partitions[setting], labels) for setting in settings]
        return float(np.interp(np.log(size), np.log(sizes), found))

    def nearest_setting(self, size):
        return min(self.sizes, key=lambda setting: abs(np.log(self.sizes[setting] / size)))

    def _bracket(self, size):
        for attempt in range(_TRIES + 1):
            by_size = sorted(self.sizes, key=self.sizes.get)
            below = next((s for s in reversed(by_size) if self.sizes[s] <= size), None)
            above = next((s for s in by_size if self.sizes[s] >= size), None)
            if below and above:
                if self.sizes[above] <= _NEAR * self.sizes[below]:
                    break
                setting = np.sqrt(below * above)
            elif below:
                setting = max(self.sizes) * np.clip(1.2 * size / self.sizes[below], 1.5, 4)
            elif above:
                setting = min(self.sizes) / np.clip(1.2 * self.sizes[above] / size, 1.5, 4)
            else:
                setting = size
            if attempt < _TRIES:
                self.partitions[setting] = self.method(setting)
                self.sizes[setting] = mean_size(self.partitions[setting])
        return below, above
