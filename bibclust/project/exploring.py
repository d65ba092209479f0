"""A project's tables, and the report on each cluster."""

import numpy as np
import polars as pl

from bibclust.analyses.authors.cluster_authors import author_clusters, count_authors
from bibclust.analyses.clusters import cluster_report as report
from bibclust.core.arrays import Ints
from bibclust.errors import InputError
from bibclust.ingest.absorption import absorb_into_clusters
from bibclust.ingest.vectors import citation_vectors, weighted
from bibclust.project.base import ProjectBase


class Exploring(ProjectBase):
    @property
    def documents(self) -> pl.DataFrame:
        """Records, then the works that are only cited, each with the record that absorbed it."""
        absorbed = self.store.table("absorbed")
        return self.corpus.documents.join(absorbed, on="doc_id", how="left", maintain_order="left")

    @property
    def citations(self) -> pl.DataFrame:
        return self.corpus.citations

    @property
    def memberships(self) -> pl.DataFrame:
        return self.tree.memberships

    @property
    def authorships(self) -> pl.DataFrame:
        return self.corpus.authorships.drop("ids")

    @property
    def unplaced(self) -> pl.DataFrame:
        """The records that are in no cluster, since nothing relates them to another."""
        return self.corpus.records.join(self.memberships.filter(level=0), on="doc_id", how="anti")

    @property
    def local_citations(self) -> Ints:
        """For each document, the number of records that cite it."""
        cited, count = self.citations["cited_id"], self.corpus.documents.height
        return self.memo("cited", lambda: np.bincount(cited.to_numpy(), minlength=count))

    @property
    def cited_memberships(self) -> pl.DataFrame:
        """Works without a record that belong to a cluster: `doc_id`, `cluster_id` and `level`."""
        return self.memo("cited_memberships", self._place_cited_works)

    @property
    def representatives(self) -> pl.DataFrame:
        """Each `cluster_id`'s most typical record, by citations and words, as `doc_id`."""
        return self.cached_table("representatives", self._find_representatives)

    def author_clusters(self, level: int = 0, *, cited_works: bool = False) -> pl.DataFrame:
        """The authors of two or more records of a cluster; with `cited_works`, of two items."""
        self.check_level(level)
        members, works = (t.filter(level=level) for t in (self.memberships, self.cited_memberships))
        counts = count_authors(self.corpus, members, works)
        return author_clusters(self.corpus, counts, cited_works=cited_works)

    def show(self, cluster_id: int) -> report.ClusterReport:
        """Everything about one cluster."""
        row, corpus = self.cluster(cluster_id), self.corpus
        members = self.memberships.filter(cluster_id=cluster_id)
        works = self.cited_memberships.filter(cluster_id=cluster_id)
        cited, citers = report.links_of(corpus, members["doc_id"])
        typical = self.representatives.filter(cluster_id=cluster_id).select("doc_id")
        absorbed = self.store.table("absorbed")
        return report.ClusterReport(
            **{name: row[name] for name in ("cluster_id", "level", "label", "size")},
            ancestors=self.ancestors(cluster_id),
            children=self.children(cluster_id),
            representative=report.describe(corpus, typical).row(0, named=True),
            papers=report.papers(corpus, members["doc_id"], absorbed, self.local_citations),
            references=report.references(corpus, cited, works["doc_id"]),
            citers=report.describe(corpus, citers),
            authors=author_clusters(
                corpus, count_authors(corpus, members, works), cited_works=True
            ),
        )

    def children(self, cluster_id: int | None = None) -> pl.DataFrame:
        """The clusters under one, or the top level's, largest first."""
        below = self.clusters.filter(pl.col("parent_id").eq_missing(cluster_id))
        return below.sort("size", "cluster_id", descending=[True, False])

    def ancestors(self, cluster_id: int) -> pl.DataFrame:
        """The clusters above one, from the top down."""
        above, parent = [], self.cluster(cluster_id)["parent_id"]
        while parent is not None:
            above.append(parent)
            parent = self.cluster(parent)["parent_id"]
        return self.clusters.filter(pl.col("cluster_id").is_in(above)).sort(
            "level", descending=True
        )

    def rename_cluster(self, cluster_id: int, label: str | None) -> None:
        """Give a cluster a label of your own. An empty one restores the automatic label."""
        label = " ".join((label or "").split()) or None
        level = self.cluster(cluster_id)["level"]
        others = self.clusters.filter(pl.col("cluster_id") != cluster_id, level=level)
        if label is not None and label in others["label"]:
            raise InputError(f"Another cluster of level {level} is already called {label!r}.")
        self.edit_cluster(cluster_id, "label", label)

    def check_level(self, level: int) -> None:
        if not 0 <= level < max(self.tree.depth, 1):
            top = max(self.tree.depth - 1, 0)
            raise InputError(f"There is no level {level}. Levels run from 0 (finest) to {top}.")

    def _place_cited_works(self) -> pl.DataFrame:
        absorbed = absorb_into_clusters(self.corpus, self.tree)
        if "companions" not in self.store:
            return absorbed
        clustered = (
            self.corpus.documents.slice(self.corpus.record_count)
            .join(self.store.table("companions"), on="key")
            .join(self.memberships.filter("is_primary"), left_on="record_id", right_on="doc_id")
            .select(absorbed.columns)
        )
        others = absorbed.join(clustered, on="doc_id", how="anti")
        return pl.concat([clustered, others]).sort("level", "doc_id")

    def _find_representatives(self) -> pl.DataFrame:
        from scipy.sparse import hstack

        from bibclust.cluster.centroids import representatives

        parts = citation_vectors(self.corpus), self.terms.counts.sqrt()
        vectors = hstack([weighted(part) for part in parts], format="csr")
        return representatives(self.tree, vectors, self.corpus.records["title"].is_not_null())
