"""Applying corrections in their order, and anchoring each the first time that it applies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec.structs import replace

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.anchors import anchors_at, majority, rows_at
from bibclust.ingest.authors.corrections import Correction, Reach
from bibclust.ingest.authors.mentions import AT
from bibclust.ingest.authors.typed import Lookup, on_record

_NONE = np.zeros(0, int)


class Outcome(NamedTuple):
    correction: Correction
    """To be kept in place of the one that was given, as it may have gained its anchors."""
    problem: str | None = None
    """Why it could not be applied, or not in full."""
    is_idle: bool = True
    """It changed nothing."""


class _Move(NamedTuple):
    """A correction in rows of the mentions."""

    reach: Reach
    moved: Ints
    target: Ints


class _InapplicableError(Exception):
    """Says why a correction means nobody."""


def corrected(
    corpus: Corpus, mentions: pl.DataFrame, corrections: Sequence[Correction]
) -> tuple[pl.DataFrame, list[Outcome]]:
    """The mentions with their new `person` and `is_reassigned`, and each correction's outcome."""
    if not corrections:
        return mentions, []
    lookup = Lookup(corpus, mentions, corrections)
    state = _Assignment(mentions, lookup)
    found = rows_at(corpus, mentions, [p for one in corrections for p in (one.moved, one.target)])
    outcomes, anchoring = [], {}
    for number, correction in enumerate(corrections):
        moved, target = found[2 * number : 2 * number + 2]
        try:
            if correction.moved:
                move = state.as_anchored(correction, moved, target)
            else:
                move = state.as_typed(correction)
            has_changed = state.apply(move)
        except _InapplicableError as error:
            outcomes.append(Outcome(correction, str(error)))
            continue
        if not correction.moved:
            anchoring[number] = move
        lost = _lost(correction, moved) if correction.reach == "papers" else None
        outcomes.append(Outcome(correction, lost and f"{lost}; the rest holds", not has_changed))

    groups = [rows for move in anchoring.values() for rows in (move.moved, move.target)]
    people = iter(anchors_at(corpus, mentions, groups) if groups else [])
    for number, move in anchoring.items():
        correction = replace(
            corrections[number], reach=move.reach, moved=next(people), target=next(people)
        )
        if (term := correction.same_as) and term != correction.name and not lookup[term].is_person:
            correction = replace(correction, same_as=term + AT + correction.target[0].record)
        outcomes[number] = outcomes[number]._replace(correction=correction)
    return mentions.with_columns(person=state.person, is_reassigned=state.is_reassigned), outcomes


def _lost(correction: Correction, rows: Ints) -> str | None:
    records = [correction.moved[index].record for index in np.flatnonzero(rows < 0)]
    if not records:
        return None
    return f"{correction.name} is no longer found among the authors of {'; '.join(records)}"


class _Assignment:
    """Whose each mention is, while corrections move them."""

    def __init__(self, mentions: pl.DataFrame, lookup: Lookup) -> None:
        self.person = mentions["person"].to_numpy().copy()
        self.is_reassigned = mentions["is_reassigned"].to_numpy().copy()
        self._doc_ids = mentions["doc_id"].to_numpy()
        self._bylines = mentions["position"].count()
        self._lookup = lookup

    def as_anchored(self, correction: Correction, moved: Ints, target: Ints) -> _Move:
        rows = moved[moved >= 0]
        if correction.reach == "spelling":
            rows = np.union1d(rows, self._lookup[correction.name].rows)
        if not len(rows):
            raise _InapplicableError(_lost(correction, moved))
        if correction.target and not (target >= 0).any():
            raise _InapplicableError(f"{correction.same_as} is no longer found on their papers")
        return _Move(correction.reach, rows, target[target >= 0])

    def as_typed(self, correction: Correction) -> _Move:
        name, meaning = correction.name, self._lookup[correction.name]
        if not len(meaning.compatible if correction.records else meaning.rows):
            raise _InapplicableError(f"nobody is called {name}")
        target = self._target(correction)
        if not correction.records:
            if meaning.is_person:
                return self._whole(self._one_person(name, self._fitting(name)), target)
            return _Move("spelling", meaning.rows, target)
        rows = {
            record: on_record(meaning, self._doc_ids, self._lookup.documents.get(record, -1))
            for record in correction.records
        }
        if absent := [record for record, found in rows.items() if not len(found)]:
            raise _InapplicableError(f"{name} is not an author of {'; '.join(absent)}")
        for record, found in rows.items():
            if len(found) > 1:
                raise _InapplicableError(
                    f"{name} fits {len(found)} authors of {record}; write the name as it is there"
                )
        return _Move("papers", np.concatenate(list(rows.values())), target)

    def _whole(self, named: Ints, target: Ints) -> _Move:
        """Someone who was split off is just those papers, and never the person they came from."""
        theirs = np.flatnonzero(self.person == self.person[named[0]])
        if self.is_reassigned[theirs].all():
            return _Move("papers", theirs, target)
        return _Move("person", named, target)

    def apply(self, move: _Move) -> bool:
        """Whether anything moved. A record has a person once, so a second byline on it stays."""
        rows = move.moved
        if move.reach == "person":
            rows = np.flatnonzero(self.person == self._owner(rows))
        person = self._owner(move.target) if len(move.target) else self.person.max() + 1
        is_theirs = self.person == person
        free = rows[~np.isin(self._doc_ids[rows], self._doc_ids[is_theirs])]
        if not len(free) and not is_theirs[rows].any():
            raise _InapplicableError("they are authors of the same record")
        free = free[np.unique(self._doc_ids[free], return_index=True)[1]]
        sources = self.person[free]
        self.person[free] = person
        is_left = np.isin(sources, self.person[: self._bylines])
        self.is_reassigned[free[is_left]] |= move.reach != "person"
        # Splitting off all that somebody has leaves them as they were.
        return bool(len(free) and (len(move.target) or is_left.any() or np.ptp(sources)))

    def _owner(self, rows: Ints) -> int:
        return majority(self.person[rows], self.is_reassigned[rows])

    def _written_first(self, rows: Ints) -> Ints:
        """Authors of records go before people who are only cited."""
        written: Ints = rows[rows < self._bylines]
        return written if len(written) else rows

    def _fitting(self, term: str) -> Ints:
        """The rows that a term means. A paper that was taken away does not speak for an id."""
        meaning = self._lookup[term]
        rows = self._written_first(meaning.rows)
        if meaning.is_person and not self.is_reassigned[rows].all():
            rows = rows[~self.is_reassigned[rows]]
        return rows

    def _one_person(self, term: str, rows: Ints) -> Ints:
        """The rows by which to anchor the one person whom a term means: theirs with that name."""
        people = np.unique(self.person[rows])
        if len(people) > 1:
            hint = "give the name in full" if AT in term else f'write "{term}{AT}DOI or key"'
            raise _InapplicableError(f"{len(people)} people are called {term}; {hint}")
        named: Ints = self._lookup[term].compatible
        named = named[self.person[named] == people[0]]
        return self._written_first(named)

    def _target(self, correction: Correction) -> Ints:
        term = correction.same_as
        if term is None:
            return _NONE
        if not len(rows := self._fitting(term)):
            raise _InapplicableError(f"nobody is called {term}")
        # A name that is the same as itself gathers all who are so called.
        return self._one_person(term, rows[:1] if term == correction.name else rows)
