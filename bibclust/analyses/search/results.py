"""Records and nodes as a user sees them."""

import numpy as np
import polars as pl

from bibclust.analyses.clusters import contents, hierarchy
from bibclust.analyses.search.characterisation import characterise
from bibclust.analyses.search.index import search_index
from bibclust.analyses.search.modes import Response
from bibclust.analyses.search.stored import gathered
from bibclust.analyses.study import Needs, Study, derived
from bibclust.core.arrays import Floats, Ints
from bibclust.core.schema import ID


class Catalogue:
    def __init__(self, study: Study) -> None:
        self.index = search_index(study)
        self.clusters = clusters = hierarchy.clusters(study)
        self._study = study
        self._ids = clusters["cluster_id"].to_numpy().astype(np.int32)
        named = clusters.select("cluster_id", cluster_label="label")
        self._homes = pl.concat([named.clear(1), named], rechunk=True)  # row 0 is for the unplaced

    def records(self, response: Response) -> pl.DataFrame:
        places = self._ids.searchsorted(self.index.home[response.records], "right")
        facts = self.index.documents.columns(response.records)
        scores = pl.Series("score", response.scores.astype(np.float64))
        return pl.DataFrame([*facts, scores, *gathered(self._homes, places)])

    def nodes(self, nodes: Ints, scores: Floats, theta: float) -> pl.DataFrame:
        """Clusters with their θ-characterisation and representative, best first."""
        is_leaf = [not self.index.tree.children(node) for node in nodes.tolist()]
        table = pl.DataFrame(
            {"cluster_id": nodes, "score": scores, "is_leaf": is_leaf},
            schema={"cluster_id": ID, "score": pl.Float64, "is_leaf": pl.Boolean},
        )
        typical = contents.representatives(self._study).join(table, on="cluster_id", how="semi")
        typical = typical.select(
            "cluster_id",
            representative_id="doc_id",
            representative=self._titles(typical["doc_id"].to_numpy()),
        )
        return (
            self.clusters.select("cluster_id", "label", "size")
            .join(table, on="cluster_id")
            .join(self._characterisations(table["cluster_id"], theta), on="cluster_id", how="left")
            .join(typical, on="cluster_id", how="left")
            .with_columns(pl.col("terms", "weights").fill_null([]))
            .sort("score", "size", "cluster_id", descending=[True, True, False])
        )

    def _characterisations(self, nodes: pl.Series, theta: float) -> pl.DataFrame:
        """By words or, where the records have none, by the works that they cite or are cited by."""
        index = self.index
        has_words = index.words.records.lengths.any()
        centroids = (index.words if has_words else index.citations).centroids.lists
        chosen = pl.col("item").is_in(nodes.implode())
        terms = characterise(centroids.read(lambda rows: rows.filter(chosen)), theta)
        if has_words:
            names = index.vocabulary.words[terms["key"]]
        else:
            keys = terms["key"].to_numpy()
            names = self._titles(keys % max(index.document_count, 1))
            names = pl.Series(np.where(keys < index.document_count, "", "cited by ")) + names
        by_cluster = terms.with_columns(name=names).group_by(cluster_id="item")
        return by_cluster.agg(terms="name", weights="weight")

    def _titles(self, documents: Ints) -> pl.Series:
        return self.index.documents.rows(documents).select(pl.coalesce("title", "key")).to_series()


@derived(Needs.DECISIONS | Needs.SCOPE)
def catalogue(study: Study) -> Catalogue:
    return Catalogue(study)
