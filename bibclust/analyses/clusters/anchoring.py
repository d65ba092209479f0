"""Decisions on clusters, which follow their records into a new tree."""

from collections.abc import Sequence
from typing import Any, Self

import polars as pl
from msgspec.structs import replace

from bibclust.analyses.decision import Decision
from bibclust.analyses.study import Study
from bibclust.core.schema import ID, Schema
from bibclust.ingest.keys import find_records

_LEAST_LIKENESS = 1 / 3  # Jaccard; two clusters of one size that share half their records


class ClusterDecision(Decision, frozen=True, kw_only=True):
    records: list[str]
    """The keys of the cluster on which it was made, and of those that `add` has filed there."""
    level: int
    label: str
    """That cluster's automatic label, by which the user can tell it once it has gone."""
    cluster_id: int | None
    """Where it lies in the present tree; None while no cluster is like the one it was made on."""

    @property
    def subject(self) -> str:
        place = "A former cluster" if self.cluster_id is None else f"Cluster {self.cluster_id}"
        return f"{place} ({self.label})"

    @property
    def lapse(self) -> str | None:
        if self.cluster_id is not None:
            return None
        return f"No free cluster is like the {len(self.records):,} records that it was made on."

    @classmethod
    def carried_over(cls, decisions: Sequence[Self], before: Study, after: Study) -> list[Self]:
        """Each stays on its cluster while that lasts, or else goes to the one most like it."""
        has_grown = before.snapshot.notes["tree_id"] == after.snapshot.notes["tree_id"]
        lasting = set(after.tree.clusters["cluster_id"]) if has_grown else set()
        placed = {d.number: d._grown(before, after) for d in decisions if d.cluster_id in lasting}
        loose = {d.number: replace(d, cluster_id=None) for d in decisions if d.number not in placed}
        taken = {d.question(after) for d in placed.values() if not d.is_undone}
        for number, cluster_id in _likely_clusters(list(loose.values()), after):
            moved = replace(loose[number], cluster_id=cluster_id)
            if number not in placed and (moved.is_undone or moved.question(after) not in taken):
                placed[number] = moved
                if not moved.is_undone:
                    taken.add(moved.question(after))
        return list((loose | placed).values())

    def _grown(self, before: Study, after: Study) -> Self:
        assert self.cluster_id is not None
        earlier = {*self.records, *_keys(before, self.cluster_id)}
        gained = [key for key in _keys(after, self.cluster_id) if key not in earlier]
        return replace(self, records=self.records + gained)


def anchor(study: Study, cluster_id: int) -> dict[str, Any]:
    """The fields of a `ClusterDecision` on a cluster of the present tree."""
    return {
        "records": _keys(study, cluster_id),
        "level": study.tree.clusters.filter(cluster_id=cluster_id)["level"].item(),
        "label": study.snapshot.table("labels").filter(cluster_id=cluster_id)["label"].item(),
        "cluster_id": cluster_id,
    }


def _keys(study: Study, cluster_id: int) -> list[str]:
    return study.corpus.documents["key"].gather(study.tree.members(cluster_id)).to_list()


def _likely_clusters(decisions: Sequence[ClusterDecision], study: Study) -> list[tuple[int, int]]:
    """Pairs of a decision's number and a cluster that is like enough, the best pairs first."""
    schema: Schema = {"number": ID, "own_level": pl.Int64, "key": pl.List(pl.String)}
    anchors = pl.DataFrame(
        [(d.number, d.level, d.records) for d in decisions], schema, orient="row"
    ).explode("key")
    shared = pl.col("shared")
    return (
        anchors.select("number", "own_level", doc_id=find_records(study.corpus, anchors["key"]))
        .unique()
        .with_columns(before=pl.len().over("number"))
        .join(study.tree.memberships.select("doc_id", "cluster_id"), on="doc_id")
        .group_by("number", "own_level", "before", "cluster_id")
        .agg(shared=pl.len())
        .join(study.tree.clusters, on="cluster_id")
        .with_columns(likeness=shared / (pl.col("before") + pl.col("size") - shared))
        .filter(pl.col("likeness") >= _LEAST_LIKENESS)
        .sort(
            -pl.col("likeness"),
            (pl.col("level") - pl.col("own_level")).abs(),
            "cluster_id",
            -pl.col("number").cast(pl.Int64),
        )
        .select("number", "cluster_id")
        .rows()
    )
