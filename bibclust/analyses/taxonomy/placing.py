"""From the support for concepts to a verdict: one concept, several areas, or none."""

import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.shares import cells

RANKS = 5
_UNIT = 10**6  # shares are added as integers, so that no sum depends on the order of rows
_LEAST_TOTAL = 0.5
# A branch is clear if it has so many times the support of any other.
_AREA_LEAD = 2
_LEAD = 1.5
_LEAST_SCORE = 0.2
_LEAST_PART = 0.4  # of the support for the concept above
_MOST_AREAS = 3
_TOP = 2**32 - 1


def positions(shares: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """Follow each cluster down while one branch is clear.

    `shares` has `cluster_id`, `concept` and `share`. The result has `cluster_id`, `concept` and
    `score`: one row for a placed cluster and one for each area of a straddler, best first.
    """
    steps = _steps(taxonomy)
    held = shares.with_columns((pl.col("share") * _UNIT).cast(pl.Int64), at=pl.lit(_TOP, pl.UInt32))
    held = held.filter(pl.col("share").sum().over("cluster_id") >= _LEAST_TOTAL * _UNIT)
    areas = _contenders(held, steps, _AREA_LEAD).filter(pl.len().over("cluster_id") <= _MOST_AREAS)
    # Each area of a straddler is followed down on its own.
    tracks = areas.with_row_index("track")
    held = tracks.select("track", "cluster_id", at="branch").join(held.drop("at"), on="cluster_id")
    held = held.with_columns(cluster_id="track").drop("track")
    beneath = steps.select("concept", at="branch").unique()
    reached = [tracks.select("track", "branch", "share")]
    while not (held := held.join(beneath, on=["concept", "at"], how="semi")).is_empty():
        above = held.group_by("cluster_id").agg(above=pl.col("share").sum())
        clear = (
            _contenders(held, steps, _LEAD)
            .join(above, on="cluster_id")
            .filter(
                pl.len().over("cluster_id") == 1,
                pl.col("share") >= (_LEAST_PART * pl.col("above")).clip(_LEAST_SCORE * _UNIT),
            )
        )
        reached.append(clear.select(track="cluster_id", branch="branch", share="share"))
        held = held.drop("at").join(clear.select("cluster_id", at="branch"), on="cluster_id")
    deepest = pl.concat(reached).unique("track", keep="last")
    return (
        tracks.select("track", "cluster_id")
        .join(deepest, on="track", maintain_order="left")
        .select("cluster_id", concept="branch", score=pl.col("share") / _UNIT)
    )


def candidates(shares: pl.DataFrame, clusters: pl.Series, taxonomy: Taxonomy) -> pl.DataFrame:
    """The best leaves of each of `clusters`, as `cluster_id`, `concept`, `score` and `rank`.

    Support that stops at a broad concept is divided among its leaves, of which the first stands
    for all. A cluster with no support at all gets the taxonomy's first leaf, with a score of 0.
    """
    leaves = taxonomy.concepts.with_row_index("leaf").filter("is_leaf").select("leaf")
    under = cells(taxonomy.lineage, "leaf", "concept", "one").join(leaves, on="leaf")
    first = under.group_by("concept").agg(pl.col("leaf").min(), leaves=pl.len())
    scored = shares.join(first, on="concept").select(
        "cluster_id", concept="leaf", score=pl.col("share").cast(pl.Float64) / pl.col("leaves")
    )
    bare = clusters.to_frame("cluster_id").join(scored, on="cluster_id", how="anti")
    bare = bare.with_columns(concept=pl.lit(leaves["leaf"][0], pl.UInt32), score=0.0)
    return (
        pl.concat([scored, bare])
        .sort("cluster_id", "score", "concept", descending=[False, True, False])
        .unique(["cluster_id", "concept"], keep="first", maintain_order=True)
        .with_columns(pl.col("score").round(6), rank=pl.col("score").cum_count().over("cluster_id"))
        .filter(pl.col("rank") <= RANKS)
    )


def _steps(taxonomy: Taxonomy) -> pl.DataFrame:
    """For each `concept`, every step on a way down to it: from `at` to `branch`."""
    parents = cells(taxonomy.parents, "branch", "at", "one").drop("one")
    return (
        cells(taxonomy.lineage, "concept", "branch", "one")
        .join(parents, on="branch", how="left")
        .select("concept", "branch", pl.col("at").fill_null(_TOP))
    )


def _contenders(held: pl.DataFrame, steps: pl.DataFrame, lead: float) -> pl.DataFrame:
    """Each cluster's best `branch` from where it is `at`, then those that rival it, with `share`.

    A concept under both the best branch and another does not make that other a rival.
    """
    options = held.join(steps, on=["concept", "at"])

    def totals(rows: pl.DataFrame) -> pl.DataFrame:
        summed = rows.group_by("cluster_id", "branch").agg(pl.col("share").sum())
        return summed.sort("cluster_id", "share", "branch", descending=[False, True, False])

    best = totals(options).unique("cluster_id", keep="first")
    taken = options.join(best, on=["cluster_id", "branch"], how="semi")
    others = totals(options.join(taken, on=["cluster_id", "concept"], how="anti"))
    rivals = others.join(best, on="cluster_id", suffix="_best", maintain_order="left").filter(
        pl.col("share") * lead > pl.col("share_best")
    )
    return pl.concat([best, rivals.select(best.columns)]).sort("cluster_id", maintain_order=True)
