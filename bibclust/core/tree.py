"""The result of every clustering method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints, Sparse, sparse
from bibclust.core.schema import ID, Schema, conform

CLUSTERS: Schema = {"cluster_id": ID, "parent_id": ID, "level": pl.UInt32, "size": pl.UInt32}
MEMBERSHIPS: Schema = {"doc_id": ID, "cluster_id": ID, "level": pl.UInt32, "is_primary": pl.Boolean}
UNPLACED = -1


@dataclass(frozen=True)
class ClusterTree:
    """Clusters with parents, and the records in them.

    Level 0 is finest and holds every leaf; a shallow branch repeats upward, so each level covers
    all placed records. A record may be in several clusters of a level, of which one is primary.
    The top level has no parents. Ids are unique across levels. A new tree numbers its clusters
    from the top level down, by falling size; a tree that has grown may have gaps in its ids.
    """

    clusters: pl.DataFrame
    memberships: pl.DataFrame

    @classmethod
    def from_partitions(cls, partitions: Sequence[Ints]) -> Self:
        """From nested partitions, finest first: a cluster number or `UNPLACED` for each record."""
        placed = np.flatnonzero(partitions[0] != UNPLACED)
        starts = np.cumsum([0, *(int(part.max(initial=-1)) + 1 for part in partitions)])
        parents = np.full(starts[-1], -1)
        for level, coarser in enumerate(partitions[1:]):
            parents[starts[level] + partitions[level][placed]] = starts[level + 1] + coarser[placed]
        leaves = pl.DataFrame({"doc_id": placed, "node": partitions[0][placed]})
        return cls.from_nodes(parents, leaves.with_columns(is_primary=True))

    @classmethod
    def from_nodes(cls, parents: Ints, leaves: pl.DataFrame) -> Self:
        """From a forest of any shape.

        `parents[node]` is a node, or -1 at the top. `leaves` has `doc_id`, `node` and `is_primary`,
        with one primary row per record. Nodes without records beneath them are dropped.
        """
        nodes = leaves["node"].unique().sort().to_numpy().astype(np.int64)
        paths = _paths(parents, nodes)
        firsts = leaves.group_by("node").agg(pl.col("doc_id").min()).sort("node")["doc_id"]
        leaf_of = np.searchsorted(nodes, leaves["node"].to_numpy())
        ids_above: Ints | None = None
        clusters, memberships, next_id = [], [], 0
        for level in reversed(range(len(paths))):
            _, example, group = np.unique(paths[level], return_index=True, return_inverse=True)
            members = _distinct(leaves.with_columns(cluster_id=group[leaf_of]))
            sizes = np.bincount(members["cluster_id"].to_numpy(), minlength=len(example))
            first = np.full(len(example), np.iinfo(np.int64).max)
            np.minimum.at(first, group, firsts.to_numpy())
            ids = next_id + np.argsort(np.lexsort((first, -sizes)))
            rows = pl.DataFrame({"cluster_id": ids, "size": sizes}).with_columns(level=level)
            if ids_above is not None:
                rows = rows.with_columns(parent_id=ids_above[example])
            clusters.append(conform(rows, CLUSTERS).sort("cluster_id"))
            members = members.with_columns(cluster_id=ids[members["cluster_id"].to_numpy()])
            memberships.append(_in_order(members, level))
            ids_above, next_id = ids[group], next_id + len(ids)
        return cls(
            pl.concat([conform(None, CLUSTERS), *clusters]),
            pl.concat([conform(None, MEMBERSHIPS), *reversed(memberships)]),
        )

    @classmethod
    def from_leaves(cls, clusters: pl.DataFrame, leaves: pl.DataFrame) -> Self:
        """From clusters whose ids are to be kept, and the memberships of level 0."""
        parent_of = clusters.select("cluster_id", "parent_id")
        levels = [_in_order(_distinct(leaves), 0)]
        for level in range(1, int(clusters["level"].to_numpy().max(initial=0)) + 1):
            above = levels[-1].join(parent_of, on="cluster_id").with_columns(cluster_id="parent_id")
            levels.append(_in_order(_distinct(above), level))
        memberships = pl.concat(levels)
        sizes = memberships.group_by("cluster_id").agg(size=pl.len())
        filled = clusters.drop("size", strict=False).join(sizes, on="cluster_id")
        return cls(conform(filled, CLUSTERS).sort("cluster_id"), memberships)

    def renumbered(self, origins: pl.Series) -> Self:
        """The tree for records that had the `doc_id` in `origins`. Others leave it."""
        moves = origins.to_frame("doc_id").with_row_index("new_id")
        leaves = self.memberships.filter(level=0).join(moves, on="doc_id")
        return self.from_leaves(self.clusters, leaves.with_columns(doc_id="new_id"))

    @property
    def depth(self) -> int:
        """The number of levels; 0 if no record is placed."""
        return self.clusters["level"].n_unique()

    @property
    def id_limit(self) -> int:
        """One more than the highest cluster id: the length of an array indexed by id."""
        return int(self.clusters["cluster_id"].to_numpy().astype(np.int64).max(initial=-1)) + 1

    def parents(self) -> Ints:
        """Each cluster's parent, indexed by id; -1 at the top."""
        parents = np.full(self.id_limit, -1)
        below = self.clusters.drop_nulls("parent_id")
        parents[below["cluster_id"].to_numpy()] = below["parent_id"].to_numpy()
        return parents

    def primary(self, level: int, record_count: int) -> Ints:
        """Each record's primary cluster at `level`, or `UNPLACED`."""
        rows = self.memberships.filter(pl.col("level") == level, pl.col("is_primary"))
        assignment = np.full(record_count, UNPLACED, np.int32)
        assignment[rows["doc_id"].to_numpy()] = rows["cluster_id"].to_numpy()
        return assignment

    def record_order(self, record_count: int) -> Ints:
        """The records, with those of each cluster together, and the unplaced ones first."""
        levels = [self.primary(level, record_count) for level in range(max(self.depth, 1))]
        return np.lexsort(levels)

    def matrix(self, record_count: int, level: int | None = None) -> Sparse:
        """Cluster ids by records, 1 for a member. Its product with vectors gives the centroids."""
        rows = self.memberships if level is None else self.memberships.filter(level=level)
        return sparse(rows["cluster_id"], rows["doc_id"], (self.id_limit, record_count))

    def members(self, cluster_id: int) -> pl.Series:
        return self.memberships.filter(cluster_id=cluster_id)["doc_id"]


def _paths(parents: Ints, leaves: Ints) -> list[Ints]:
    """For each level from 0, the node above each leaf. A short path repeats its leaf."""
    if not len(leaves):
        return []
    upward = [leaves]
    while (above := np.where(upward[-1] >= 0, parents[upward[-1]], -1)).max() >= 0:
        upward.append(above)
    steps = np.stack(upward)
    shortfall = (steps < 0).sum(axis=0)
    columns = np.arange(len(leaves))
    return [steps[np.maximum(level - shortfall, 0), columns] for level in range(len(steps))]


def _distinct(members: pl.DataFrame) -> pl.DataFrame:
    if members["is_primary"].all():
        return members
    return members.group_by("doc_id", "cluster_id").agg(pl.col("is_primary").any())


def _in_order(members: pl.DataFrame, level: int) -> pl.DataFrame:
    return conform(members.with_columns(level=level), MEMBERSHIPS).sort("doc_id", "cluster_id")
