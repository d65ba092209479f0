"""What a reader looks at: the overview, the map, trends, neighbours and single papers."""

import polars as pl

from bibclust.analyses.clusters import cluster_network
from bibclust.analyses.clusters.cluster_report import describe
from bibclust.analyses.collection.overview import Overview, overview_tables
from bibclust.analyses.collection.paper import Paper, paper
from bibclust.analyses.trends import growth as trends
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree
from bibclust.errors import InputError
from bibclust.project import edits
from bibclust.project.exploring import Exploring

_LABELS = ("labels", edits.TABLE)
_ENOUGH_CLUSTERS = 8
_LARGE = 200_000  # records; comparing their texts would take most of the layout's time


class Viewing(Exploring):
    @property
    def overview(self) -> Overview:
        """Papers per year, and the leading papers, references, venues, keywords and places."""
        prefix = self.cached("overview", lambda: overview_tables(self.corpus, self.local_citations))
        names = Overview.__dataclass_fields__
        return Overview(**{name: self.store.table(prefix + name) for name in names})

    @property
    def layout(self) -> pl.DataFrame:
        """Each record's `doc_id` with its `x` and `y` on the map, from -1 to 1."""
        return self.store.table(self.cached("layout", self._lay_out) + "points")

    @property
    def cluster_places(self) -> pl.DataFrame:
        """`clusters`, with the `x` and `y` of each one's middle on the map."""
        places = self.store.table(self.cached("layout", self._lay_out) + "places")
        return self.memo(
            "cluster_places",
            lambda: self.clusters.join(places, on="cluster_id", maintain_order="left"),
            also=_LABELS,
        )

    @property
    def cluster_years(self) -> pl.DataFrame:
        """The `papers` of each `cluster_id` and `year`."""
        return self.cached_table(
            "cluster_years",
            lambda: trends.papers_by_year(self.corpus.documents["year"], self.memberships),
        )

    @property
    def main_level(self) -> int:
        """The broadest level that has enough clusters to compare."""
        counts = self.clusters["level"].value_counts().filter(pl.col("count") >= _ENOUGH_CLUSTERS)
        return int(counts["level"].to_numpy().max(initial=0))

    def finest_level(self, most: int) -> int:
        """The finest level with at most `most` clusters, or else the top one."""
        counts = self.clusters["level"].value_counts().filter(pl.col("count") <= most)
        return int(counts["level"].to_numpy().min(initial=max(self.tree.depth - 1, 0)))

    def primary_clusters(self, level: int) -> pl.Series:
        """Each record's primary cluster at a level, by `doc_id`; null for an unplaced record."""
        count = self.corpus.record_count
        return self.memo(
            f"primary/{level}",
            lambda: pl.Series("cluster_id", self.tree.primary(level, count)).cast(ID, strict=False),
        )

    def subdivision(self, cluster_id: int | None = None) -> pl.DataFrame:
        """`children`, passing over the levels at which a cluster only repeats."""
        if cluster_id is not None:
            self.cluster(cluster_id)
        parts = self.children(cluster_id)
        while parts.height == 1 and parts["level"][0] > 0:
            parts = self.children(parts["cluster_id"][0])
        return parts

    def trends(self, level: int = 0) -> trends.Trends:
        """How the clusters of a level have grown, against the collection as a whole."""
        self.check_level(level)
        clusters = self.clusters.filter(level=level)
        return self.memo(
            f"trends/{level}",
            lambda: trends.trends(clusters, self.cluster_years, self.overview.years),
            also=_LABELS,
        )

    def neighbours(self, cluster_id: int) -> pl.DataFrame:
        """The clusters most tied to one, with their `share` of its ties, `cites` and `cited_by`."""
        self.cluster(cluster_id)
        ties = self.store.table(self.cached("layout", self._lay_out) + "neighbours")
        own = ties.filter(cluster_id=cluster_id).drop("cluster_id")
        own = own.rename({"neighbour_id": "cluster_id"})
        return own.join(self.clusters, on="cluster_id", maintain_order="left")

    def citation_network(
        self, cluster_id: int, papers: int = 40
    ) -> cluster_network.CitationNetwork:
        """A cluster's most cited papers and the citations between them."""
        self.cluster(cluster_id)
        members = self.tree.members(cluster_id)
        return cluster_network.citation_network(self.corpus, members, self.local_citations, papers)

    def describe(self, documents: pl.DataFrame) -> pl.DataFrame:
        """A table with a `doc_id` column, widened by each document's name, year and counts."""
        cited = self.local_citations[documents["doc_id"].to_numpy()]
        return describe(self.corpus, documents.with_columns(local_citations=cited))

    def with_clusters(self, documents: pl.DataFrame) -> pl.DataFrame:
        """A table with a `doc_id` column, widened by each record's finest cluster and its label."""
        ids = self.primary_clusters(0).gather(documents["doc_id"], null_on_oob=True)
        labels = self.clusters.select("cluster_id", cluster="label")
        return documents.with_columns(cluster_id=ids).join(
            labels, on="cluster_id", how="left", maintain_order="left"
        )

    def check_record(self, doc_id: int) -> None:
        if not 0 <= doc_id < self.corpus.record_count:
            raise InputError(f"There is no paper {doc_id} in this collection.")

    def paper(self, doc_id: int) -> Paper:
        """Everything about one record or cited work."""
        if not 0 <= doc_id < self.corpus.documents.height:
            raise InputError(f"There is no document {doc_id}.")
        text = self.store.query("abstracts", lambda rows: rows.filter(doc_id=doc_id))["abstract"]
        if doc_id < self.corpus.record_count:
            own = self.memberships.filter(doc_id=doc_id)
        else:
            own = self.cited_memberships.filter(doc_id=doc_id).with_columns(is_primary=True)
        clusters = self.clusters.join(own.select("cluster_id", "is_primary"), on="cluster_id")
        clusters = clusters.sort("level", "cluster_id", descending=[True, False])
        abstract = text[0] if len(text) else None
        return paper(self.corpus, doc_id, abstract, clusters, self.store.table("absorbed"))

    def _lay_out(self) -> dict[str, pl.DataFrame]:
        import numpy as np

        from bibclust.analyses.layout.placement import lay_out
        from bibclust.cluster.features import record_features
        from bibclust.cluster.similarity import similarity_graph

        corpus, tree = self.corpus, self.tree
        count, citing = corpus.record_count, corpus.citations["citing_id"].n_unique()
        citations_suffice = count > _LARGE and citing > 0.9 * count
        has_text = self.store.notes["parameters"]["text"] and not citations_suffice
        terms = self.terms if has_text else None
        doc_ids = pl.int_range(count, dtype=ID, eager=True)
        if count > _LARGE:  # renumbered, so that neighbours in the tree are neighbours in memory
            order = tree.record_order(count)
            corpus, terms = corpus.part(order), terms and terms.rows(order)
            places = doc_ids.clone().scatter(order, doc_ids)
            members = tree.memberships.with_columns(
                places.gather(tree.memberships["doc_id"]).alias("doc_id")
            )
            tree, doc_ids = ClusterTree(tree.clusters, members), doc_ids.gather(order)
        similarity = similarity_graph(record_features(corpus, terms, np.ones(count, np.bool_)))
        points = lay_out(similarity, tree, self.seed)
        members = tree.memberships.select("cluster_id").hstack(points[tree.memberships["doc_id"]])
        return {
            "points": doc_ids.to_frame("doc_id").hstack(points).sort("doc_id"),
            "places": members.group_by("cluster_id").median().sort("cluster_id"),
            "neighbours": cluster_network.neighbouring_clusters(corpus, tree, similarity),
        }
