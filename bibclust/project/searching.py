"""Searching a project's records."""

from collections.abc import Callable
from functools import partial

import polars as pl

from bibclust.analyses.search import Mode
from bibclust.analyses.search.directory import AUTHORS
from bibclust.analyses.search.feedback import Feedback
from bibclust.analyses.search.index import Index, IndexInputs
from bibclust.analyses.search.modes import respond
from bibclust.analyses.search.query import Papers, Years, parse
from bibclust.analyses.search.request import resolve
from bibclust.analyses.search.results import Catalogue
from bibclust.analyses.search.stored import Reader, Tables
from bibclust.project import edits
from bibclust.project.base import PEOPLE
from bibclust.project.exploring import Exploring


class Searching(Exploring):
    def search(
        self,
        query: str = "",
        *,
        top: int = 20,
        mode: Mode = "ranked",
        like: Papers = None,
        references: str | None = None,
        years: Years = None,
        author: int | str | None = None,
        cluster: int | None = None,
        nmax: int | None = None,
        breadth: int | None = None,
    ) -> pl.DataFrame:
        """The `top` records for a query, best first.

        `query` is words (`sorting^2 merge* -tape author:Knuth year:1970-`), a DOI, or a pasted
        abstract or reference list. `like` names papers, by `doc_id`, key, DOI or title, whose
        citation vectors join the query; they are left out of the result. `references` is a
        reference list. `years` (2015, "2010-2015" or a pair), `author` (a name, ORCID or
        `author_id`) and `cluster` filter the records; alone, they list them, newest first.

        Modes: "ranked" is BM25 raised by citation neighbours and clusters, and "exact" the same
        among the records that have every word. "serial" ranks all records by cosine. "narrow"
        follows the best centroid at each level, "basic" stops at a class of at most `nmax` (by
        default `top`) records, and "broad" follows the best `breadth`. "recall" ranks all the
        records of `cluster`.

        Columns: `doc_id`, `key`, `title`, `first_author`, `year`, `venue`, `doi`, `score`, and
        `cluster_id` and `cluster_label` of the finest level (null if unplaced). Raises
        `InputError`, with advice, for an empty query or one without a known word.
        """
        asked = parse(query, like=like, references=references, years=years, author=author)
        catalogue = self._catalogue()
        catalogue.check(cluster)
        request = resolve(catalogue.index, asked, cluster)
        return catalogue.records(
            respond(catalogue.index, request, mode=mode, top=top, nmax=nmax, breadth=breadth)
        )

    def feedback(
        self,
        query: str = "",
        node: int | None = None,
        *,
        like: Papers = None,
        references: str | None = None,
        years: Years = None,
        author: int | str | None = None,
    ) -> Feedback:
        """A feedback search at `node`, a `cluster_id`, or else at the root of the tree."""
        read = partial(parse, like=like, references=references, years=years, author=author)
        return Feedback(query, node, read, self._catalogue)

    @property
    def search_index(self) -> Index:
        """The index. Its parts are built on first use, stored, and built again after a change."""

        def table(name: str) -> Reader:
            return partial(self.store.query, name)

        def derived(part: str, build: Callable[[], Tables], name: str) -> Reader:
            folder = f"{PEOPLE if part == AUTHORS else ''}search {part}"
            return lambda plan: self.store.query(self.cached(folder, build) + name, plan)

        return self.memo(
            "search index",
            lambda: Index(
                IndexInputs(self.corpus, lambda: self.tree, lambda: self.terms, table, derived)
            ),
        )

    def _catalogue(self) -> Catalogue:
        return self.memo(
            "search catalogue",
            lambda: Catalogue(self.search_index, self.clusters, lambda: self.representatives),
            also=["labels", edits.TABLE],
        )
