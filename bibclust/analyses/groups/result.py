"""What is asked of a comparison, and what it gives."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

By = Literal["roster", "institutions", "countries"]


@dataclass(frozen=True)
class Request:
    name: str
    by: By
    seed: int
    top: int = 12
    population: str | None = None
    """The name of the file from which the control is drawn; None for the collection's authors."""
    control_size: int | None = None
    cited_works: bool = False
    doubts: str = ""
    """What the reader must know about how the files were read."""
    path: str | None = None
    """The roster's."""
    notice: str | None = None


@dataclass(frozen=True)
class Comparison:
    """Groups keep their order in every table, with the control last.

    `glossary.COLUMNS` defines the columns.
    """

    request: Request
    notes: tuple[str, ...]
    """What a reader must know of this comparison, in sentences."""
    summary: pl.DataFrame
    """One row a group: the columns of Fig. 7, then those over the group's distinct papers."""
    tests: pl.DataFrame
    """A permutation test against the control for each `group` and `measure`."""
    people: pl.DataFrame
    papers: pl.DataFrame
    """Each group's distinct records."""
    profiles: pl.DataFrame
    """Each group's `papers`, `share` and `specialisation` in the clusters of every `level`."""
    trends: pl.DataFrame
    flows: pl.DataFrame
    """`shared_papers` and `citations` from a `source` group to a `target`, the control apart."""
    matches: pl.DataFrame
    """Each roster `name`'s `status` (matched, ambiguous or absent), and `how` it came about."""
    candidates: pl.DataFrame
    """For each name with a choice, the authors it may mean. `is_taken` marks those counted."""
    spellings: pl.DataFrame
    """The spellings that were folded into each institution."""

    @property
    def name(self) -> str:
        return self.request.name

    @property
    def notice(self) -> str | None:
        """What became of an earlier comparison of this name, as a sentence."""
        return self.request.notice

    @property
    def by(self) -> By:
        return self.request.by
