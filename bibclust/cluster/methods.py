"""From a corpus to a cluster tree, by any of the three methods."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.cluster import cliques, default, single_pass
from bibclust.cluster.settings import CliqueOptions, Settings, SinglePassOptions
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.errors import LimitError
from bibclust.ingest.absorption import FREE, find_hosts, host_table
from bibclust.progress import announce
from bibclust.text import Terms, record_terms

MOST_CITATIONS = 500_000_000  # the cells of a matrix are numbered in 32 bits
_PAIRS_UP_TO = 100_000  # records; pairs of words gain 2% in precision, and double the terms


@dataclass(frozen=True)
class Clustering:
    tree: ClusterTree
    hosts: Ints
    """For each document, the record that absorbed it, or `FREE`."""
    terms: Terms | None = None
    """The records' terms, if the method counted them."""
    companions: pl.DataFrame | None = None
    """Cited works that were clustered as items: the `key` of each, and a `record_id` beside it."""


def cluster(corpus: Corpus, settings: Settings) -> Clustering:
    if corpus.citations.height > MOST_CITATIONS:
        raise LimitError(
            f"The collection has {corpus.citations.height:,} citations, and at most "
            f"{MOST_CITATIONS:,} can be clustered. Divide it, by field or by years."
        )
    terms = companions = None
    if settings.method == "leiden" and settings.text:
        announce("Reading titles and abstracts")
        terms = record_terms(corpus, pairs=corpus.record_count <= _PAIRS_UP_TO)
    hosts = hosts_for(corpus, settings, terms)
    free, options = hosts == FREE, settings.options
    if isinstance(options, SinglePassOptions):
        found = single_pass.cluster(
            corpus, free, options, sizes=settings.sizes, text=settings.text, seed=settings.seed
        )
        keys = corpus.documents["key"].gather(found.companions["doc_id"])
        tree, companions = found.tree, found.companions.select(keys, "record_id")
    elif isinstance(options, CliqueOptions):
        tree = cliques.cluster(corpus, free, options, sizes=settings.sizes, text=settings.text)
    else:
        tree = default.cluster(corpus, hosts, terms, sizes=settings.sizes, seed=settings.seed)
        return Clustering(tree, hosts, terms)
    return Clustering(with_absorbed(tree, hosts[: corpus.record_count]), hosts, terms, companions)


def hosts_for(corpus: Corpus, settings: Settings, terms: Terms | None) -> Ints:
    """Which record absorbs each document. The default method spares records that have text."""
    if not settings.absorb:
        return np.full(corpus.documents.height, FREE, np.int32)
    if terms is None or settings.method != "leiden":
        return find_hosts(corpus)
    return find_hosts(corpus, exempt=np.diff(terms.counts.indptr) > 0)


def with_absorbed(tree: ClusterTree, hosts: Ints) -> ClusterTree:
    """The tree with each absorbed record in the clusters of its host.

    A host that the method could not place forms a cluster with the records that it absorbed.
    """
    absorbed = host_table(hosts)
    if absorbed.is_empty():
        return tree
    leaves = tree.memberships.filter(level=0).select("doc_id", "is_primary", node="cluster_id")
    alone = absorbed.select(doc_id="absorbed_by").unique().join(leaves, on="doc_id", how="anti")
    alone = alone.sort("doc_id").with_row_index("node", tree.id_limit).with_columns(is_primary=True)
    leaves = pl.concat([leaves, alone.select(leaves.columns)])
    hosted = absorbed.join(leaves, left_on="absorbed_by", right_on="doc_id").select(leaves.columns)
    parents = np.concatenate([tree.parents(), np.full(alone.height, -1)])
    return ClusterTree.from_nodes(parents, pl.concat([leaves, hosted]))
