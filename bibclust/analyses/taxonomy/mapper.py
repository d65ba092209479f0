"""Mapping a cluster tree onto a taxonomy, from start to end."""

import numpy as np
import polars as pl

from bibclust.analyses.taxonomy import explanation, placing
from bibclust.analyses.taxonomy.codes import gather_codes
from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.encoder import Encoder
from bibclust.analyses.taxonomy.fit import word_fit
from bibclust.analyses.taxonomy.meaning import embed
from bibclust.analyses.taxonomy.profiles import profile
from bibclust.analyses.taxonomy.shares import best_products, cells
from bibclust.analyses.taxonomy.support import CANDIDATES, Grounds, rate_words, support
from bibclust.core.arrays import Ints, Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.ingest.vectors import row_shares
from bibclust.progress import announce

_STAGE = "Placing clusters on the taxonomy"
_NEARLY_ALL = 0.9
_CONCEPTS_KEPT = 200


def map_clusters(
    corpus: Corpus, tree: ClusterTree, taxonomy: Taxonomy, encoder: Encoder | None = None
) -> dict[str, pl.DataFrame]:
    """The `candidates`, `positions` and `evidence` of a `TaxonomyMap`.

    The finest clusters are weighed, and each higher one is the mean of those under it. With an
    `encoder`, meanings are compared as well as words.
    """
    announce(_STAGE)
    ancestry = _ancestry(tree)
    members = tree.matrix(corpus.record_count, 0)[ancestry[0]]
    codes = gather_codes(corpus, taxonomy)
    by_category = members @ codes.votes
    is_coded = bool(codes.votes.sum() > _NEARLY_ALL * corpus.record_count)  # text then adds little
    profiles = profile(corpus, members, taxonomy, codes.tags, briefly=is_coded)
    cosines = best_products(profiles.clusters, profiles.leaves.T, CANDIDATES)
    fit = word_fit(profiles, cosines, rate_words(cosines), ancestry[-1], taxonomy)
    meanings = encoder and embed(profiles, taxonomy, encoder)
    announce(_STAGE, 0.5)
    grounds = Grounds(
        sizes=members.sum(axis=1),
        profiles=profiles.clusters,
        cosines=cosines,
        rate=meanings.rate if meanings else rate_words,
        fit=np.maximum(fit, meanings.fit) if meanings else fit,
        coded=by_category @ codes.concepts,
        voters=by_category.sum(axis=1),
        citations=members @ corpus.record_links @ members.T,
    )
    upward = _upward(tree, ancestry)
    finest, learnt = support(grounds, taxonomy)
    shares = cells(best_products(upward, finest, _CONCEPTS_KEPT), "cluster_id", "concept", "share")
    positions = placing.positions(shares, taxonomy)
    candidates = placing.candidates(shares, tree.clusters["cluster_id"], taxonomy)
    pairs = pl.concat([positions, candidates], how="diagonal")["cluster_id", "concept"].unique()
    found = [
        explanation.of_codes(pairs, upward @ by_category, codes.categories, taxonomy),
        explanation.of_terms(pairs, upward, profiles, taxonomy.lineage.T @ learnt),
        *([explanation.of_titles(pairs, ancestry[0], meanings, taxonomy)] if meanings else []),
    ]
    tables = {
        "candidates": candidates,
        "positions": positions,
        "evidence": pl.concat(found).sort("cluster_id", "concept", maintain_order=True),
    }
    return {name: _named(table, taxonomy) for name, table in tables.items()}


def _ancestry(tree: ClusterTree) -> list[Ints]:
    """For each level from 0, the id of the cluster that is, or is above, each finest one."""
    parents = tree.parents()
    ancestry = [tree.clusters.filter(level=0)["cluster_id"].to_numpy().astype(np.int64)]
    for _ in range(1, tree.depth):
        ancestry.append(parents[ancestry[-1]])
    return list(ancestry)


def _upward(tree: ClusterTree, ancestry: list[Ints]) -> Sparse:
    """Cluster ids by finest clusters: the part that each of these is of itself and all above it."""
    sizes = tree.clusters.filter(level=0)["size"].to_numpy()
    columns, weights = (np.tile(part, len(ancestry)) for part in (np.arange(len(sizes)), sizes))
    return row_shares(
        sparse(np.concatenate(ancestry), columns, (tree.id_limit, len(sizes)), weights)
    )


def _named(table: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    ids = taxonomy.concepts["node_id"].gather(table["concept"])
    return table.with_columns(concept=ids).rename({"concept": "node_id"})
