"""Clustering some records afresh, and grafting the result into the tree."""

from dataclasses import replace

import numpy as np
import polars as pl

from bibclust.cluster.levels import typical_size
from bibclust.cluster.methods import cluster
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, conform
from bibclust.core.tree import CLUSTERS, UNPLACED, ClusterTree


def with_new_branches(
    corpus: Corpus, settings: Settings, tree: ClusterTree, records: Ints
) -> ClusterTree:
    """The tree with new top-level clusters for `records`, which are like none that it has."""
    branch = _branch(corpus, settings, tree, records, tree.depth)
    if not branch.depth:
        return tree
    ids = tree.id_limit + np.arange(branch.id_limit)
    return _grafted(tree.clusters, tree.memberships.filter(level=0), branch, ids, None)


def with_rebuilt(
    corpus: Corpus, settings: Settings, tree: ClusterTree, cluster_id: int
) -> ClusterTree:
    """The tree with all that lies under one cluster derived again (local rebuilding).

    A new cluster takes over the id of the old one with which it shares most records.
    """
    parents, under = tree.parents(), [np.array([cluster_id])]
    while len(found := np.flatnonzero(np.isin(parents, under[-1]))):
        under.append(found)
    is_under = pl.col("cluster_id").is_in(np.concatenate(under)[1:].tolist())
    members = tree.memberships.filter(cluster_id=cluster_id)
    afresh = _branch(corpus, settings, tree, members["doc_id"].to_numpy(), len(under) - 1)
    before = tree.memberships.filter(is_under)
    branch = _with_unplaced(afresh, before.filter(level=0))
    if branch is None:
        return tree
    primary = members.filter("is_primary")["doc_id"].implode()
    leaves = branch.memberships.with_columns(pl.col("is_primary") & pl.col("doc_id").is_in(primary))
    ids = _inherited_ids(branch, before, tree.id_limit)
    kept = tree.clusters.filter(~is_under), tree.memberships.filter(~is_under, level=0)
    return _grafted(*kept, replace(branch, memberships=leaves), ids, cluster_id)


def _branch(
    corpus: Corpus, settings: Settings, tree: ClusterTree, records: Ints, depth: int
) -> ClusterTree:
    """A tree of `records` with clusters as large as in `tree`, and `depth` levels unless 0."""
    sizes = [
        typical_size(tree.clusters.filter(level=level)["size"].to_numpy()) for level in range(depth)
    ]
    wanted = tuple(sorted({max(round(size), 2) for size in sizes})) or settings.sizes
    found = cluster(corpus.part(records), settings.changed(sizes=wanted)).tree
    clusters, leaves = found.clusters, found.memberships.filter(level=0)
    depth = depth or found.depth
    for level in range(found.depth, depth):  # a shallow branch repeats upward
        top = pl.col("level") == level - 1
        above = pl.col("cluster_id") + pl.col("cluster_id").max() + 1
        clusters = clusters.with_columns(parent_id=pl.when(top).then(above).otherwise("parent_id"))
        copies = clusters.filter(top).select(cluster_id="parent_id", level=level)
        clusters = clusters.vstack(conform(copies, CLUSTERS))
    is_top = pl.col("level") == depth - 1
    clusters = clusters.filter(pl.col("level") < depth).with_columns(
        parent_id=pl.when(~is_top).then("parent_id")
    )
    return ClusterTree.from_leaves(
        clusters, leaves.with_columns(doc_id=pl.Series(records, dtype=ID).gather(leaves["doc_id"]))
    )


def _with_unplaced(branch: ClusterTree, old_leaves: pl.DataFrame) -> ClusterTree | None:
    """Members that the part alone could not place follow most of their old leaf, if any was."""
    leaves = branch.memberships.filter(level=0)
    old = old_leaves.unique("doc_id", keep="first").select("doc_id", old="cluster_id")
    unplaced = old.join(leaves, on="doc_id", how="anti")
    homes = old.join(leaves, on="doc_id").group_by("old").agg(pl.col("cluster_id").mode().min())
    followers = unplaced.join(homes, on="old").with_columns(level=0, is_primary=True)
    if followers.height < unplaced.height:
        return None
    return ClusterTree.from_leaves(
        branch.clusters, leaves.vstack(conform(followers, leaves.schema))
    )


def _inherited_ids(branch: ClusterTree, before: pl.DataFrame, first_unused: int) -> Ints:
    shared = (
        branch.memberships.join(before, on=["doc_id", "level"], suffix="_old")
        .group_by("cluster_id", "cluster_id_old")
        .len()
        .sort("len", "cluster_id", "cluster_id_old", descending=[True, False, False])
    )
    ids, taken = np.full(branch.id_limit, UNPLACED), set()
    for new, old, _ in shared.iter_rows():
        if ids[new] == UNPLACED and old not in taken:
            ids[new] = old
            taken.add(old)
    fresh = [new for new in branch.clusters["cluster_id"] if ids[new] == UNPLACED]
    ids[fresh] = first_unused + np.arange(len(fresh))
    return ids


def _grafted(
    clusters: pl.DataFrame,
    leaves: pl.DataFrame,
    branch: ClusterTree,
    ids: Ints,
    parent_id: int | None,
) -> ClusterTree:
    renamed = pl.lit(pl.Series(ids.clip(0), dtype=ID))
    added = branch.clusters.with_columns(
        cluster_id=renamed.gather("cluster_id"),
        parent_id=renamed.gather("parent_id").fill_null(pl.lit(parent_id, ID)),
    )
    members = branch.memberships.filter(level=0).with_columns(
        cluster_id=renamed.gather("cluster_id")
    )
    return ClusterTree.from_leaves(clusters.vstack(added), leaves.vstack(members))
