"""Adding records to a project without rebuilding its tree."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import polars as pl

from bibclust.core.arrays import in_background
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree
from bibclust.progress import announce
from bibclust.project import edits
from bibclust.project.building import (
    INGEST,
    Building,
    Inputs,
    as_paths,
    load_kernels,
    put_clustering,
)
from bibclust.project.people import put_people, stored_outcomes
from bibclust.text import grown_terms, record_terms

if TYPE_CHECKING:
    from bibclust.cluster.adding import Filing


@dataclass(frozen=True)
class Addition:
    """What `add` did."""

    records_read: int
    new_records: int
    released: int
    """Absorbed items that gained a second citer, or a record of their own."""
    moves: pl.DataFrame
    """Each new record, and each old one whose finest cluster changed: `doc_id`, `key`, `title`,
    `is_new`, `from_cluster_id`, `to_cluster_id` and that cluster's `label`. Null is unplaced."""
    new_clusters: list[int]
    rebuilt: list[int]
    """The clusters whose subtrees were derived again."""


class Growing(Building):
    def add(self, inputs: Inputs, *, overlap: bool = False, rebuild: bool = False) -> Addition:
        """File the records of more exports into the existing tree.

        Duplicates merge, and cluster ids, names, pins and corrections stay. With `overlap` a record
        also joins each cluster that scores 0.8 of the best. With `rebuild`, the subtree at which it
        first meets two such clusters is derived again.
        """
        from bibclust.ingest.readers import read

        with self.store.change() as change:
            with in_background(Corpus.tables, self.corpus), in_background(load_kernels, None):
                batch, state = read(as_paths(inputs)), self.store.tables(INGEST)
            from bibclust.ingest.authors import identify_again
            from bibclust.ingest.build import extend
            from bibclust.ingest.kept import from_format_1

            before, tree, absorbed = self.corpus, self.tree, self.store.table("absorbed")
            if "variants" in state:
                names = [file["name"] for file in change.notes["files"]]
                state = from_format_1(before, state, names)[0]
            change.stale.append(INGEST)
            ingested = extend(before, state, batch)
            survivors = ingested.origins.head(ingested.corpus.record_count).drop_nulls()
            tree = tree.renumbered(survivors)
            corrections = [one.correction for one in stored_outcomes(self.store)]
            with in_background(
                lambda grown: identify_again(grown, corrections, before),
                ingested.corpus,
            ) as people:
                filing = self._filed(ingested.corpus, tree, survivors, overlap, rebuild)
                put_clustering(change, ingested.corpus, filing.clustering)
                announce("Identifying authors")
            (corpus, outcomes), grown = people.result(), filing.clustering.tree
            put_people(change, corpus, outcomes)
            change.tables.update(corpus.tables())
            change.tables.update({INGEST + name: table for name, table in ingested.state.items()})
            change.tables[edits.TABLE] = edits.kept(edits.stored(self.store), grown)
            files = change.notes["files"] + [asdict(file) for file in ingested.files]
            change.notes |= {"files": files, "account": asdict(ingested.account)}
            announce("Saving")
        # Cited works are renumbered, so releases are counted by host.
        hosted = [t.group_by("absorbed_by").len() for t in (absorbed, self.store.table("absorbed"))]
        counts = hosted[0].join(hosted[1], on="absorbed_by", how="left").fill_null(0).cast(pl.Int64)
        return Addition(
            records_read=batch.records.height,
            new_records=corpus.record_count - survivors.len(),
            released=int((counts["len"] - counts["len_right"]).clip(0).sum()),
            moves=self._moves(tree, survivors.len()),
            new_clusters=sorted(
                set(grown.clusters["cluster_id"]) - set(tree.clusters["cluster_id"])
            ),
            rebuilt=filing.rebuilt,
        )

    def _filed(
        self, grown: Corpus, tree: ClusterTree, survivors: pl.Series, overlap: bool, rebuild: bool
    ) -> "Filing":
        from bibclust.cluster.adding import file_records

        settings, absorbed = self.settings, self.store.table("absorbed")["doc_id"]
        uses_terms = settings.method == "leiden" and settings.text
        terms = None
        if uses_terms and survivors.len() == self.corpus.record_count:
            terms = grown_terms(self.terms, self.corpus, grown)
        elif uses_terms:
            terms = record_terms(grown)
        were_absorbed = survivors.is_in(absorbed.implode()).arg_true().to_numpy()
        return file_records(
            grown, settings, terms, tree, were_absorbed, overlap=overlap, rebuild=rebuild
        )

    def _moves(self, before: ClusterTree, earlier_records: int) -> pl.DataFrame:
        count = self.corpus.record_count
        was, now = (
            pl.Series(t.primary(0, count)).cast(ID, strict=False) for t in (before, self.tree)
        )
        labels = self.clusters.select("label", to_cluster_id="cluster_id")
        return (
            self.corpus.records.select("doc_id", "key", "title")
            .with_columns(
                is_new=pl.col("doc_id") >= earlier_records, from_cluster_id=was, to_cluster_id=now
            )
            .filter(pl.col("is_new") | was.ne_missing(now))
            .join(labels, on="to_cluster_id", how="left", maintain_order="left")
        )
