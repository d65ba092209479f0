"""Making a project's analysis: from files, or afresh from its own corpus."""

from collections.abc import Iterable
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias

from bibclust.cluster.methods import Clustering, cluster
from bibclust.cluster.settings import Settings
from bibclust.core.arrays import in_background
from bibclust.core.corpus import Corpus
from bibclust.core.workers import connected
from bibclust.ingest.absorption import host_table
from bibclust.progress import announce
from bibclust.project import edits
from bibclust.project.base import TERMS, ProjectBase
from bibclust.project.store import CACHE, Change, Store, check_destination, encoded

Location: TypeAlias = str | PathLike[str]
Inputs: TypeAlias = Location | Iterable[Location]

_SIDE_BY_SIDE = 200_000  # records; past this the two jobs take turns, to keep the peak memory down

INGEST = "ingest/"
"""Prefix of the tables that let later records be matched with the earlier ones."""


class Building(ProjectBase):
    @classmethod
    def run(
        cls,
        inputs: Inputs,
        output: Location | None = None,
        *,
        overwrite: bool = False,
        scheduler: str | None = None,
        **settings: Any,
    ) -> Self:
        """Read exports, cluster them and label the clusters.

        `inputs` are files or folders in any mix of formats. Without `output` the project stays in
        memory until `save`. `settings` are the options of `bibclust run`, with underscores.
        `scheduler` is the address of a Dask scheduler whose workers share the work.
        """
        from bibclust.ingest.readers import read

        chosen = Settings.of(**settings)
        if output is not None:
            check_destination(Path(output), overwrite=overwrite)
        with connected(scheduler):
            with in_background(load_kernels, None):
                batch = read(as_paths(inputs))
            from bibclust.ingest.authors import identify
            from bibclust.ingest.build import build

            files, ingested = [asdict(file) for file in batch.files], build(batch)
            del batch
            draft = Change({"files": files, "account": asdict(ingested.account)})
            draft.tables.update({INGEST + name: table for name, table in ingested.state.items()})
            is_large, state = ingested.corpus.record_count > _SIDE_BY_SIDE, dict(draft.tables)

            def finished(corpus: Corpus) -> Corpus:
                corpus = identify(corpus)
                if output is not None and not is_large:
                    tables = (state | corpus.tables()).items()
                    draft.ready = {name: encoded(t) for name, t in tables if t is not None}
                return corpus

            announce("Identifying authors")
            with in_background(finished, ingested.corpus) as people:
                if is_large:
                    people.result()
                _cluster_into(draft, ingested.corpus, chosen)
        return cls._saved(people.result(), draft, output, overwrite)

    @classmethod
    def from_corpus(
        cls,
        corpus: Corpus,
        output: Location | None = None,
        *,
        overwrite: bool = False,
        **settings: Any,
    ) -> Self:
        """`run`, for a corpus that is already in memory."""
        draft = Change({"files": [], "account": None})
        _cluster_into(draft, corpus, Settings.of(**settings))
        return cls._saved(corpus, draft, output, overwrite)

    @property
    def settings(self) -> Settings:
        return Settings.of(**self.store.notes["parameters"])

    def recluster(self, *, scheduler: str | None = None, **settings: Any) -> None:
        """Cluster the project's records again, with the given settings changed.

        Names and pins pass to the most similar new clusters.
        """
        with connected(scheduler), self.store.change() as change:
            chosen = self.settings.changed(**settings)
            clustering = _cluster_into(change, self.corpus, chosen)
            change.tables[edits.TABLE] = edits.carried_over(
                edits.stored(self.store), clustering.tree
            )
            announce("Saving")

    def save(self, output: Location, *, overwrite: bool = False) -> None:
        """Write the project to a folder, which is its home from then on."""
        self.store = _new_store(
            Change(self.store.notes, dict(self.store.tables())), output, overwrite
        )

    @classmethod
    def _saved(
        cls,
        corpus: Corpus,
        draft: Change,
        output: Location | None,
        overwrite: bool,
    ) -> Self:
        draft.tables.update(corpus.tables())
        announce("Saving")
        return cls(_new_store(draft, output, overwrite))


def as_paths(inputs: Inputs) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | PathLike) else [Path(p) for p in inputs]


def put_clustering(change: Change, corpus: Corpus, clustering: Clustering) -> None:
    """Make a clustering, with fresh labels, part of a change."""
    from bibclust.analyses.labels import label_clusters

    announce("Labelling clusters")
    change.stale.append(CACHE)
    change.tables.update(
        clusters=clustering.tree.clusters,
        memberships=clustering.tree.memberships,
        absorbed=host_table(clustering.hosts),
        labels=label_clusters(corpus, clustering.tree),
    )
    if clustering.terms is not None:
        change.tables |= {f"{CACHE}{TERMS}/{k}": v for k, v in clustering.terms.tables().items()}


def load_kernels(_: None) -> None:
    """Importing numba and calling a first kernel take a second, which reading can hide."""
    import polars as pl

    from bibclust.ingest.interning import intern

    intern(pl.Series([""]))


def _cluster_into(change: Change, corpus: Corpus, settings: Settings) -> Clustering:
    clustering = cluster(corpus, settings)
    put_clustering(change, corpus, clustering)
    change.tables["companions"] = clustering.companions
    change.notes |= {"parameters": settings.keywords(), "records_clustered": corpus.record_count}
    return clustering


def _new_store(draft: Change, output: Location | None, overwrite: bool) -> Store:
    store = Store(None if output is None else Path(output))
    if store.folder is not None:
        check_destination(store.folder, overwrite=overwrite)
    with store.change(replace=True) as change:
        if store.folder is not None:  # again, now that no other writer can get in between
            check_destination(store.folder, overwrite=overwrite)
        change.notes, change.tables, change.ready = draft.notes, draft.tables, draft.ready
    return store
