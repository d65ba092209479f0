"""From a corpus to a cluster tree in a single pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
import polars as pl

from bibclust.cluster.levels import default_sizes
from bibclust.cluster.settings import SinglePassOptions
from bibclust.cluster.single_pass.growth import GrownTree, grow
from bibclust.cluster.term_vectors import blend, word_vectors
from bibclust.core.arrays import Bools, Ints, Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree
from bibclust.ingest.vectors import citation_vectors
from bibclust.progress import announce

_FILL = 0.72
"""The typical size of a cluster as a share of its capacity."""
_MEAN_FILL = 0.65
"""The same for the mean size, which sets how many clusters make up one of the next level."""
_HIDDEN_BRANCHING = 24
"""The capacity above the levels that are reported, where the tree only guides the descent."""


@dataclass(frozen=True)
class SinglePass:
    tree: ClusterTree
    companions: pl.DataFrame
    """Each placed cited work's `doc_id`, and the `record_id` whose primary clusters it shares."""
    comparisons: int


def cluster(
    corpus: Corpus,
    free: Bools,
    options: SinglePassOptions,
    *,
    sizes: Sequence[int] | None = None,
    text: bool = True,
    seed: int = 0,
) -> SinglePass:
    """Cluster the `free` items, which arrive richest in terms first; `seed` breaks ties."""
    announce("Making vectors")
    free = free if options.cited_works else free[: corpus.record_count]
    documents = np.flatnonzero(free)
    words = word_vectors(corpus, len(free)) if text else None
    vectors = blend(citation_vectors(corpus, cited_works=options.cited_works), words, free)
    citers = _citers_of_bare_items(corpus, free, words)
    order = _arrival_order(vectors, citers, seed)
    capacities, depth = _shape(len(order), options, sizes)
    announce("Filing items")
    grown = grow(
        vectors,
        capacities,
        threshold=options.threshold,
        breadth=options.breadth,
        overlap=options.overlap,
        max_clusters=options.max_clusters,
        order=order,
        citers=citers,
    )
    members = _with_absorbed(grown, citers)
    members = members.with_columns(
        doc_id=pl.Series(documents[members["item"].to_numpy()], dtype=ID)
    )
    records = members.filter(pl.col("doc_id") < corpus.record_count)
    is_top = grown.levels + 1 >= min(depth, grown.levels.max())
    tree = ClusterTree.from_nodes(np.where(is_top, -1, grown.parents), records)
    companions = _companions(
        corpus.citations.filter(options.cited_works), members, corpus.record_count
    )
    return SinglePass(tree, companions, grown.comparisons)


def _arrival_order(vectors: Sparse, citers: Sparse, seed: int) -> Ints:
    """Items with many terms first, since early items shape the tree; last, those that wait."""
    terms = np.diff(vectors.indptr)
    items = np.random.default_rng(seed).permutation(np.flatnonzero(terms))
    return items[np.lexsort((-terms[items], np.diff(citers.indptr)[items] > 0))]


def _shape(
    items: int, options: SinglePassOptions, sizes: Sequence[int] | None
) -> tuple[list[int], int]:
    """The capacity at each level, and the most levels to report."""
    wanted: list[float] = list(sizes or default_sizes(items))
    leaf = max(ceil(wanted[0] / _FILL), 2)
    if options.max_clusters:
        leaf = max(leaf, ceil(2 * items * options.overlap / options.max_clusters))
    leaf = options.leaf_size or leaf
    if options.branching:
        return [leaf, options.branching], items + 1
    if not sizes:
        wanted = [leaf * _FILL, *(size for size in wanted[1:] if size > 2 * leaf)]
    steps = [max(ceil(coarser / finer / _MEAN_FILL), 3) for finer, coarser in pairwise(wanted)]
    return [leaf, *steps, _HIDDEN_BRANCHING], len(wanted)


def _citers_of_bare_items(corpus: Corpus, free: Bools, words: Sparse | None) -> Sparse:
    """Items by items: who cites each item that has neither references nor words."""
    citing, cited = (column.to_numpy() for column in corpus.citations)
    is_bare = np.zeros(corpus.documents.height, bool)
    is_bare[: len(free)] = free if words is None else free & (np.diff(words.indptr) == 0)
    is_bare[citing] = False
    links, item = is_bare[cited] & free[citing], np.cumsum(free) - 1
    return sparse(item[cited[links]], item[citing[links]], (int(free.sum()),) * 2)


def _with_absorbed(grown: GrownTree, citers: Sparse) -> pl.DataFrame:
    """The members, and each item that was absorbed into the leaf of its citers."""
    leaf = np.full(citers.shape[0], -1)
    primary = grown.members.filter("is_primary")
    leaf[primary["item"].to_numpy()] = primary["node"].to_numpy()
    absorbed = np.flatnonzero((leaf < 0) & (np.diff(citers.indptr) > 0))
    hosted = pl.DataFrame({"item": absorbed, "node": leaf[citers.indices[citers.indptr[absorbed]]]})
    return pl.concat([grown.members, hosted.with_columns(is_primary=True)])


def _companions(links: pl.DataFrame, members: pl.DataFrame, record_count: int) -> pl.DataFrame:
    """For each work that `links` cite, a record of its leaf or, failing that, its first citer."""
    primary, is_record = members.filter("is_primary"), pl.col("doc_id") < record_count
    firsts = primary.filter(is_record).group_by("node").agg(record_id=pl.col("doc_id").min())
    by_leaf = primary.filter(~is_record).join(firsts, on="node").select("doc_id", "record_id")
    by_citer = (
        links.join(primary, left_on="citing_id", right_on="doc_id", how="semi")
        .group_by(doc_id="cited_id")
        .agg(record_id=pl.col("citing_id").min())
        .filter(~is_record)
    )
    return pl.concat([by_leaf, by_citer]).unique("doc_id", keep="first").sort("doc_id")
