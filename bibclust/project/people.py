"""Merging and splitting people. The project keeps each correction and applies it after `add`."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from bibclust.errors import InputError
from bibclust.project.base import PEOPLE, ProjectBase
from bibclust.project.building import Location
from bibclust.project.store import CACHE, Change

TABLE = "author_corrections"


class People(ProjectBase):
    @property
    def author_corrections(self) -> pl.DataFrame:
        """`number` (from 1), `name`, `same_as`, `records` and, if it has no effect, `problem`."""

        def checked() -> pl.DataFrame:
            from bibclust.ingest.authors.correcting import problems

            stored = self._stored_corrections()
            return stored.with_columns(problems(self.corpus, stored)).with_row_index("number", 1)

        return self.memo(TABLE, checked, also=[TABLE])

    def correct_authors(self, path: Location) -> pl.DataFrame:
        """Keep and apply a file of corrections. Returns its rows of `author_corrections`."""
        from bibclust.ingest.authors.correcting import pinned
        from bibclust.ingest.authors.corrections import SCHEMA, read_corrections

        typed = read_corrections(Path(path))
        with self.store.change() as change:
            rows = pinned(self.corpus, typed)
            self._add_corrections(change, rows)
        return self.author_corrections.join(
            rows, on=list(SCHEMA), how="semi", nulls_equal=True, maintain_order="left"
        )

    def merge_authors(self, author_ids: Sequence[int]) -> int:
        """Make several authors one. Returns that person's `author_id`; others may change too."""
        from bibclust.ingest.authors.corrections import merging
        from bibclust.ingest.authors.mentions import mentions_of

        with self.store.change() as change:
            rows = merging(self.corpus, author_ids)
            theirs = mentions_of(self.corpus).filter(pl.col("person").is_in(list(author_ids)))
            if theirs["doc_id"].n_unique() == theirs.filter(person=author_ids[0]).height:
                raise InputError(
                    "These authors are on the same papers, so they are not one person."
                )
            self._add_corrections(change, rows)
        return self._author_of(theirs.filter(person=author_ids[0]))

    def split_author(self, author_id: int, doc_ids: Sequence[int]) -> int:
        """Give some of an author's records to a new person, and return that one's `author_id`."""
        from bibclust.ingest.authors.corrections import splitting

        with self.store.change() as change:
            rows = splitting(self.corpus, author_id, doc_ids)
            byline = self.corpus.authorships.filter(author_id=author_id, doc_id=doc_ids[0])
            self._add_corrections(change, rows)
        return self._author_of(byline)

    def withdraw_author_correction(self, number: int) -> None:
        """Forget one row of `author_corrections`, and identify people again without it."""
        with self.store.change() as change:
            stored = self._stored_corrections()
            if not 1 <= number <= stored.height:
                raise InputError(f"There is no correction {number}. `bibclust correct` lists them.")
            kept = stored.filter(pl.int_range(pl.len()) != number - 1)
            self._identify(change, kept, afresh=True)

    def _stored_corrections(self) -> pl.DataFrame:
        from bibclust.ingest.authors.corrections import SCHEMA

        return self.store.table(TABLE) if TABLE in self.store else pl.DataFrame(schema=SCHEMA)

    def _add_corrections(self, change: Change, rows: pl.DataFrame) -> None:
        every = pl.concat([self._stored_corrections(), rows])
        self._identify(change, every.unique(keep="last", maintain_order=True), afresh=False)

    def _identify(self, change: Change, corrections: pl.DataFrame, *, afresh: bool) -> None:
        from bibclust.ingest.authors import identify

        corpus = identify(self.corpus, corrections, None if afresh else self.corpus)
        for name in ("authors", "authorships", "cited_authorships"):
            change.tables[name] = corpus.table(name)
        change.tables[TABLE] = corrections
        change.stale.append(CACHE + PEOPLE)

    def _author_of(self, mentions: pl.DataFrame) -> int:
        """Who now has the first of some earlier mentions."""
        doc_id, position = mentions.select("doc_id", "position").row(0)
        if position is None:
            return int(self.corpus.cited_authorships.filter(doc_id=doc_id)["author_id"][0])
        return int(self.corpus.authorships.filter(doc_id=doc_id, position=position)["author_id"][0])
