"""Members compared with their cluster's centroid, the sum of its members' vectors."""

from itertools import pairwise

import numpy as np
import polars as pl

from bibclust.core.arrays import Floats, Ints, Sparse
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree
from bibclust.ingest.vectors import with_values

_MEMBERS_AT_ONCE = 1 << 12


def centrality(tree: ClusterTree, vectors: Sparse) -> pl.DataFrame:
    """Every membership as `cluster_id`, `doc_id` and the `cosine` of the record to the centroid."""
    members = tree.matrix(vectors.shape[0])
    starts, records = members.indptr, members.indices
    marks = range(0, len(records), _MEMBERS_AT_ONCE)
    cuts = np.union1d(starts.searchsorted(marks), len(starts) - 1).astype(int)
    centroid = np.zeros(vectors.shape[1], vectors.dtype)
    cosines = np.zeros(len(records), np.float32)
    for first, last in pairwise(cuts):
        span = slice(starts[first], starts[last])
        own_starts = starts[first : last + 1] - span.start
        cosines[span] = _cosines(own_starts, vectors[records[span]], centroid)
    clusters = np.repeat(np.arange(tree.id_limit), np.diff(starts))
    table = pl.DataFrame({"cluster_id": clusters, "doc_id": records}).cast(ID)
    return table.with_columns(cosine=cosines)


def representatives(
    tree: ClusterTree, vectors: Sparse, is_preferred: pl.Series | None = None
) -> pl.DataFrame:
    """Each `cluster_id` with the `doc_id` nearest its centroid, a preferred one if possible."""
    members = centrality(tree, vectors)
    if is_preferred is not None:
        members = members.with_columns(pl.col("cosine") + is_preferred[members["doc_id"]])
    nearest = pl.col("doc_id").get(pl.col("cosine").arg_max())
    return members.group_by("cluster_id").agg(nearest).sort("cluster_id")


def _cosines(starts: Ints, rows: Sparse, centroid: Floats) -> Floats:
    """For the `rows` of some whole clusters. `centroid` is all zeros, and is left so.

    This is no kernel, since loading numba takes longer than all of it on most collections.
    """
    features, values = rows.indices.astype(np.intp), rows.data
    products = np.empty_like(values)
    for start, stop in pairwise(rows.indptr[starts].tolist()):
        own = features[start:stop]
        np.add.at(centroid, own, values[start:stop])
        products[start:stop] = centroid[own]
        centroid[own] = 0
    cluster = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    products, squares = (with_values(rows, v * values).sum(axis=1) for v in (products, values))
    lengths = np.sqrt(squares * np.bincount(cluster, products)[cluster])
    return np.asarray(products / np.where(lengths > 0, lengths, 1), np.float32)
