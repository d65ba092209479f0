"""Which records need a place after a corpus has grown, and the tree once they have one."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.cluster.adding.affinity import Scorer, by_centroids, by_neighbours
from bibclust.cluster.adding.grafting import with_new_branches, with_rebuilt
from bibclust.cluster.methods import Clustering, hosts_for
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID, conform
from bibclust.core.tree import MEMBERSHIPS, UNPLACED, ClusterTree
from bibclust.ingest.absorption import FREE, host_table
from bibclust.progress import announce
from bibclust.text import Terms

_NEARLY_AS_GOOD = 0.8


@dataclass(frozen=True)
class Filing:
    clustering: Clustering
    rebuilt: list[int]
    """The clusters whose subtrees were derived again."""


def file_records(
    corpus: Corpus,
    settings: Settings,
    terms: Terms | None,
    tree: ClusterTree,
    were_absorbed: Ints,
    *,
    overlap: bool = False,
    rebuild: bool = False,
) -> Filing:
    """Place the records that are new, were unplaced, or have been released by a second citer.

    `corpus` is the grown one, and `were_absorbed` lists the records absorbed before it grew.
    """
    announce("Filing new records")
    count = corpus.record_count
    hosts = hosts_for(corpus, settings, terms)
    free = hosts[:count] == FREE
    waiting = free & (tree.primary(0, count) == UNPLACED)
    waiting[were_absorbed] = free[were_absorbed]
    arrivals = np.flatnonzero(waiting)
    if settings.method == "leiden":
        affinity = by_neighbours(corpus, terms, free, arrivals)
    else:
        affinity = by_centroids(corpus, settings)

    forks: set[int] = set()
    # A record that is tied only to other arrivals finds its place once they have theirs.
    while len(arrivals) and tree.depth:
        leaves, met = _descend(tree, arrivals, affinity(tree), overlap=overlap)
        if leaves.is_empty():
            break
        tree, forks = _with_leaves(tree, leaves), forks | met
        arrivals = np.setdiff1d(arrivals, leaves["doc_id"].to_numpy())

    is_left = np.zeros(count, np.bool_)
    is_left[arrivals] = True
    is_left[~free] = is_left[hosts[:count][~free]]
    is_left &= tree.primary(0, count) == UNPLACED
    if is_left.sum() > 1:
        tree = with_new_branches(corpus, settings, tree, np.flatnonzero(is_left))

    rebuilt = _outermost(tree, forks) if rebuild else []
    for number, cluster_id in enumerate(rebuilt):
        announce("Rebuilding clusters", number / len(rebuilt))
        tree = with_rebuilt(corpus, settings, tree, cluster_id)
    beside_hosts = host_table(hosts[:count]).join(
        tree.memberships.filter(level=0), left_on="absorbed_by", right_on="doc_id"
    )
    return Filing(Clustering(_with_leaves(tree, beside_hosts), hosts, terms), rebuilt)


def _with_leaves(tree: ClusterTree, leaves: pl.DataFrame) -> ClusterTree:
    """The tree with these rows in place of all that it had for their records."""
    if leaves.is_empty():
        return tree
    kept = tree.memberships.filter(level=0).join(leaves, on="doc_id", how="anti")
    return ClusterTree.from_leaves(tree.clusters, kept.vstack(conform(leaves, MEMBERSHIPS)))


def _outermost(tree: ClusterTree, clusters: set[int]) -> list[int]:
    parents = tree.parents()

    def is_inside_another(cluster_id: int) -> bool:
        parent = int(parents[cluster_id])
        return parent >= 0 and (parent in clusters or is_inside_another(parent))

    return sorted(cluster_id for cluster_id in clusters if not is_inside_another(cluster_id))


def _descend(
    tree: ClusterTree, records: Ints, score: Scorer, *, overlap: bool
) -> tuple[pl.DataFrame, set[int]]:
    """Follow the best child; with `overlap`, also each that scores 0.8 of the best or more.

    Returns the memberships of leaves, without the records that are like no cluster, and the
    clusters at which a record's path first met two children that fit nearly as well.
    """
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
            .filter(pl.col("score") >= _NEARLY_AS_GOOD * pl.col("score").max().over(siblings))
            .sort("doc_id", "score", "cluster_id", descending=[False, True, False])
            .with_columns(is_best=pl.struct(siblings).is_first_distinct())
        )
        forks.append(close.filter("is_primary", ~pl.col("is_best")).select(siblings).drop_nulls())
        paths = (close if overlap else close.filter("is_best")).select(
            "doc_id", "cluster_id", pl.col("is_primary") & pl.col("is_best")
        )
    first = pl.concat(forks).unique("doc_id", keep="first")["parent_id"]
    return paths.drop_nulls("cluster_id"), set(first)
