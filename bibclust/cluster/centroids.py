"""Members compared with their cluster's centroid, the sum of its members' vectors."""

import numpy as np
import polars as pl

from bibclust.arrays import Floats, Ints, Sparse, kernel
from bibclust.cluster.neighbours import kernel_arrays
from bibclust.schema import ID
from bibclust.tree import ClusterTree


def centrality(tree: ClusterTree, vectors: Sparse) -> pl.DataFrame:
    """Every membership as `cluster_id`, `doc_id` and the `cosine` of the record to the centroid."""
    members = tree.matrix(vectors.shape[0])
    starts, records, _ = kernel_arrays(members)
    cosines = _cosines(starts, records, *kernel_arrays(vectors), vectors.shape[1])
    clusters = np.repeat(np.arange(tree.id_limit), np.diff(starts))
    table = pl.DataFrame({"cluster_id": clusters, "doc_id": records}).cast(ID)
    return table.with_columns(cosine=cosines)


def representatives(tree: ClusterTree, vectors: Sparse) -> pl.DataFrame:
    """Each `cluster_id` with the `doc_id` nearest its centroid; of equals, the lowest."""
    nearest = pl.col("doc_id").get(pl.col("cosine").arg_max())
    return centrality(tree, vectors).group_by("cluster_id").agg(nearest).sort("cluster_id")


@kernel
def _cosines(
    starts: Ints, members: Ints, indptr: Ints, features: Ints, values: Floats, width: int
) -> Floats:
    """One centroid at a time, so that they never all stand in memory."""
    centroid = np.zeros(width, np.float64)
    cosines = np.zeros(len(members), np.float32)
    for cluster in range(len(starts) - 1):
        own = members[starts[cluster] : starts[cluster + 1]]
        for member in own:
            for cell in range(indptr[member], indptr[member + 1]):
                centroid[features[cell]] += values[cell]
        centroid_square = 0.0
        for place in range(starts[cluster], starts[cluster + 1]):
            product, square = 0.0, 0.0
            for cell in range(indptr[members[place]], indptr[members[place] + 1]):
                product += centroid[features[cell]] * values[cell]
                square += values[cell] * values[cell]
            centroid_square += product
            cosines[place] = product / np.sqrt(square) if square else 0
        for place in range(starts[cluster], starts[cluster + 1]):
            cosines[place] /= np.sqrt(centroid_square) if centroid_square else 1
        for member in own:
            for cell in range(indptr[member], indptr[member + 1]):
                centroid[features[cell]] = 0
    return cosines
