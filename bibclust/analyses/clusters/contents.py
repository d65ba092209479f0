"""The report on one cluster, after Fig. 5 of Salton and Bergmark (1976)."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from bibclust.analyses.authors.cluster_authors import cluster_authors
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.records.description import describe
from bibclust.analyses.study import Needs, Study, derived, local_citations, stored_table, terms
from bibclust.cluster import centroids
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.ingest.absorption import absorb_into_clusters
from bibclust.ingest.vectors import citation_vectors, weighted


@dataclass(frozen=True)
class ClusterReport:
    """Tables of documents have the columns of `describe`, and those named here."""

    cluster_id: int
    level: int
    label: str
    size: int
    ancestors: pl.DataFrame
    """The clusters above, from the top down."""
    children: pl.DataFrame
    representative: dict[str, object]
    papers: pl.DataFrame
    """Its records, with `local_citations`, `absorbed` (a count) and `absorbed_by`."""
    references: pl.DataFrame
    """What its records cite, with `citations` from them, and `is_absorbed` into the cluster.
    Most cited first, except that bare ids follow the works that have a name."""
    citers: pl.DataFrame
    """Records outside it that cite it, with the number of such `citations`."""
    authors: pl.DataFrame
    """Its author cluster, counting `records` and `cited_works` side by side."""


def report(study: Study, cluster_id: int) -> ClusterReport:
    row, corpus = hierarchy.cluster(study, cluster_id), study.corpus
    members = study.tree.memberships.filter(cluster_id=cluster_id)
    works = cited_memberships(study).filter(cluster_id=cluster_id)
    cited, citers = _links(study.whole.corpus, members["doc_id"])
    typical = representatives(study).filter(cluster_id=cluster_id).select("doc_id")
    references = cited.with_columns(is_absorbed=pl.col("doc_id").is_in(works["doc_id"].implode()))
    return ClusterReport(
        **{name: row[name] for name in ("cluster_id", "level", "label", "size")},
        ancestors=hierarchy.ancestors(study, cluster_id),
        children=hierarchy.children(study, cluster_id),
        representative=describe(corpus, typical).row(0, named=True),
        papers=_papers(study, members["doc_id"]),
        references=describe(corpus, references).sort(pl.col("name").is_null(), maintain_order=True),
        citers=describe(corpus, citers),
        authors=cluster_authors(corpus, members, works, cited_works=True),
    )


def author_clusters(study: Study, level: int = 0, cited_works: bool = False) -> pl.DataFrame:
    """The authors of two or more records of a cluster; with `cited_works`, of two items."""
    members = study.at_level(study.tree.memberships, level)
    works = study.at_level(cited_memberships(study), level)
    return cluster_authors(study.corpus, members, works, cited_works=cited_works)


def cited_memberships(study: Study) -> pl.DataFrame:
    """Works without a record that belong to a cluster: `doc_id`, `cluster_id` and `level`."""
    return study.scope.keep(_cited_memberships(study))


@derived()
def _cited_memberships(study: Study) -> pl.DataFrame:
    absorbed = absorb_into_clusters(study.corpus, study.tree)
    if (companions := study.snapshot.optional("companions")) is None:
        return absorbed
    clustered = (
        study.corpus.documents.slice(study.corpus.record_count)
        .join(companions, on="key")
        .join(study.tree.memberships.filter("is_primary"), left_on="record_id", right_on="doc_id")
        .select(absorbed.columns)
    )
    others = absorbed.join(clustered, on="doc_id", how="anti")
    return pl.concat([clustered, others]).sort("level", "doc_id")


@stored_table(Needs.SCOPE)
def representatives(study: Study) -> pl.DataFrame:
    """Each `cluster_id`'s most typical record, by citations and words, as `doc_id`."""
    parts = citation_vectors(study.whole.corpus), terms(study).counts.sqrt()
    vectors = scipy.sparse.hstack([weighted(part) for part in parts], format="csr")
    has_title = study.corpus.records["title"].is_not_null()
    return centroids.representatives(study.tree, vectors, has_title)


def _papers(study: Study, members: pl.Series) -> pl.DataFrame:
    absorbed = study.snapshot.table("absorbed").filter(
        pl.col("absorbed_by").is_in(members.implode())
    )
    counts = absorbed.group_by(doc_id="absorbed_by").agg(absorbed=pl.len())
    rows = (
        members.to_frame()
        .with_columns(local_citations=local_citations(study)[members.to_numpy()])
        .join(counts, on="doc_id", how="left")
        .with_columns(pl.col("absorbed").fill_null(0))
        .join(absorbed, on="doc_id", how="left")
    )
    return describe(study.corpus, rows.sort("local_citations", "doc_id", descending=[True, False]))


def _links(corpus: Corpus, members: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Per `doc_id`, its `citations` from the members; and those of outside records to them."""
    inside = np.zeros(corpus.documents.height, np.bool_)
    inside[members.to_numpy()] = True
    citing, cited = (corpus.citations[end].to_numpy() for end in ("citing_id", "cited_id"))
    from_inside = inside[citing]

    def tally(ends: Ints) -> pl.DataFrame:
        counts = pl.Series("doc_id", ends).value_counts(name="citations")
        return counts.sort("citations", "doc_id", descending=[True, False])

    return tally(cited[from_inside]), tally(citing[inside[cited] & ~from_inside])
