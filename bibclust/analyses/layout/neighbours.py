"""How clusters relate to each other."""

import polars as pl

from bibclust.core.arrays import Sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree

MOST_NEIGHBOURS = 25


def neighbouring_clusters(corpus: Corpus, tree: ClusterTree, similarity: Sparse) -> pl.DataFrame:
    """For each `cluster_id`, the clusters of its level that it is most tied to, as `neighbour_id`.

    `share` is the neighbour's part of all the similarity between the cluster and the others.
    `cites` and `cited_by` count the citations to and from the neighbour.
    """
    count, ends = corpus.record_count, ["cluster_id", "neighbour_id"]
    direct = corpus.record_links
    tables = []
    for level in range(max(tree.depth, 1)):
        members = tree.matrix(count, level)
        ties = _cells(members @ similarity @ members.T, "share")
        links = _cells(members @ direct @ members.T, "cites").cast(ID)
        back = links.select(cluster_id="neighbour_id", neighbour_id="cluster_id", cited_by="cites")
        tables.append(
            ties.sort("cluster_id", "share", "neighbour_id", descending=[False, True, False])
            .with_columns(pl.col("share") / pl.col("share").sum().over("cluster_id"))
            .filter(pl.int_range(pl.len()).over("cluster_id") < MOST_NEIGHBOURS)
            .join(links, on=ends, how="left", maintain_order="left")
            .join(back, on=ends, how="left", maintain_order="left")
            .fill_null(0)
        )
    return pl.concat(tables)


def _cells(matrix: Sparse, name: str) -> pl.DataFrame:
    cells = matrix.tocoo()
    table = pl.DataFrame({"cluster_id": cells.row, "neighbour_id": cells.col}).cast(ID)
    table = table.with_columns(pl.Series(name, cells.data, pl.Float64))
    return table.filter(pl.col("cluster_id") != pl.col("neighbour_id"))
