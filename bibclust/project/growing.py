"""Adding records to a project without rebuilding its tree."""

from dataclasses import asdict, dataclass

import polars as pl

from bibclust.progress import announce
from bibclust.project import edits
from bibclust.project.building import INGEST, Building, Inputs, as_paths, put_clustering
from bibclust.schema import ID
from bibclust.text import grown_terms
from bibclust.tree import ClusterTree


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
        from bibclust.cluster.adding import file_records
        from bibclust.ingest.authors import identify
        from bibclust.ingest.build import extend
        from bibclust.ingest.readers import read

        batch = read(as_paths(inputs))
        with self.store.change() as change:
            before, tree, settings = self.corpus, self.tree, self.settings
            state = {
                name.removeprefix(INGEST): self.store.table(name)
                for name in self.store.names()
                if name.startswith(INGEST)
            }
            ingested = extend(before, state, batch)
            announce("Identifying authors")
            stored = "author_corrections" in self.store
            corrections = self.store.table("author_corrections") if stored else None
            corpus = identify(ingested.corpus, corrections, before, ingested.origins)
            uses_terms = settings.method == "leiden" and settings.text
            terms = grown_terms(self.terms, before, corpus) if uses_terms else None
            absorbed = self.store.table("absorbed")
            guests = absorbed["doc_id"].filter(absorbed["doc_id"] < before.record_count).to_numpy()
            filing = file_records(
                corpus, settings, terms, tree, guests, overlap=overlap, rebuild=rebuild
            )
            grown = filing.clustering.tree
            change.tables.update(corpus.tables())
            change.tables.update({INGEST + name: table for name, table in ingested.state.items()})
            change.tables[edits.TABLE] = edits.kept(edits.stored(self.store), grown)
            put_clustering(change, corpus, filing.clustering)
            files = change.notes["files"] + [asdict(file) for file in batch.files]
            change.notes |= {"files": files, "account": asdict(ingested.account)}
            announce("Saving")
        # Cited works are renumbered, so releases are counted by host.
        hosted = [t.group_by("absorbed_by").len() for t in (absorbed, self.store.table("absorbed"))]
        counts = hosted[0].join(hosted[1], on="absorbed_by", how="left").fill_null(0).cast(pl.Int64)
        return Addition(
            records_read=batch.records.height,
            new_records=corpus.record_count - before.record_count,
            released=int((counts["len"] - counts["len_right"]).clip(0).sum()),
            moves=self._moves(tree, before.record_count),
            new_clusters=sorted(
                set(grown.clusters["cluster_id"]) - set(tree.clusters["cluster_id"])
            ),
            rebuilt=filing.rebuilt,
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
