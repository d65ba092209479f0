"""Clusters over time, and which of them are emerging or fading."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.study import Needs, Study, derived, stored_table
from bibclust.core.arrays import Bools, Floats

RECENT_SHARE = 0.25
LEAST_RATIO = 1.25
FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Trends:
    recent_from: int | None
    """The first of the recent years; None unless the records span two years or more."""
    recent_share: float | None
    """The share of the collection's dated records that are recent."""
    clusters: pl.DataFrame
    """Each cluster's `dated` and `recent` records, `mean_year`, `growth` and `trend`.

    `growth` is the cluster's share of recent records over the collection's. `trend` is "emerging"
    or "fading" where that is both marked and unlikely to be chance, and otherwise "steady".
    """


@derived(Needs.SCOPE)
def years(study: Study) -> pl.DataFrame:
    """The `papers` of each `year` that has any."""
    return study.records.select("year").drop_nulls().group_by("year").len("papers").sort("year")


@stored_table(Needs.SCOPE)
def cluster_years(study: Study) -> pl.DataFrame:
    """The `papers` of each `cluster_id` and `year`."""
    members, year = study.tree.memberships, study.corpus.documents["year"]
    dated = members.select("cluster_id", year=year.gather(members["doc_id"])).drop_nulls()
    return dated.group_by("cluster_id", "year").len("papers").sort("cluster_id", "year")


@derived(Needs.DECISIONS | Needs.SCOPE)
def trends(study: Study, level: int = 0) -> Trends:
    """How the clusters of a level have grown, against all the records under study.

    The recent years are the fewest latest ones that hold a quarter of the records. Each cluster's
    count of recent records gets an exact binomial test, and the tests of one level are corrected
    together (Benjamini–Hochberg), so that many small clusters give few false alarms.
    """
    clusters, totals = study.at_level(hierarchy.clusters(study), level), years(study)
    start = _recent_from(totals)
    year, papers = pl.col("year").cast(pl.Int64), pl.col("papers").cast(pl.Int64)
    recent = papers.filter(year >= start).sum() if start is not None else pl.lit(None, pl.Int64)
    counts = (
        cluster_years(study)
        .group_by("cluster_id")
        .agg(dated=papers.sum(), recent=recent, mean_year=year.dot(papers) / papers.sum())
    )
    table = clusters.join(counts, on="cluster_id", maintain_order="left")
    if start is None or table.is_empty():
        unknown = {"growth": pl.lit(None, pl.Float64), "trend": pl.lit(None, pl.String)}
        return Trends(None, None, table.with_columns(**unknown))
    share = totals.select(recent / papers.sum()).item()
    chance = _chance(table["recent"].to_numpy(), table["dated"].to_numpy(), share)
    growth = pl.col("recent") / pl.col("dated") / share
    trend = (
        pl.when(pl.lit(pl.Series(_discoveries(chance))).not_())
        .then(pl.lit("steady"))
        .when(growth >= LEAST_RATIO)
        .then(pl.lit("emerging"))
        .when(growth <= 1 / LEAST_RATIO)
        .then(pl.lit("fading"))
        .otherwise(pl.lit("steady"))
    )
    return Trends(start, share, table.with_columns(growth=growth, trend=trend))


def _recent_from(totals: pl.DataFrame) -> int | None:
    if totals.height < 2:
        return None
    latest_first = totals.sort("year", descending=True)
    held = latest_first["papers"].cum_sum().to_numpy()
    enough = int(np.searchsorted(held, RECENT_SHARE * held[-1]))
    return int(latest_first["year"][min(enough, totals.height - 2)])


def _chance(recent: np.ndarray, dated: np.ndarray, share: float) -> Floats:
    """Two-sided: twice the smaller tail."""
    below = scipy.special.bdtr(recent, dated, share)
    above = scipy.special.bdtr(dated - recent, dated, 1 - share)
    return np.asarray(2 * np.minimum(below, above))


def _discoveries(chance: Floats) -> Bools:
    """`scipy.stats.false_discovery_control` would add half a second, its import, to each use."""
    ranked = np.sort(chance)
    passing = ranked[ranked <= FALSE_DISCOVERY_RATE * np.arange(1, len(ranked) + 1) / len(ranked)]
    return np.asarray(chance <= passing.max(initial=-1))
