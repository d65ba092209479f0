"""Which records need a place after a corpus has grown, and the tree once they have one."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.cluster.adding.affinity import by_centroids, by_neighbours
from bibclust.cluster.adding.descent import descend
from bibclust.cluster.adding.grafting import with_new_branches, with_rebuilt
from bibclust.cluster.methods import Clustering, hosts_for
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.schema import conform
from bibclust.core.tree import MEMBERSHIPS, UNPLACED, ClusterTree
from bibclust.ingest.absorption import FREE, host_table
from bibclust.progress import announce
from bibclust.text import Terms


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
        descent = descend(tree, arrivals, affinity(tree), overlap=overlap)
        if descent.leaves.is_empty():
            break
        tree, forks = _with_leaves(tree, descent.leaves), forks | set(descent.forks)
        arrivals = np.setdiff1d(arrivals, descent.leaves["doc_id"].to_numpy())

    guests = host_table(hosts[:count])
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
    beside_hosts = guests.join(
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
