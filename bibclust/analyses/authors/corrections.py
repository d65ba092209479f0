"""The user's merges and splits of people, as decisions that `add` applies again."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import polars as pl
from msgspec.structs import replace

from bibclust.analyses.decision import Decision, decide, in_force, rewritten, undo
from bibclust.analyses.inputs import noting_inputs
from bibclust.analyses.study import Study
from bibclust.core.corpus import PEOPLE_TABLES, Corpus
from bibclust.errors import InputError
from bibclust.ingest import authors
from bibclust.ingest.authors.anchors import find_people
from bibclust.ingest.authors.corrections import (
    Correction,
    corrections_table,
    merging,
    read_corrections,
    splitting,
)


class AuthorCorrection(Decision, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "correction"

    correction: Correction
    problem: str | None
    """Why it had no effect when people were last identified."""

    def in_words(self) -> tuple[str, str]:
        name, same_as, records = self.correction.row
        subject = f"{name} on {'; '.join(records)}" if records else name
        return subject, f"The same as {same_as}" if same_as else "Another person"

    @classmethod
    def problems(cls, study: Study, decisions: Sequence[Self]) -> list[str | None]:
        return [decision.problem for decision in decisions]

    @classmethod
    def applied(cls, study: Study) -> Study:
        return with_people(study, identified(study, study.corpus))


def table(study: Study) -> pl.DataFrame:
    """`number` (from 1), `name`, `same_as`, `records` and, if it has no effect, `problem`."""
    made = in_force(study, AuthorCorrection)
    return corrections_table([d.correction for d in made], [d.problem for d in made])


def from_file(study: Study, path: Path) -> tuple[Study, pl.DataFrame]:
    """The corrected study, and the file's rows of `table`."""
    study, made = _corrected(noting_inputs(study, [path]), read_corrections(path))
    rows = {correction.row for correction in made}
    is_theirs = [d.correction.row in rows for d in in_force(study, AuthorCorrection)]
    return study, table(study).filter(pl.Series(is_theirs, dtype=pl.Boolean))


def merge(study: Study, author_ids: Sequence[int]) -> tuple[Study, int]:
    """The corrected study, and the `author_id` of the one person."""
    study, made = _corrected(study, merging(study.corpus, author_ids))
    return study, find_people(study.corpus, [made[0].target])[0] or 0


def split(study: Study, author_id: int, doc_ids: Sequence[int]) -> tuple[Study, int]:
    """The corrected study, and the `author_id` of the new person."""
    study, made = _corrected(study, splitting(study.corpus, author_id, doc_ids))
    return study, find_people(study.corpus, [made[0].moved])[0] or 0


def withdraw(study: Study, number: int) -> Study:
    """Undo a correction by its `number` in `table`."""
    made = in_force(study, AuthorCorrection)
    if not 1 <= number <= len(made):
        raise InputError(f"There is no correction {number}. `bibclust correct` lists them.")
    return undo(study, [made[number - 1]])


def identified(study: Study, corpus: Corpus) -> authors.Corrected:
    """The people of the study's own or a grown corpus, with the corrections in force."""
    corrections = [decision.correction for decision in in_force(study, AuthorCorrection)]
    return authors.identify_again(corpus, corrections, study.corpus)


def with_people(study: Study, people: authors.Corrected) -> Study:
    """The study with what `identified` gave."""
    made = zip(in_force(study, AuthorCorrection), people.outcomes, strict=True)
    outcomes = [replace(d, correction=one.correction, problem=one.problem) for d, one in made]
    return rewritten(_with_tables(study, people.corpus), outcomes)


def _corrected(study: Study, corrections: list[Correction]) -> tuple[Study, list[Correction]]:
    """One that changes nothing and is on the list already, as from an earlier file, stays off."""
    corpus, outcomes = authors.correct(study.corpus, corrections)
    known = {decision.correction.row for decision in in_force(study, AuthorCorrection)}
    new = [
        AuthorCorrection(correction=one.correction, problem=one.problem)
        for one in outcomes
        if not (one.is_idle and one.correction.row in known)
    ]
    return decide(_with_tables(study, corpus), new), [one.correction for one in outcomes]


def _with_tables(study: Study, corpus: Corpus) -> Study:
    return study.changed({name: corpus.table(name) for name in PEOPLE_TABLES})
