"""The clusters under their names, and the ways up and down between them."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, Self

import polars as pl

from bibclust.analyses.clusters.anchoring import ClusterDecision, anchor
from bibclust.analyses.decision import decide, in_force, undo
from bibclust.analyses.study import Needs, Study, derived
from bibclust.core.schema import ID
from bibclust.errors import InputError

_ENOUGH_CLUSTERS = 8


class ClusterName(ClusterDecision, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "name"

    name: str

    def in_words(self) -> tuple[str, str]:
        return self.subject, self.name

    def question(self, study: Study) -> Hashable:
        return None if self.cluster_id is None else _copies(study, self.cluster_id)

    @classmethod
    def problems(cls, study: Study, decisions: Sequence[Self]) -> list[str | None]:
        return [decision.lapse for decision in decisions]


def rename(study: Study, cluster_id: int, name: str | None) -> Study:
    """Name a cluster, on every level on which it is the same records. No name restores its own."""
    cluster(study, cluster_id)
    name, copies = " ".join((name or "").split()), _copies(study, cluster_id)
    if not name:
        return undo(study, [d for d in in_force(study, ClusterName) if d.cluster_id in copies])
    is_copy, level = pl.col("cluster_id").is_in(copies), pl.col("level")
    rivals = clusters(study).filter(~is_copy, level.is_in(level.filter(is_copy).implode()))
    if taken := rivals.filter(label=name)["level"].to_list():
        raise InputError(f"Another cluster of level {taken[0]} is already called {name!r}.")
    return decide(study, [ClusterName(name=name, **anchor(study, cluster_id))])


@derived(Needs.DECISIONS | Needs.SCOPE)
def clusters(study: Study) -> pl.DataFrame:
    """The tree's clusters with their `label`: the user's, where one was given."""
    return study.clusters.join(_labels(study), on="cluster_id", maintain_order="left")


def cluster(study: Study, cluster_id: int) -> dict[str, Any]:
    """One row of `clusters`."""
    row = clusters(study).filter(pl.col("cluster_id").cast(pl.Int64) == cluster_id)
    if row.height:
        return row.row(0, named=True)
    if study is not study.whole and cluster(study.whole, cluster_id):
        raise InputError(f"No record of cluster {cluster_id} fits {study.scope.description}.")
    raise InputError(f"There is no cluster {cluster_id}. `bibclust show` lists them.")


def children(study: Study, cluster_id: int | None = None) -> pl.DataFrame:
    """The clusters under one, or the top level's, largest first."""
    below = clusters(study).filter(pl.col("parent_id").eq_missing(cluster_id))
    return below.sort("size", "cluster_id", descending=[True, False])


def subdivision(study: Study, cluster_id: int | None = None) -> pl.DataFrame:
    """`children`, passing over the levels at which a cluster only repeats."""
    if cluster_id is not None:
        cluster(study, cluster_id)
    parts = children(study, cluster_id)
    while parts.height == 1 and parts["level"][0] > 0:
        parts = children(study, parts["cluster_id"][0])
    return parts


def ancestors(study: Study, cluster_id: int) -> pl.DataFrame:
    """The clusters above one, from the top down."""
    above, parent = [], cluster(study, cluster_id)["parent_id"]
    while parent is not None:
        above.append(parent)
        parent = cluster(study, parent)["parent_id"]
    return clusters(study).filter(pl.col("cluster_id").is_in(above)).sort("level", descending=True)


def main_level(study: Study) -> int:
    """The broadest level that has enough clusters to compare."""
    counts = study.clusters["level"].value_counts()
    return max(counts.filter(pl.col("count") >= _ENOUGH_CLUSTERS)["level"], default=0)


def finest_level(study: Study, most: int) -> int:
    """The finest level with at most `most` clusters, or else the top one."""
    counts = study.clusters["level"].value_counts()
    return min(counts.filter(pl.col("count") <= most)["level"], default=max(counts.height - 1, 0))


@derived()
def primary_clusters(study: Study, level: int) -> pl.Series:
    """Each record's primary cluster at a level, by `doc_id`; null for an unplaced record."""
    ids = study.tree.primary(level, study.corpus.record_count)
    return pl.Series("cluster_id", ids).cast(ID, strict=False)


def with_clusters(study: Study, documents: pl.DataFrame) -> pl.DataFrame:
    """A table with a `doc_id` column, widened by each record's finest cluster and its label."""
    ids = primary_clusters(study, 0).gather(documents["doc_id"], null_on_oob=True)
    labels = _labels(study).rename({"label": "cluster"})
    return documents.with_columns(cluster_id=ids).join(
        labels, on="cluster_id", how="left", maintain_order="left"
    )


def records_of(study: Study, cluster_id: int | None) -> pl.DataFrame:
    """The records of a cluster, or all of them."""
    if cluster_id is None:
        return study.records
    cluster(study.whole, cluster_id)
    return study.corpus.records[study.tree.members(cluster_id)]


def unplaced(study: Study) -> pl.DataFrame:
    """The records that are in no cluster, since nothing relates them to another."""
    return study.records.join(study.tree.memberships.filter(level=0), on="doc_id", how="anti")


@derived(Needs.DECISIONS)
def _labels(study: Study) -> pl.DataFrame:
    """A label that the user has given to another cluster of the level gains its cluster's id."""
    names = {d.cluster_id: d.name for d in in_force(study, ClusterName) if d.cluster_id is not None}
    names = {copy: name for own, name in names.items() for copy in _copies(study, own)} | names
    label, number = pl.col("label"), pl.col("cluster_id")
    given = number.replace_strict(names, default=None, return_dtype=pl.String)
    is_first = label.is_first_distinct().over("level")
    return (
        study.clusters.join(study.snapshot.table("labels"), on="cluster_id", how="left")
        .sort(given.is_null(), number)
        .with_columns(label=pl.coalesce(given, label))
        .select(
            number,
            pl.when(is_first).then(label).otherwise(pl.format("{}; cluster {}", label, number)),
        )
    )


def _copies(study: Study, cluster_id: int) -> tuple[int, ...]:
    """The clusters of all levels that are the same records as one, from the top down."""
    same = study.whole.clusters.filter(
        pl.col("size") == pl.col("size").filter(pl.col("cluster_id") == cluster_id).first()
    )
    # A child lies within its parent, so one of the same size is the same records.
    parent_of = dict(same["cluster_id", "parent_id"].rows())
    child_of = {parent: child for child, parent in parent_of.items()}
    chain = [cluster_id]
    while parent_of[chain[0]] in parent_of:
        chain.insert(0, parent_of[chain[0]])
    while chain[-1] in child_of:
        chain.append(child_of[chain[-1]])
    return tuple(chain)
