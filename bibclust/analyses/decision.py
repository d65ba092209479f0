"""What the user has decided: one numbered list for every kind of decision.

A decision is anchored to what does not change, such as record keys, and never to a row number or
an id. It is never deleted: one that is undone or replaced stays on the list, and can be put back.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import ClassVar, Self, TypeVar

import msgspec
import polars as pl
from msgspec.structs import replace

from bibclust.analyses.study import Needs, Study, derived
from bibclust.core.schema import Schema, conform

TABLE = "decisions"
SCHEMA: Schema = {"number": pl.UInt32, "kind": pl.String, "json": pl.String}


class Decision(msgspec.Struct, frozen=True, kw_only=True):
    """A kind of decision is a subclass, with its anchors as fields."""

    KIND: ClassVar[str]

    number: int = 0
    """From 1, once it is on the list."""
    is_undone: bool = False

    def in_words(self) -> tuple[str, str]:
        """What it is about, and what was decided."""
        raise NotImplementedError

    def question(self, study: Study) -> Hashable:
        """What it answers, if anything: it replaces any of its kind with an equal question."""
        return None

    @classmethod
    def problems(cls, study: Study, decisions: Sequence[Self]) -> list[str | None]:
        """For each decision in force, why it has no effect; None if it has."""
        raise NotImplementedError

    @classmethod
    def applied(cls, study: Study) -> Study:
        """The study after one was undone or put back, for a kind that alters stored tables."""
        return study

    @classmethod
    def carried_over(cls, decisions: Sequence[Self], before: Study, after: Study) -> Sequence[Self]:
        """The decisions as they stand once the records or the tree have changed."""
        return decisions


D = TypeVar("D", bound=Decision)


@derived(Needs.DECISIONS)
def listed(study: Study, kind: type[D]) -> list[D]:
    """All decisions of a kind, in the order in which they were made."""
    texts = rows(study).filter(kind=kind.KIND)["json"]
    return [msgspec.json.decode(text, type=kind) for text in texts]


def in_force(study: Study, kind: type[D]) -> list[D]:
    return [decision for decision in listed(study, kind) if not decision.is_undone]


def decide(study: Study, decisions: Sequence[Decision]) -> Study:
    """Put decisions of one kind in force, and undo those that they replace."""
    if not decisions:
        return study
    numbers = count(rows(study).height + 1)
    new = [replace(d, number=d.number or next(numbers), is_undone=False) for d in decisions]
    questions = {decision.question(study) for decision in new} - {None}
    old = [old for old in in_force(study, type(new[0])) if old.question(study) in questions]
    return rewritten(study, [*(replace(decision, is_undone=True) for decision in old), *new])


def undo(study: Study, decisions: Sequence[Decision]) -> Study:
    """Take back decisions of one kind."""
    if not decisions:
        return study
    undone = [replace(decision, is_undone=True) for decision in decisions]
    return type(decisions[0]).applied(rewritten(study, undone))


def rewritten(study: Study, decisions: Iterable[Decision]) -> Study:
    """The study with these decisions in the place of those that have their numbers."""
    table = pl.concat([rows(study), encoded(decisions)]).unique("number", keep="last")
    return study.changed({TABLE: table.sort("number")})


def rows(study: Study) -> pl.DataFrame:
    return conform(study.snapshot.optional(TABLE), SCHEMA)


def encoded(decisions: Iterable[Decision]) -> pl.DataFrame:
    texts = [(d.number, d.KIND, msgspec.json.encode(d).decode()) for d in decisions]
    return pl.DataFrame(texts, SCHEMA, orient="row")
