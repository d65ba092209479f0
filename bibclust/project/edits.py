"""The user's values for clusters, such as a name or a pin to a concept.

An edit remembers the records of the cluster it was made on. After re-clustering it passes to the
cluster most like that one. If there is none it lies dormant, with a null id, for a later tree.
"""

import polars as pl

from bibclust.core.schema import ID, Schema, conform
from bibclust.core.tree import ClusterTree
from bibclust.project.store import Store

TABLE = "cluster_edits"
_SCHEMA: Schema = {"cluster_id": ID, "field": pl.String, "value": pl.String, "members": pl.List(ID)}
_LEAST_LIKENESS = 1 / 3  # Jaccard; two clusters of one size that share half their records


def stored(store: Store) -> pl.DataFrame:
    return conform(store.table(TABLE) if TABLE in store else None, _SCHEMA)


def values(store: Store, field: str) -> pl.DataFrame:
    return stored(store).filter(field=field).select("cluster_id", "value").drop_nulls()


def updated(
    store: Store, tree: ClusterTree, cluster_id: int, field: str, value: str | None
) -> pl.DataFrame:
    is_replaced = pl.col("cluster_id").eq_missing(cluster_id) & (pl.col("field") == field)
    others = stored(store).filter(~is_replaced)
    if value is None:
        return others
    row = cluster_id, field, value, tree.members(cluster_id).to_list()
    return others.vstack(pl.DataFrame([row], schema=_SCHEMA, orient="row"))


def kept(edits: pl.DataFrame, tree: ClusterTree) -> pl.DataFrame:
    """The edits after the tree has grown. One whose cluster was rebuilt away becomes dormant."""
    exists = pl.col("cluster_id").is_in(tree.clusters["cluster_id"].implode())
    return edits.with_columns(cluster_id=pl.when(exists).then("cluster_id"))


def carried_over(edits: pl.DataFrame, tree: ClusterTree) -> pl.DataFrame:
    """The edits, each on the cluster of `tree` that is most like the one it was made on."""
    edits = edits.drop("cluster_id").with_row_index("edit")
    matches = (
        edits.select("edit", "field", doc_id="members", before=pl.col("members").list.len())
        .explode("doc_id")
        .join(tree.memberships, on="doc_id")
        .group_by("edit", "field", "before", "cluster_id")
        .agg(shared=pl.len())
        .join(tree.clusters, on="cluster_id")
        .with_columns(
            likeness=pl.col("shared") / (pl.col("before") + pl.col("size") - pl.col("shared"))
        )
        .filter(pl.col("likeness") >= _LEAST_LIKENESS)
        .sort("likeness", "level", "cluster_id", "edit", descending=[True, False, False, True])
        .unique("edit", keep="first", maintain_order=True)
        .unique(["field", "cluster_id"], keep="first")
        .select("edit", "cluster_id")
    )
    return conform(edits.join(matches, on="edit", how="left").sort("edit"), _SCHEMA)
