"""Absorption of items that have no references of their own (Salton and Bergmark 1976)."""

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools, Ints
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree

FREE = -1


def find_hosts(corpus: Corpus, exempt: Bools | None = None) -> Ints:
    """For each document, the record that absorbs it, or `FREE`.

    An item with no references that is cited exactly once is absorbed by its citer. All that its
    vector holds is already in its host's, so merging the two leaves the host's as it is.
    `exempt` marks records that stay free because something else can place them.
    """
    count = corpus.documents.height
    citing = corpus.citations["citing_id"].to_numpy()
    cited = corpus.citations["cited_id"].to_numpy()
    absorbed = np.bincount(cited, minlength=count) == 1
    absorbed[citing] = False
    if exempt is not None:
        absorbed[: len(exempt)] &= ~exempt
    hosts = np.full(count, FREE, np.int32)
    links = absorbed[cited]
    hosts[cited[links]] = citing[links]
    return hosts


def host_table(hosts: Ints) -> pl.DataFrame:
    """The absorbed items as `doc_id` and `absorbed_by`."""
    absorbed = np.flatnonzero(hosts != FREE)
    return pl.DataFrame({"doc_id": absorbed, "absorbed_by": hosts[absorbed]}).cast(ID)


def absorb_into_clusters(corpus: Corpus, tree: ClusterTree) -> pl.DataFrame:
    """Cited works whose citers all lie in one cluster, as `doc_id`, `cluster_id` and `level`.

    A work has a row for each level at which that holds, judged by its citers' primary clusters.
    """
    links = corpus.citations.filter(pl.col("cited_id") >= corpus.record_count)
    citing, cited = links["citing_id"].to_numpy(), links["cited_id"].to_numpy()
    levels = [pl.DataFrame(schema={"doc_id": ID, "cluster_id": ID, "level": pl.UInt32})]
    for level in range(tree.depth):
        of_citer = tree.primary(level, corpus.record_count)[citing]
        home = np.full(corpus.documents.height, FREE, np.int32)
        home[cited] = of_citer
        home[cited[home[cited] != of_citer]] = FREE
        works = np.flatnonzero(home != FREE)
        rows = pl.DataFrame({"doc_id": works, "cluster_id": home[works]}).with_columns(level=level)
        levels.append(rows.cast(pl.UInt32))
    return pl.concat(levels)
