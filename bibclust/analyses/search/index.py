"""The search index: parts that are each built, stored and opened when a query first needs them."""

from collections.abc import Callable
from functools import cached_property

import polars as pl

from bibclust.analyses.search import directory, indexing
from bibclust.analyses.search.descent import SearchTree
from bibclust.analyses.search.inverted import InvertedFile
from bibclust.analyses.search.stored import Lists, Numbered, Reader, Stored
from bibclust.analyses.search.tally import Tallies
from bibclust.analyses.search.vocabulary import Vocabulary
from bibclust.analyses.study import Needs, Study, derived, terms
from bibclust.core.arrays import Ints
from bibclust.core.cache import Tables

_SHOWN = "doc_id", "key", "title", "first_author", "year", "venue", "doi"


class Space:
    """Records and clusters as vectors of one kind.

    A cluster has two. Its centroid says what most of its records are about. Its profile gives each
    feature about the highest weight that a record does, so that one good match is not drowned.
    """

    def __init__(self, index: "Index", name: str, build: Callable[[], Tables]) -> None:
        def opened(part: str, tables: Callable[[], Tables]) -> InvertedFile:
            return InvertedFile(
                index.part(part, tables, "lists"), index.part(part, tables, "lengths")
            )

        def summed(power: int) -> Callable[[], Tables]:
            return lambda: indexing.centroid_tables(self.records, index.tree, power)

        self.records = opened(name, build)
        self.centroids = opened(f"{name} centroids", summed(1))
        self.profiles = opened(f"{name} profiles", summed(4))


class Index:
    def __init__(self, study: Study) -> None:
        def words() -> Tables:
            return indexing.word_tables(corpus, terms(study))

        def context() -> Tables:
            return indexing.context_tables(corpus, study.tree)

        corpus, documents = study.corpus, study.snapshot.tables["documents"].query
        self.study = study
        self.documents = Numbered(
            lambda plan: documents(lambda d: plan(d.select(_SHOWN))), "doc_id"
        )
        self.references = Stored(study.snapshot.tables["citations"].query, "citing_id")
        self.words = Space(self, "words", words)
        self.vocabulary = Vocabulary(self.part("words", words, "terms"))
        self.citations = Space(self, "citations", lambda: indexing.citation_tables(corpus))
        self.neighbours = Lists(self.part("context", context, "neighbours"))
        self.members = Lists(self.part("context", context, "members"))
        self._home = self.part("context", context, "home")
        self.directory = directory.Directory(corpus, self.part)

    def part(self, name: str, build: Callable[[], Tables], table: str) -> Reader:
        """Opens one table of a part, which is built and stored when it is first read."""
        needs = Needs.PEOPLE if name == directory.AUTHORS else Needs.NOTHING_ELSE
        return lambda plan: self.study.stored(f"search {name}", needs, build)[table].query(plan)

    @cached_property
    def home(self) -> Ints:
        """Each record's primary cluster at level 0, or `UNPLACED`."""
        return self._home(lambda rows: rows).to_series().to_numpy()

    @property
    def record_count(self) -> int:
        return len(self.home)

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies(self.record_count)

    @cached_property
    def document_count(self) -> int:
        return int(self.documents.read(lambda rows: rows.select(pl.len())).item())

    @cached_property
    def years(self) -> pl.Series:
        return self.documents.read(lambda rows: rows.head(self.record_count).select("year"))["year"]

    def members_of(self, cluster_id: int) -> Ints:
        memberships = self.study.snapshot.tables["memberships"].query
        rows = memberships(lambda rows: rows.filter(cluster_id=cluster_id).select("doc_id"))
        return rows["doc_id"].to_numpy()

    @cached_property
    def tree(self) -> SearchTree:
        return SearchTree(self.study.tree, self.record_count)


@derived(Needs.PEOPLE)
def search_index(study: Study) -> Index:
    return Index(study)
