"""Communities of authors, found by the engine that clusters the documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from bibclust.analyses.authors.portfolios import Portfolios
from bibclust.core.arrays import Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.vectors import row_shares

Relation = Literal["coauthorship", "citations"]

_NEIGHBOURS = 20
_FEATURES_KEPT = 60
_NAMES_IN_LABEL = 3


@dataclass(frozen=True)
class AuthorCommunities:
    """A tree of communities, finest at level 0. An author related to nobody is in none."""

    communities: pl.DataFrame
    """`community_id`, `parent_id`, `level`, `size`, `label` (its most published members) and
    `main_cluster_id` (the finest document cluster in which most of their work lies)."""
    members: pl.DataFrame
    """`author_id`, `name`, `community_id` and `level`."""


def coauthor_graph(links: pl.DataFrame, authors: int) -> Sparse:
    half = sparse(links["source_id"], links["target_id"], (authors, authors), links["weight"])
    return half + half.T


def citation_graph(corpus: Corpus, authors: Portfolios) -> Sparse:
    """Each author's nearest neighbours by the sum of their papers' citation vectors."""
    from bibclust.cluster.neighbours import nearest_neighbours, strongest_products, visit_limit
    from bibclust.ingest.vectors import citation_vectors, unit_rows, weighted

    visits = 10 * visit_limit(authors.matrix.shape[0])
    papers = weighted(citation_vectors(corpus))
    pooled = strongest_products(authors.matrix, papers, _FEATURES_KEPT, visits, others_only=False)
    graph = row_shares(nearest_neighbours(unit_rows(pooled), _NEIGHBOURS))
    return graph + graph.T


def find_communities(
    graph: Sparse, authors: pl.DataFrame, sizes: Sequence[int] | None, seed: int
) -> AuthorCommunities:
    """`authors` is the table of author statistics, with a row for each node of `graph`."""
    from bibclust.cluster.default import cluster_graph

    tree = cluster_graph(graph, sizes=sizes, seed=seed)
    members = (
        authors.select("author_id", "name", "papers", "main_cluster_id")[tree.memberships["doc_id"]]
        .hstack(tree.memberships.select("level", community_id="cluster_id"))
        .sort("community_id", "papers", "author_id", descending=[False, True, False])
    )
    labels = members.group_by("community_id").agg(
        label=pl.col("name").head(_NAMES_IN_LABEL).str.join("; ")
    )
    topics = (
        members.drop_nulls("main_cluster_id")
        .group_by("community_id", "main_cluster_id")
        .agg(pl.col("papers").sum())
        .sort("papers", "main_cluster_id", descending=[True, False])
        .unique("community_id", keep="first")
        .drop("papers")
    )
    communities = (
        tree.clusters.rename({"cluster_id": "community_id"})
        .join(labels, on="community_id")
        .join(topics, on="community_id", how="left")
        .sort("community_id")
    )
    return AuthorCommunities(
        communities, members.select("author_id", "name", "community_id", "level")
    )
