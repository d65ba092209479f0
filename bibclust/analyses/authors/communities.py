"""Communities of authors, found by the engine that clusters the documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import polars as pl

from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.authors.coauthors import coauthorship
from bibclust.analyses.authors.portfolios import author_portfolios
from bibclust.analyses.study import Needs, Study, stored
from bibclust.cluster.default import cluster_graph
from bibclust.cluster.neighbours import nearest_neighbours, strongest_products, visit_limit
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import Sparse, sparse
from bibclust.core.cache import Tables
from bibclust.errors import InputError
from bibclust.ingest.vectors import citation_vectors, row_shares, unit_rows, weighted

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


def author_communities(
    study: Study, by: Relation = "coauthorship", sizes: Sequence[int] | str | None = None
) -> AuthorCommunities:
    """Authors clustered by "coauthorship", or by the pooled "citations" of their papers.

    `sizes` are the typical numbers of authors in a community, finest level first.
    """
    if by not in get_args(Relation):
        raise InputError(f"Communities are by coauthorship or by citations, not by {by!r}.")
    tables = _find(study, by, Settings.of(sizes=sizes).sizes)
    return AuthorCommunities(**{name: table.whole() for name, table in tables.items()})


def _coauthor_graph(study: Study) -> Sparse:
    links, count = coauthorship(study), author_statistics(study).height
    half = sparse(links["source_id"], links["target_id"], (count, count), links["weight"])
    return half + half.T


def _citation_graph(study: Study) -> Sparse:
    """Each author's nearest neighbours by the sum of their papers' citation vectors."""
    authors = author_portfolios(study)
    visits = 10 * visit_limit(authors.matrix.shape[0])
    papers = weighted(citation_vectors(study.whole.corpus))
    pooled = strongest_products(authors.matrix, papers, _FEATURES_KEPT, visits, others_only=False)
    graph = row_shares(nearest_neighbours(unit_rows(pooled), _NEIGHBOURS))
    return graph + graph.T


@stored(Needs.PEOPLE | Needs.SCOPE)
def _find(study: Study, by: Relation, sizes: Sequence[int] | None) -> Tables:
    graph = _citation_graph(study) if by == "citations" else _coauthor_graph(study)
    tree, authors = cluster_graph(graph, sizes=sizes, seed=study.seed), author_statistics(study)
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
    members = members.select("author_id", "name", "community_id", "level")
    return {"communities": communities, "members": members}
