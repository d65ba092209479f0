"""The search index: parts that are each built, stored and opened when a query first needs them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from bibclust.analyses.search import directory, indexing
from bibclust.analyses.search.descent import SearchTree
from bibclust.analyses.search.inverted import InvertedFile
from bibclust.analyses.search.stored import Derived, Lists, Numbered, Reader, Stored, Tables
from bibclust.analyses.search.tally import Tallies
from bibclust.analyses.search.vocabulary import Vocabulary
from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.core.tree import ClusterTree
from bibclust.text import Terms

_SHOWN = "doc_id", "key", "title", "first_author", "year", "venue", "doi"


@dataclass(frozen=True)
class IndexInputs:
    """What the index needs of a project."""

    corpus: Corpus
    tree: Callable[[], ClusterTree]
    terms: Callable[[], Terms]
    table: Callable[[str], Reader]
    """Opens a table of the corpus without loading it."""
    derived: Derived


class Space:
    """Records and clusters as vectors of one kind.

    A cluster has two. Its centroid says what most of its records are about. Its profile gives each
    feature about the highest weight that a record does, so that one good match is not drowned.
    """

    def __init__(self, index: "Index", name: str, build: Callable[[], Tables]) -> None:
        def opened(part: str, tables: Callable[[], Tables]) -> InvertedFile:
            derived = index.inputs.derived
            return InvertedFile(derived(part, tables, "lists"), derived(part, tables, "lengths"))

        def summed(power: int) -> Callable[[], Tables]:
            return lambda: indexing.centroid_tables(self.records, index.tree, power)

        self.records = opened(name, build)
        self.centroids = opened(f"{name} centroids", summed(1))
        self.profiles = opened(f"{name} profiles", summed(4))


class Index:
    def __init__(self, inputs: IndexInputs) -> None:
        def words() -> Tables:
            return indexing.word_tables(corpus, inputs.terms())

        def context() -> Tables:
            return indexing.context_tables(corpus, inputs.tree())

        corpus, documents = inputs.corpus, inputs.table("documents")
        self.inputs = inputs
        self.documents = Numbered(
            lambda plan: documents(lambda d: plan(d.select(_SHOWN))), "doc_id"
        )
        self.references = Stored(inputs.table("citations"), "citing_id")
        self.words = Space(self, "words", words)
        self.vocabulary = Vocabulary(inputs.derived("words", words, "terms"))
        self.citations = Space(self, "citations", lambda: indexing.citation_tables(corpus))
        self.neighbours = Lists(inputs.derived("context", context, "neighbours"))
        self.members = Lists(inputs.derived("context", context, "members"))
        self._home = inputs.derived("context", context, "home")
        self.directory = directory.Directory(corpus, inputs.derived)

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
        memberships = self.inputs.table("memberships")
        rows = memberships(lambda rows: rows.filter(cluster_id=cluster_id).select("doc_id"))
        return rows["doc_id"].to_numpy()

    @cached_property
    def tree(self) -> SearchTree:
        return SearchTree(self.inputs.tree(), self.record_count)
