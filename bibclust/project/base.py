"""The state of a project, on which each of its features builds."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import polars as pl

from bibclust.core import corpus
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.errors import InputError, ProjectError
from bibclust.project import edits
from bibclust.project.store import CACHE, Store
from bibclust.text import Terms, record_terms

T = TypeVar("T")

TERMS = "terms"
PEOPLE = "people/"
"""Begins the name of whatever is cached and rests on who is who, so that a correction drops it."""
ANALYSIS = (
    *sorted(corpus.SCHEMAS.keys() - {"duplicates", "former_keys"}),
    "clusters",
    "memberships",
)
"""The tables from which everything else is derived."""


class ProjectBase:
    """A corpus and its cluster tree, with the means to store what is derived from them."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._memos: dict[str, tuple[tuple[str | None, ...], Any]] = {}
        self._builders: dict[str, threading.RLock] = {}

    @property
    def path(self) -> Path | None:
        """The project's folder; None until it is saved."""
        return self.store.folder

    @property
    def seed(self) -> int:
        return int(self.store.notes["parameters"]["seed"])

    @property
    def corpus(self) -> Corpus:
        def table(name: str) -> pl.DataFrame:
            return self.store.table(name) if name in self.store else Corpus.of().table(name)

        return self.memo("corpus", lambda: Corpus(table))

    @property
    def tree(self) -> ClusterTree:
        return ClusterTree(self.store.table("clusters"), self.store.table("memberships"))

    @property
    def terms(self) -> Terms:
        """How often each record uses each stem."""

        def stored() -> Terms:
            prefix = self.cached(TERMS, lambda: record_terms(self.corpus).tables())
            return Terms.from_tables(
                lambda name: self.store.query(prefix + name, lambda rows: rows)
            )

        return self.memo(TERMS, stored)

    @property
    def clusters(self) -> pl.DataFrame:
        """The tree's clusters with their `label`: the user's, where one was given.

        A label that the user has given to another cluster of the level gains the cluster's number.
        """

        def labelled() -> pl.DataFrame:
            labels = self.store.table("labels")
            table = self.store.table("clusters").join(labels, on="cluster_id", how="left")
            given = self.cluster_edits("label").rename({"value": "label"})
            label, number = pl.col("label"), pl.col("cluster_id")
            is_first = label.is_first_distinct().over("level")
            numbered = pl.format("{}; cluster {}", label, number)
            return (
                table.update(given, on="cluster_id")
                .sort(~number.is_in(given["cluster_id"].implode()), number)
                .with_columns(pl.when(is_first).then(label).otherwise(numbered))
                .sort(number)
            )

        return self.memo("clusters", labelled, also=["labels", edits.TABLE])

    def cluster(self, cluster_id: int) -> dict[str, Any]:
        """One row of `clusters`."""
        row = self.clusters.filter(pl.col("cluster_id").cast(pl.Int64) == cluster_id)
        if row.is_empty():
            raise InputError(f"There is no cluster {cluster_id}. `bibclust show` lists them.")
        return row.row(0, named=True)

    def cluster_edits(self, field: str) -> pl.DataFrame:
        """What the user has set for `field`, as `cluster_id` and `value`."""
        return edits.values(self.store, field)

    def edit_cluster(self, cluster_id: int, field: str, value: str | None) -> None:
        """Keep a user's value for a cluster, through `add` and re-clustering. None withdraws it."""
        with self.store.change() as change:
            self.cluster(cluster_id)
            change.tables[edits.TABLE] = edits.updated(
                self.store, self.tree, cluster_id, field, value
            )

    def memo(self, name: str, build: Callable[[], T], also: Sequence[str] = ()) -> T:
        """Keep `build()` in memory until the analysis, or a table named in `also`, changes."""
        versions = self._versions(also)
        held = self._memos.get(name)
        if held is None or held[0] != versions:
            held = self._memos[name] = versions, build()
        return cast(T, held[1])

    def cached(self, name: str, build: Callable[[], dict[str, pl.DataFrame]]) -> str:
        """Build a set of tables on first use and store them until the analysis changes.

        Returns the prefix under which `store` holds them. A project that cannot be written keeps
        them in memory.
        """
        prefix = f"{CACHE}{name}/"
        with self._builders.setdefault(name, threading.RLock()):  # a second thread waits for it
            while not any(stored.startswith(prefix) for stored in self.store.names()):
                versions = self._versions()
                tables = {prefix + part: table for part, table in build().items()}
                with suppress(ProjectError), self.store.change() as change:
                    if versions == self._versions():
                        change.tables.update(tables)
                if versions == self._versions():
                    self.store.hold(tables)
        return prefix

    def cached_table(self, name: str, build: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """`cached`, for a single table."""
        return self.store.table(self.cached(name, lambda: {"": build()}))

    def _versions(self, also: Sequence[str] = ()) -> tuple[str | None, ...]:
        return tuple(self.store.version(table) for table in (*ANALYSIS, *also))
