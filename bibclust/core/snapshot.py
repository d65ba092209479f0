"""All that a project holds at one moment. A change makes a new snapshot."""

import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

import polars as pl

Plan: TypeAlias = Callable[[pl.LazyFrame], pl.LazyFrame]
Ids: TypeAlias = Literal["project", "clusters", "authors"]
"""What is known by numbers that a later snapshot may give to others."""


class LazyTable:
    """A table that never changes, and is read no sooner and no further than it is needed."""

    def __init__(self, version: str, read: Callable[[Plan], pl.DataFrame]) -> None:
        self.version = version
        """Names this content and no other. In a project's folder it is the file's stem."""
        self._read = read
        self._whole: pl.DataFrame | None = None

    @classmethod
    def of(cls, name: str, rows: pl.DataFrame) -> Self:
        table = cls(file_stem(name, uuid.uuid4().hex), lambda plan: plan(rows.lazy()).collect())
        table._whole = rows
        return table

    def whole(self) -> pl.DataFrame:
        if self._whole is None:
            self._whole = self._read(lambda rows: rows)
        return self._whole

    def query(self, plan: Plan) -> pl.DataFrame:
        return self._read(plan) if self._whole is None else plan(self._whole.lazy()).collect()


@dataclass(frozen=True)
class Snapshot:
    tables: Mapping[str, LazyTable] = field(default_factory=dict)
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Plain values, fit for JSON."""

    @property
    def numberings(self) -> dict[Ids, str]:
        """For each kind of id, a token that changes when its numbers do.

        Decisions keep their numbers throughout a project. Authors are numbered anew with any change
        to the records, so their token serves for the ids of documents too.
        """
        return {
            "project": self.notes["project_id"],
            "clusters": self.notes["tree_id"],
            "authors": self.tables["authors"].version,
        }

    def table(self, name: str) -> pl.DataFrame:
        return self.tables[name].whole()

    def optional(self, name: str) -> pl.DataFrame | None:
        return self.table(name) if name in self.tables else None

    def under(self, prefix: str) -> dict[str, pl.DataFrame]:
        """The tables whose names start with `prefix`, by the rest of their names."""
        names = [name for name in self.tables if name.startswith(prefix)]
        return {name.removeprefix(prefix): self.table(name) for name in names}

    def changed(self, tables: Mapping[str, pl.DataFrame | None], **notes: Any) -> "Snapshot":
        """With these tables and notes. A table given as None is removed."""
        kept = {name: table for name, table in self.tables.items() if name not in tables}
        new = {name: LazyTable.of(name, rows) for name, rows in tables.items() if rows is not None}
        return Snapshot(kept | new, {**self.notes, **notes})


def file_stem(name: str, token: str) -> str:
    return f"{re.sub('[^a-z0-9]+', '_', name.lower())[:40]}-{token}"
