"""Clusters on a taxonomy, and what follows: coverage, empty areas, straddlers and growth."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy

PLACED, STRADDLING, UNPLACED = "placed", "straddling", "unplaced"


@dataclass(frozen=True)
class TaxonomyMap:
    """Where each cluster, of every level, lies in one taxonomy.

    A score, from 0 to 1, is the share of a cluster's evidence that lies at or under a concept.
    """

    name: str
    title: str
    reason: str | None
    """Why this taxonomy was chosen, as a sentence; None if the user named it."""
    model: str | None
    """The embedding model of a semantic mapping."""
    taxonomy: Taxonomy
    candidates: pl.DataFrame
    """`cluster_id`, `node_id`, `score` and `rank`: the best leaves of every cluster."""
    positions: pl.DataFrame
    """`cluster_id`, `node_id`, `score` and `is_pinned`, best first: one row for a placed cluster,
    one per area for a straddler, and none for an unplaced one."""
    evidence: pl.DataFrame
    """`cluster_id`, `node_id`, `kind` (code, term, learnt or title), `evidence` and `weight`."""
    clusters: pl.DataFrame
    memberships: pl.DataFrame
    records: pl.DataFrame
    """The `doc_id` and `year` of the records under study."""
    notice: str | None
    """What became of an earlier mapping of this name, as a sentence."""

    @property
    def concepts(self) -> pl.DataFrame:
        """`node_id`, `label`, `description`, `parent_id`, `area_id`, `depth`, `is_leaf`, `path`…"""
        return self.taxonomy.concepts

    @cached_property
    def placements(self) -> pl.DataFrame:
        """One row per cluster: its `status`, concept (`placed_node_id`), area and `score`.

        For a straddler these are those of its strongest area, and for an unplaced cluster null.
        """
        first = self._located.group_by("cluster_id").agg(pl.all().first(), areas=pl.len())
        status = (
            pl.when(pl.col("areas") == 1)
            .then(pl.lit(PLACED))
            .when(pl.col("areas") > 1)
            .then(pl.lit(STRADDLING))
            .otherwise(pl.lit(UNPLACED))
        )
        return self.clusters.join(first, on="cluster_id", how="left", maintain_order="left").select(
            "cluster_id",
            "level",
            "size",
            "label",
            status.alias("status"),
            pl.col("node_id").alias("placed_node_id"),
            pl.col("node_label").alias("placed_label"),
            "area_id",
            "area_label",
            "score",
            pl.col("is_pinned").fill_null(False),
        )

    @cached_property
    def table(self) -> pl.DataFrame:
        """The `taxonomy` export: each cluster's candidate leaves beside its placement."""
        labels = self.concepts.select("node_id", node_label="label")
        placed = "status", "placed_node_id", "placed_label", "area_label", "is_pinned"
        return (
            self.candidates.join(labels, on="node_id")
            .join(self.placements.drop("score"), on="cluster_id")
            .select("cluster_id", "node_id", "node_label", "score", "rank", *placed, "level")
            .sort("cluster_id", "rank")
        )

    def summary(self) -> dict[str, Any]:
        """The outcome for the finest clusters, as plain values fit for JSON."""
        statuses = self.placements.filter(level=0)["status"]
        counts = {name: int((statuses == name).sum()) for name in (PLACED, STRADDLING, UNPLACED)}
        return {
            "name": self.name,
            "title": self.title,
            "reason": self.reason,
            "notice": self.notice,
            "model": self.model,
            "concepts": self.concepts.height,
            **counts,
            "pins": int(self.positions["is_pinned"].sum()),
            "empty_areas": self.empty_areas().filter(depth=0)["label"].to_list(),
            "advice": _advice(counts[UNPLACED], len(statuses)),
        }

    def explain(self, cluster_id: int) -> pl.DataFrame:
        """A cluster's places, then its candidates, each with its `path`, `score` and `evidence`."""
        role = pl.when("is_pinned").then(pl.lit("pin")).otherwise(pl.lit("place"))
        rows = [
            table.filter(cluster_id=cluster_id).select(kind.alias("role"), "node_id", "score")
            for table, kind in [
                (self.positions, role),
                (self.candidates, pl.format("rank {}", "rank")),
            ]
        ]
        grounds = self.evidence.filter(cluster_id=cluster_id).group_by("node_id")
        paths = self.concepts.select("node_id", pl.col("path").list.join(" > "))
        return (
            pl.concat(rows)
            .join(paths, on="node_id", maintain_order="left")
            .join(
                grounds.agg(pl.col("evidence").str.join(", ")),
                on="node_id",
                how="left",
                maintain_order="left",
            )
            .select("role", "node_id", "path", "score", "evidence")
        )

    def coverage(self, level: int = 0) -> pl.DataFrame:
        """Every concept with the `clusters` and `records` placed at or below it.

        `share` is of all records in clusters. Straddlers are counted apart, in `straddlers`.
        """
        lineage = self.taxonomy.lineage.tocoo()
        ids = self.concepts["node_id"]
        above = pl.DataFrame({"node_id": ids.gather(lineage.row), "at": ids.gather(lineage.col)})
        sizes = self._primary(level).group_by("cluster_id").agg(records=pl.len())
        is_placed = pl.col("status") == PLACED
        counts = (
            self.positions.join(self.placements.filter(level=level), on="cluster_id")
            .join(sizes, on="cluster_id", how="left")
            .join(above, on="node_id")
            .group_by(node_id="at")
            .agg(
                clusters=is_placed.sum(),
                straddlers=pl.col("cluster_id").filter(~is_placed).n_unique(),
                records=pl.col("records").filter(is_placed).sum(),
            )
        )
        return (
            self.concepts.select("node_id", "label", "parent_id", "area_id", "depth", "is_leaf")
            .join(counts, on="node_id", how="left", maintain_order="left")
            .with_columns(pl.col("clusters", "straddlers", "records").fill_null(0))
            .with_columns(share=pl.col("records") / max(sizes["records"].sum(), 1))
        )

    def empty_areas(self, level: int = 0) -> pl.DataFrame:
        """The broadest concepts that no cluster reaches; those with `depth` 0 are whole areas."""
        coverage = self.coverage(level)
        empty = coverage.filter(clusters=0, straddlers=0)
        outermost = empty.join(empty, left_on="parent_id", right_on="node_id", how="anti")
        return outermost.select("node_id", "label", "parent_id", "area_id", "depth")

    def straddlers(self, level: int = 0) -> pl.DataFrame:
        """One row for each straddling cluster and each of its areas."""
        clusters = self.placements.filter(level=level, status=STRADDLING)
        return clusters.select("cluster_id", "label", "size").join(
            self._located.drop("is_pinned"), on="cluster_id", maintain_order="left_right"
        )

    def record_areas(self, level: int = 0) -> pl.DataFrame:
        """Each record's `area_id`, `area_label` and `node_id`, by `doc_id`, through its cluster.

        A straddler gives its strongest area. Records that reach no area have nulls.
        """
        placed = self.placements.select(
            "cluster_id", "status", "area_id", "area_label", node_id="placed_node_id"
        )
        return (
            self.records.select("doc_id")
            .join(self._primary(level), on="doc_id", how="left", maintain_order="left")
            .join(placed, on="cluster_id", how="left", maintain_order="left")
        )

    def growth(self, level: int = 0, within: str | None = None) -> pl.DataFrame:
        """`records` by `year` for each area, or for each concept directly under `within`.

        `share` is of that year's records. Years without a record in a concept have no row.
        """
        parts = self.concepts.filter(pl.col("parent_id").eq_missing(within))
        ids = self.concepts["node_id"]
        below = self.taxonomy.lineage[:, [self.taxonomy.rows[part] for part in parts["node_id"]]]
        rows, columns = below.nonzero()
        part_of = parts[columns].select("label", part="node_id", node_id=ids.gather(rows))
        return (
            self.record_areas(level)
            .select("node_id", year=self.records["year"])
            .drop_nulls("year")
            .with_columns(total=pl.len().over("year"))
            .join(part_of, on="node_id")
            .group_by("part", "label", "year")
            .agg(records=pl.len(), share=pl.len() / pl.col("total").first())
            .rename({"part": "node_id"})
            .sort("node_id", "year")
        )

    @cached_property
    def _located(self) -> pl.DataFrame:
        concepts = self.concepts.select(
            "node_id", "area_id", node_label="label", area_label=pl.col("path").list.first()
        )
        return self.positions.join(concepts, on="node_id", maintain_order="left")

    def _primary(self, level: int) -> pl.DataFrame:
        return self.memberships.filter("is_primary", level=level).select("doc_id", "cluster_id")


def _advice(unplaced: int, clusters: int) -> str | None:
    if not clusters:
        return "There are no clusters to place: nothing relates these records to each other."
    if unplaced > clusters / 2:
        return (
            "Most clusters are unplaced. The taxonomy may be of another field; if it is not, "
            "give its concepts descriptions, or try semantic mapping."
        )
    return None
