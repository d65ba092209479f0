"""Choosing the most informative taxonomy at hand."""

from math import log

import polars as pl

from bibclust.corpus import Corpus
from bibclust.taxonomy.codes import distinct_categories
from bibclust.taxonomy.profiles import profile
from bibclust.taxonomy.sources import named
from bibclust.tree import ClusterTree

_LEAST_CODED = 0.1
_ENOUGH_CATEGORIES = 30
_OECD_COMPUTING = "1.2"


def choose(corpus: Corpus, tree: ClusterTree) -> tuple[str, str]:
    """The name of a taxonomy, and a sentence on why it was chosen."""
    for scheme, coded, codes in _schemes(corpus).select("scheme", "coded", "codes").iter_rows():
        if scheme == "cacm":  # bare numbers, which the 1976 areas give names to
            return "computing-1976", f"It knows the codes that {coded:.0%} of the records carry."
        return scheme, f"{coded:.0%} of the records carry its codes, {codes:,} different ones."
    if _is_computing(corpus, tree):
        return "computing-1976", "The records have no usable codes, and are mostly on computing."
    return "oecd", "The records have no usable codes, and it covers all research."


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


def _is_computing(corpus: Corpus, tree: ClusterTree) -> bool:
    """Whether most of the broadest clusters read more like computing than any other field."""
    broadest = tree.clusters.filter(pl.col("parent_id").is_null()).head(20)["cluster_id"]
    fields = named("oecd", corpus)
    profiles = profile(corpus, tree.matrix(corpus.record_count)[broadest.to_numpy()], fields)
    nearest = (profiles.clusters @ profiles.leaves.T).toarray().argmax(axis=1)
    return bool((nearest == fields.rows[_OECD_COMPUTING]).sum() > len(nearest) / 2)
