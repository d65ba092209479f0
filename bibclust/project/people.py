"""Merging and splitting people. The project keeps each correction and applies it after `add`."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from msgspec import json

from bibclust.core.corpus import Corpus
from bibclust.errors import InputError
from bibclust.ingest import authors
from bibclust.ingest.authors.anchors import find_people
from bibclust.ingest.authors.correcting import Outcome
from bibclust.ingest.authors.corrections import (
    Correction,
    corrections_table,
    merging,
    read_corrections,
    splitting,
)
from bibclust.project.base import PEOPLE, ProjectBase
from bibclust.project.building import Location
from bibclust.project.store import CACHE, Change, Store

TABLE = "corrections"


def stored_outcomes(store: Store) -> list[Outcome]:
    rows = store.table(TABLE).rows() if TABLE in store else []
    return [Outcome(json.decode(text, type=Correction), problem) for text, problem in rows]


def put_people(change: Change, corpus: Corpus, outcomes: Sequence[Outcome]) -> None:
    rows = [(json.encode(one.correction).decode(), one.problem) for one in outcomes]
    schema = {"payload": pl.String, "problem": pl.String}
    change.tables[TABLE] = pl.DataFrame(rows, schema, orient="row")
    change.tables.update({name: corpus.table(name) for name in authors.TABLES})
    change.stale.append(CACHE + PEOPLE)


class People(ProjectBase):
    @property
    def author_corrections(self) -> pl.DataFrame:
        """`number` (from 1), `name`, `same_as`, `records` and, if it has no effect, `problem`."""
        outcomes = stored_outcomes(self.store)
        return corrections_table([o.correction for o in outcomes], [o.problem for o in outcomes])

    def correct_authors(self, path: Location) -> pl.DataFrame:
        """Keep and apply a file of corrections. Returns its rows of `author_corrections`."""
        typed = read_corrections(Path(path))
        with self.store.change() as change:
            rows = {correction.row for correction in self._correct(change, typed)}
        is_theirs = [one.correction.row in rows for one in stored_outcomes(self.store)]
        return self.author_corrections.filter(pl.Series(is_theirs, dtype=pl.Boolean))

    def merge_authors(self, author_ids: Sequence[int]) -> int:
        """Make several authors one. Returns that person's `author_id`; others may change too."""
        with self.store.change() as change:
            made = self._correct(change, merging(self.corpus, author_ids))
        return find_people(self.corpus, [made[0].target])[0] or 0

    def split_author(self, author_id: int, doc_ids: Sequence[int]) -> int:
        """Give some of an author's records to a new person, and return that one's `author_id`."""
        with self.store.change() as change:
            made = self._correct(change, splitting(self.corpus, author_id, doc_ids))
        return find_people(self.corpus, [made[0].moved])[0] or 0

    def withdraw_author_correction(self, number: int) -> None:
        """Forget one row of `author_corrections`, and identify people again without it."""
        with self.store.change() as change:
            kept = [one.correction for one in stored_outcomes(self.store)]
            if not 1 <= number <= len(kept):
                raise InputError(f"There is no correction {number}. `bibclust correct` lists them.")
            del kept[number - 1]
            put_people(change, *authors.identify_again(self.corpus, kept, self.corpus))

    def _correct(self, change: Change, corrections: list[Correction]) -> list[Correction]:
        earlier = stored_outcomes(self.store)
        corpus, outcomes = authors.correct(self.corpus, corrections)
        known = {one.correction.row for one in earlier}
        new = [one for one in outcomes if not (one.is_idle and one.correction.row in known)]
        put_people(change, corpus, earlier + new)
        return [one.correction for one in outcomes]
