"""Choosing the most informative taxonomy at hand."""

from math import log

import polars as pl

from bibclust.analyses.taxonomy.codes import distinct_categories
from bibclust.analyses.taxonomy.profiles import profile
from bibclust.analyses.taxonomy.sources import named
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.datasets.taxonomies import TITLES

_LEAST_CODED = 0.1
_ENOUGH_CATEGORIES = 30
_GENERAL = "oecd"
_SPECIALIST_LEAD = 1.3
_COMPARED = 12


def choose(corpus: Corpus, tree: ClusterTree) -> tuple[str, str]:
    """The name of a taxonomy, and a sentence on why it was chosen."""
    if not (schemes := _schemes(corpus)).is_empty():
        scheme, coded, codes = schemes.select("scheme", "coded", "codes").row(0)
        if scheme == "cacm":  # bare numbers, to which the 1976 areas give names
            return "computing-1976", f"It knows the codes that {coded:.0%} of the records carry."
        return scheme, f"{coded:.0%} of the records carry its codes, {codes:,} different ones."
    matches = {name: _match(corpus, tree, name) for name in TITLES}
    best = max(matches, key=matches.__getitem__)
    if matches[best] > _SPECIALIST_LEAD * matches[_GENERAL]:
        return best, "The records have no usable codes, and it fits their words best."
    return _GENERAL, "The records have no usable codes, and it covers all research."


def _schemes(corpus: Corpus) -> pl.DataFrame:
    """The records' schemes, by falling information: the share coded times the codes' entropy.

    That is capped, and halved without a hierarchy: a heap of a thousand headings is a poor map.
    """
    share = pl.col("uses") / pl.col("uses").sum()
    entropy = (-share * share.log()).sum().clip(upper_bound=log(_ENOUGH_CATEGORIES))
    is_nested = (pl.col("path").list.len().max() > 1) | (pl.col("scheme").first() == "wos")
    coded = pl.col("doc_id").n_unique() / corpus.record_count
    return (
        distinct_categories(corpus.categories)
        .group_by("scheme")
        .agg(codes=pl.len(), entropy=entropy * (1 + is_nested) / 2)
        .join(corpus.categories.group_by("scheme").agg(coded=coded), on="scheme")
        .filter(pl.col("coded") >= _LEAST_CODED, pl.col("codes") > 1)
        .sort(-(pl.col("coded") * pl.col("entropy")).round(6), "scheme")
    )


def _match(corpus: Corpus, tree: ClusterTree, name: str) -> float:
    """The cosines of the largest clusters with their nearest branch of a taxonomy, added up."""
    top = tree.clusters.filter(pl.col("parent_id").is_null())
    largest = top.sort("size", descending=True, maintain_order=True).head(_COMPARED)["cluster_id"]
    members = tree.matrix(corpus.record_count, max(tree.depth - 1, 0))[largest.to_numpy()]
    profiles = profile(corpus, members, named(name, corpus))
    return float((profiles.clusters @ profiles.branches.T).toarray().max(axis=1).sum())
