"""The records under study."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree


@dataclass(frozen=True, eq=False)
class Scope:
    """A mask over a corpus's documents. It leaves every id as it is."""

    mask: Bools | None = None
    """By `doc_id`; None for the whole collection."""
    description: str = ""

    @classmethod
    def of(cls, corpus: Corpus, records: Bools, description: str) -> "Scope":
        """Some records, and the works without a record that they cite."""
        citing, cited = (end.to_numpy() for end in corpus.citations)
        mask = np.zeros(corpus.documents.height, np.bool_)
        mask[cited[records[citing]]] = True
        mask[: corpus.record_count] = records
        return cls(mask, description)

    def keep(self, rows: pl.DataFrame, column: str = "doc_id") -> pl.DataFrame:
        """The rows whose document is within the scope."""
        return rows if self.mask is None else rows.filter(self.holds(column))

    def holds(self, column: str = "doc_id") -> pl.Expr:
        """Whether the document in a column is within the scope."""
        return pl.lit(True) if self.mask is None else pl.lit(pl.Series(self.mask)).gather(column)

    def corpus(self, whole: Corpus) -> Corpus:
        """What the documents within the scope state: their bylines, references and so on.

        `documents` and `authors` stay whole, since their rows are addressed by id.
        """

        @cache
        def fetch(name: str) -> pl.DataFrame:
            rows = whole.table(name)
            if name == "documents" or not (owner := {"doc_id", "citing_id"} & set(rows.columns)):
                return rows
            return self.keep(rows, owner.pop())

        return Corpus(fetch)

    def tree(self, whole: ClusterTree) -> ClusterTree:
        """The clusters that have records within the scope, with those records as their `size`."""
        memberships = self.keep(whole.memberships)
        sizes = memberships.group_by("cluster_id").agg(size=pl.len())
        clusters = whole.clusters.drop("size").join(sizes, on="cluster_id", maintain_order="left")
        return ClusterTree(clusters, memberships)
