"""What the user asked to compare: rosters, options and choices among namesakes.

The figures are derived from these, so they follow `add`, re-clustering and corrections.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from typing import ClassVar, Self

import polars as pl

from bibclust.analyses.decision import Decision
from bibclust.analyses.groups.result import Request
from bibclust.analyses.groups.settling import Settlement, settlement_problems
from bibclust.analyses.study import Study

ROSTER, POPULATION = "roster/", "population/"
"""With a comparison's name after them, the names of its tables."""

_NOTE = "comparisons"


class SettledName(Decision, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "settled name"

    settlement: Settlement

    def in_words(self) -> tuple[str, str]:
        one = self.settlement
        details = f" ({one.details})" if one.has_namesakes else ""
        people = (f"{p[0].name} of {p[0].record}" if p else "A lost author" for p in one.people)
        return f"{one.name}{details} in {one.group}", "; ".join(people) or "Absent"

    def question(self, study: Study) -> Hashable:
        one = self.settlement
        return one.group.casefold(), one.name.casefold(), one.has_namesakes and one.details

    @classmethod
    def problems(cls, study: Study, decisions: Sequence[Self]) -> list[str | None]:
        lists = (list(study.snapshot.under(prefix).values()) for prefix in (ROSTER, POPULATION))
        return settlement_problems(study.corpus, [d.settlement for d in decisions], *lists)


def requests(study: Study) -> dict[str, Request]:
    """By name, the latest last."""
    return {fields["name"]: Request(**fields) for fields in study.snapshot.notes.get(_NOTE, [])}


def lists_of(study: Study, name: str) -> list[pl.DataFrame | None]:
    """A comparison's roster and population."""
    return [study.snapshot.optional(prefix + name) for prefix in (ROSTER, POPULATION)]


def with_request(study: Study, request: Request, lists: Iterable[pl.DataFrame | None]) -> Study:
    """The study with this request as its latest, in place of any other of its name."""
    study = without_request(study, request.name)
    tables = dict(zip((ROSTER + request.name, POPULATION + request.name), lists, strict=True))
    return study.changed(tables, **{_NOTE: [*study.snapshot.notes[_NOTE], asdict(request)]})


def without_request(study: Study, name: str) -> Study:
    others = [asdict(request) for request in requests(study).values() if request.name != name]
    return study.changed({ROSTER + name: None, POPULATION + name: None}, **{_NOTE: others})
