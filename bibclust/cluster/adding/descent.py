"""Sending records down a tree as queries."""

from dataclasses import dataclass

import polars as pl

from bibclust.cluster.adding.affinity import Scorer
from bibclust.core.arrays import Ints
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree

NEARLY_AS_GOOD = 0.8


@dataclass(frozen=True)
class Descent:
    leaves: pl.DataFrame
    """`doc_id`, `cluster_id` and `is_primary`. A record like no cluster has no row."""
    forks: list[int]
    """The clusters at which a record's path first met two children that fit nearly as well."""


def descend(tree: ClusterTree, records: Ints, score: Scorer, *, overlap: bool) -> Descent:
    """Follow the best child; with `overlap`, also each that scores 0.8 of the best or more."""
    start = pl.DataFrame({"doc_id": records}).cast(ID)
    paths = start.with_columns(cluster_id=pl.lit(None, ID), is_primary=True)
    children = tree.clusters.select("cluster_id", "parent_id")
    forks = [start.clear().with_columns(parent_id=pl.lit(None, ID))]
    siblings = "doc_id", "parent_id"
    for _ in range(tree.depth):
        pairs = paths.rename({"cluster_id": "parent_id"}).join(
            children, on="parent_id", nulls_equal=True
        )
        if pairs.is_empty():
            break
        scores = score(*(pairs[c].to_numpy().astype(int) for c in ("doc_id", "cluster_id")))
        close = (
            pairs.with_columns(score=scores)
            .filter(pl.col("score") > 0)
            .filter(pl.col("score") >= NEARLY_AS_GOOD * pl.col("score").max().over(siblings))
            .sort("doc_id", "score", "cluster_id", descending=[False, True, False])
            .with_columns(is_best=pl.struct(siblings).is_first_distinct())
        )
        forks.append(close.filter("is_primary", ~pl.col("is_best")).select(siblings).drop_nulls())
        paths = (close if overlap else close.filter("is_best")).select(
            "doc_id", "cluster_id", pl.col("is_primary") & pl.col("is_best")
        )
    first = pl.concat(forks).unique("doc_id", keep="first")["parent_id"]
    return Descent(paths.drop_nulls("cluster_id"), first.unique().sort().to_list())
