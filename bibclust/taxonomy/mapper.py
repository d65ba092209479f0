"""Mapping a cluster tree onto a taxonomy, from start to end."""

import numpy as np
import polars as pl

from bibclust.arrays import Ints, Sparse, sparse
from bibclust.cluster.similarity import votes
from bibclust.corpus import Corpus
from bibclust.ingest.vectors import scale_rows, unit_rows
from bibclust.progress import announce
from bibclust.taxonomy import evidence, placing
from bibclust.taxonomy.codes import gather_codes
from bibclust.taxonomy.concepts import Taxonomy
from bibclust.taxonomy.fit import fit
from bibclust.taxonomy.profiles import profile
from bibclust.taxonomy.shares import cells, strongest
from bibclust.taxonomy.support import CANDIDATES, neighbours, rate_words, support
from bibclust.tree import ClusterTree


def map_clusters(
    corpus: Corpus, tree: ClusterTree, taxonomy: Taxonomy, model: str | None = None
) -> dict[str, pl.DataFrame]:
    """The `candidates`, `positions` and `evidence` of a `TaxonomyMap`.

    `model` names a sentence-embedding model, to compare meanings as well as words.
    """
    announce("Placing clusters on the taxonomy")
    finest = tree.clusters.filter(level=0)["cluster_id"].to_numpy()
    members = tree.matrix(corpus.record_count, 0)[finest]
    codes = gather_codes(corpus, taxonomy)
    profiles = profile(corpus, members, taxonomy, codes.tags)
    leaves = scale_rows(profiles.concepts, taxonomy.concepts["is_leaf"].to_numpy())
    cosines = strongest(profiles.clusters, leaves.T, CANDIDATES)
    related = neighbours(members, corpus.citation_matrix[:, : corpus.record_count])
    by_category = members @ codes.votes
    found = codes.categories.with_row_index().drop_nulls("concept")
    shape = codes.categories.height, len(taxonomy.rows)
    coded = by_category @ sparse(found["index"], found["concept"], shape)
    rate = rate_words
    fits = fit(profiles, cosines, related, taxonomy)
    shares = support(
        taxonomy, profiles, cosines, fits, coded, by_category.sum(axis=1), related, rate
    )

    upward = _upward(tree, finest)
    rows = cells(strongest(upward, shares, 4 * CANDIDATES), "cluster_id", "concept", "share")
    positions = placing.positions(rows, taxonomy)
    candidates = placing.candidates(rows, tree.clusters["cluster_id"], taxonomy)
    pairs = pl.concat(
        table.select("cluster_id", "concept") for table in (positions, candidates.filter(rank=1))
    ).unique()
    described = unit_rows(taxonomy.lineage.T.tocsr() @ leaves)
    grounds = [
        evidence.code_evidence(pairs, votes(upward @ by_category), codes.categories, taxonomy),
        evidence.term_evidence(pairs, upward @ profiles.clusters, described, profiles.words),
    ]
    tables = {
        "candidates": candidates,
        "positions": positions,
        "evidence": pl.concat(grounds).sort("cluster_id", "concept", maintain_order=True),
    }
    ids = taxonomy.concepts["node_id"]
    return {
        name: table.with_columns(concept=ids.gather(table["concept"])).rename(
            {"concept": "node_id"}
        )
        for name, table in tables.items()
    }


def _upward(tree: ClusterTree, finest: Ints) -> Sparse:
    """Cluster ids by finest clusters: the part that each of these is of itself and all above it."""
    parents, steps = tree.parents(), [finest.astype(np.int64)]
    for _ in range(1, tree.depth):
        steps.append(parents[steps[-1]])
    sizes = tree.clusters.filter(level=0)["size"].to_numpy()
    columns, weights = (np.tile(part, len(steps)) for part in (np.arange(len(finest)), sizes))
    return votes(sparse(np.concatenate(steps), columns, (tree.id_limit, len(finest)), weights))
