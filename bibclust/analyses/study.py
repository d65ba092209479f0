"""What every analysis works on, and how its results are kept until that changes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import polars as pl

from bibclust.cluster.settings import Settings
from bibclust.core.arrays import Ints
from bibclust.core.cache import Address, Cache, Tables, digest
from bibclust.core.corpus import PEOPLE_TABLES, SCHEMAS, Corpus
from bibclust.core.scope import Scope
from bibclust.core.snapshot import LazyTable, Snapshot
from bibclust.core.tree import ClusterTree
from bibclust.errors import InputError
from bibclust.text import Terms, record_terms

P = ParamSpec("P")
T = TypeVar("T")

_BASE_TABLES = sorted({*SCHEMAS, "clusters", "memberships"} - set(PEOPLE_TABLES))
_CACHE_LAYOUT = 1  # raised when a stored result changes its columns or its meaning


class Needs(Flag):
    """What a result rests on, besides the records and the tree."""

    NOTHING_ELSE = 0
    PEOPLE = auto()
    """Who is who."""
    DECISIONS = auto()
    """All else that is stored: the user's decisions, taxonomies and rosters."""
    SCOPE = auto()
    """Without this, the result is computed for the whole collection even in a view."""


@dataclass(frozen=True, eq=False)
class Study:
    """A project at one moment, seen through a scope."""

    snapshot: Snapshot
    cache: Cache
    title: str = "Collection"
    scope: Scope = field(default_factory=Scope)
    _whole: "Study | None" = None
    _versions: dict[Needs, str] = field(default_factory=dict, init=False)

    @property
    def whole(self) -> "Study":
        """The same without the scope: where citations are counted and norms are set."""
        return self._whole or self

    def within(self, scope: Scope) -> "Study":
        """A view, whose own results last no longer than it does."""
        return Study(self.snapshot, Cache(), self.title, scope, self.whole)

    def changed(self, tables: Mapping[str, pl.DataFrame | None], **notes: Any) -> "Study":
        """The study after an edit, which lasts once a `Store` commits its snapshot."""
        return Study(self.snapshot.changed(tables, **notes), self.whole.cache, self.title)

    @cached_property
    def corpus(self) -> Corpus:
        if self._whole:
            return self.scope.corpus(self._whole.corpus)
        version = self.version(Needs.PEOPLE)
        return self.cache.held("corpus", version, lambda: Corpus(self.snapshot.table))

    @cached_property
    def tree(self) -> ClusterTree:
        if self._whole:
            return self.scope.tree(self._whole.tree)
        return ClusterTree(self.snapshot.table("clusters"), self.snapshot.table("memberships"))

    @property
    def clusters(self) -> pl.DataFrame:
        """Those of `tree`, without reading its memberships where that can be helped."""
        return self.tree.clusters if self._whole else self.snapshot.table("clusters")

    @cached_property
    def records(self) -> pl.DataFrame:
        """Those within the scope. Only `corpus.records` can be indexed by `doc_id`."""
        return self.scope.keep(self.corpus.records)

    @property
    def settings(self) -> Settings:
        return Settings.of(**self.snapshot.notes["parameters"])

    @property
    def seed(self) -> int:
        return int(self.snapshot.notes["parameters"]["seed"])

    def check_level(self, level: int) -> None:
        top = max(self.whole.clusters["level"].n_unique() - 1, 0)
        if not 0 <= level <= top:
            raise InputError(f"There is no level {level}. Levels run from 0 (finest) to {top}.")

    def at_level(self, rows: pl.DataFrame, level: int | None) -> pl.DataFrame:
        """The rows of one `level`, or all of them."""
        if level is None:
            return rows
        self.check_level(level)
        return rows.filter(level=level)

    def version(self, needs: Needs) -> str:
        """A token that changes whenever what is needed does."""
        if needs not in self._versions:
            tables, notes = self.snapshot.tables, None
            names = [*_BASE_TABLES, *(PEOPLE_TABLES if Needs.PEOPLE in needs else ())]
            if Needs.DECISIONS in needs:
                names, notes = sorted(tables), self.snapshot.notes
            versions = [tables[name].version for name in names]
            self._versions[needs] = digest((_CACHE_LAYOUT, versions, notes))
        return self._versions[needs]

    def stored(self, name: str, needs: Needs, build: Callable[[], Tables]) -> dict[str, LazyTable]:
        """`build()`, kept in the project's cache folder until what it needs changes."""
        address = Address(self.version(Needs.NOTHING_ELSE), name, self.version(needs))
        return self.cache.stored(address, build)


Derivation = Callable[Concatenate[Study, P], T]


def derived(needs: Needs = Needs.NOTHING_ELSE) -> Callable[[Derivation[P, T]], Derivation[P, T]]:
    """Keep a function's results in memory until what it needs changes."""

    def decorate(build: Derivation[P, T]) -> Derivation[P, T]:
        @wraps(build)
        def result(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> T:
            study = study if Needs.SCOPE in needs else study.whole
            name = build, args, tuple(kwargs.items())
            version = study.version(needs)
            return study.cache.held(name, version, lambda: build(study, *args, **kwargs))

        return result

    return decorate


def stored(
    needs: Needs = Needs.NOTHING_ELSE,
) -> Callable[[Derivation[P, Tables]], Derivation[P, dict[str, LazyTable]]]:
    """`derived`, for a function that gives tables and is slow enough to keep them on disk."""

    def decorate(build: Derivation[P, Tables]) -> Derivation[P, dict[str, LazyTable]]:
        @wraps(build)
        def result(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> dict[str, LazyTable]:
            study = study if Needs.SCOPE in needs else study.whole
            name = repr((build.__module__, build.__name__, args, kwargs))
            return study.stored(name, needs, lambda: build(study, *args, **kwargs))

        return result

    return decorate


def stored_table(
    needs: Needs = Needs.NOTHING_ELSE,
) -> Callable[[Derivation[P, pl.DataFrame]], Derivation[P, pl.DataFrame]]:
    """`stored`, for a function that gives one table."""

    def decorate(build: Derivation[P, pl.DataFrame]) -> Derivation[P, pl.DataFrame]:
        tables = stored(needs)(wraps(build)(lambda *args, **kwargs: {"": build(*args, **kwargs)}))
        return wraps(build)(lambda *args, **kwargs: tables(*args, **kwargs)[""].whole())

    return decorate


@derived()
def record_count(study: Study) -> int:
    """The whole collection's, without loading its documents as `Corpus.record_count` does."""
    documents = study.snapshot.tables["documents"]
    return int(documents.query(lambda rows: rows.select(pl.sum("is_record"))).item())


@derived()
def local_citations(study: Study) -> Ints:
    """For each document, the number of records that cite it."""
    cited = study.corpus.citations["cited_id"].to_numpy()
    return np.bincount(cited, minlength=study.corpus.documents.height)


@derived()
def terms(study: Study) -> Terms:
    """How often each record uses each stem."""
    tables = keep_terms(study, lambda: record_terms(study.corpus))
    return Terms.from_tables(lambda name: tables[name].query(lambda rows: rows))


def keep_terms(study: Study, count: Callable[[], Terms]) -> dict[str, LazyTable]:
    """Store the terms, which clustering may have counted already."""
    return study.stored("terms", Needs.NOTHING_ELSE, lambda: count().tables())
