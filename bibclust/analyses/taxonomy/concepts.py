"""A taxonomy: concepts, each under any number of broader ones."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

import numpy as np
import polars as pl
from rapidfuzz.fuzz import partial_ratio

from bibclust.core.arrays import Bools, Ints, Sparse, sparse
from bibclust.core.schema import Schema, conform
from bibclust.errors import InputError, LimitError
from bibclust.files import tidy

SCHEMA: Schema = {
    "node_id": pl.String,
    "label": pl.String,
    "description": pl.String,
    "parent_ids": pl.List(pl.String),
    "synonyms": pl.List(pl.String),
    "codes": pl.List(pl.String),  # other codes or category names that records use for the concept
}
MOST_CONCEPTS = 500_000
MOST_LEVELS = 50
_LEAST_LIKENESS = 75  # of 100, between a label and the best-fitting part of another
_SIBLINGS_KEPT = 20  # by an anchor, on each side of each concept on its path


@dataclass(frozen=True)
class Taxonomy:
    """Concepts in reading order: each is followed by those that have it as their first parent.

    Beside the columns of `SCHEMA`, `concepts` has `parent_id` (the first parent), `area_id` (the
    principal area reached through first parents), `depth` (0 for an area), `is_leaf` and `path`
    (labels from the area down). Matrices over concepts follow its rows.
    """

    concepts: pl.DataFrame

    @classmethod
    def of(cls, table: pl.DataFrame, source: str) -> Self:
        """Check and arrange a table with columns of `SCHEMA`. Errors begin with `source`."""
        table = conform(table, SCHEMA).with_columns(
            pl.col("parent_ids", "synonyms", "codes")
            .fill_null([])
            .list.drop_nulls()
            .list.unique(maintain_order=True),
            description=tidy(pl.col("description")),
            label=pl.coalesce("label", "node_id").str.normalize().str.replace_all(r"\s+", " "),
        )
        _check(table, source)
        return cls(_arranged(_without_lone_root(table), source))

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each `node_id`."""
        return {node_id: row for row, node_id in enumerate(self.concepts["node_id"])}

    @cached_property
    def is_leaf(self) -> Bools:
        return self.concepts["is_leaf"].to_numpy()

    @cached_property
    def areas(self) -> Ints:
        """The row of each concept's area."""
        return np.array([self.rows[area] for area in self.concepts["area_id"]])

    @cached_property
    def parents(self) -> Sparse:
        """Concepts by concepts, 1 where the column is a parent of the row."""
        links = self.concepts.select("parent_ids").with_row_index().explode("parent_ids")
        links = links.drop_nulls()
        columns = [self.rows[parent] for parent in links["parent_ids"]]
        return sparse(links["index"], columns, (len(self.rows),) * 2)

    @cached_property
    def lineage(self) -> Sparse:
        """Concepts by concepts, 1 where the column is the row or above it by any way."""
        own = range(len(self.rows))
        reached = step = sparse(own, own, self.parents.shape)
        while (step := (step @ self.parents).sign()).nnz:
            reached = reached.maximum(step)
        return reached

    def find(self, wanted: str) -> str:
        """The id of the concept that has this id or, in any letter case, this label."""
        if (wanted := wanted.strip()) in self.rows:
            return wanted
        found = self.concepts.filter(pl.col("label").str.to_lowercase() == wanted.lower())
        if found.is_empty():
            raise InputError(f"The taxonomy has no concept with the id or label {wanted!r}.")
        if found.height > 1:
            choices = found.head(10).select("node_id", pl.col("path").list.join(" > "))
            listed = "".join(f"\n  {node_id}: {path}" for node_id, path in choices.iter_rows())
            raise InputError(f"Several concepts are called {wanted!r}. Give an id:{listed}")
        return str(found["node_id"][0])

    def anchor(self, node_id: str) -> str:
        """A text by which `anchored` finds the concept again after the taxonomy is edited."""
        ids, labels = self.concepts["node_id"], self.concepts["label"]
        nearby = {}
        step: str | None = node_id
        while step is not None:
            row = self.rows[step]
            step = self.concepts["parent_id"][row]
            siblings = self.concepts["parent_id"].eq_missing(step).arg_true().to_list()
            place = siblings.index(row)
            for other in siblings[max(place - _SIBLINGS_KEPT, 0) : place + _SIBLINGS_KEPT + 1]:
                nearby[ids[other]] = _plain(labels[other])
        path = self.concepts["path"][self.rows[node_id]].to_list()
        is_unique = len(self._labelled[nearby[node_id]]) == 1
        return json.dumps({"path": path, "id": node_id, "is_unique": is_unique, "nearby": nearby})

    def anchored(self, anchor: str) -> str | None:
        """The id of the concept that an `anchor` of an earlier version stands for, if any.

        That is the concept with the same path; else the one with the same id, unless the concepts
        near it show that the numbering has shifted or its label is unlike; else the only one that
        has, and had, its label.
        """
        old = json.loads(anchor)
        path = list(map(_plain, old["path"]))
        namesakes, paths = self._labelled.get(path[-1], []), self.concepts["path"]
        in_place = [n for n in namesakes if list(map(_plain, paths[self.rows[n]])) == path]
        if len(in_place) == 1:
            return in_place[0]
        has_shifted = any(
            node_id not in self._labelled.get(label, [node_id])
            for node_id, label in old["nearby"].items()
        )
        if old["id"] in self.rows and not has_shifted and self._may_be_relabelled(old["id"], path):
            return str(old["id"])
        return namesakes[0] if old["is_unique"] and len(namesakes) == 1 else None

    def _may_be_relabelled(self, node_id: str, old_path: list[str]) -> bool:
        """A code names its concept, but a number may be only its place in an outline."""
        label = _plain(self.concepts["label"][self.rows[node_id]])
        is_number = node_id.replace(".", "").isdecimal()
        return not is_number or partial_ratio(label, old_path[-1]) >= _LEAST_LIKENESS

    @cached_property
    def _labelled(self) -> dict[str, list[str]]:
        """The ids of the concepts with each label."""
        ids = defaultdict(list)
        for node_id, label in self.concepts.select("node_id", "label").iter_rows():
            ids[_plain(label)].append(node_id)
        return dict(ids)


def _plain(label: str) -> str:
    return "".join(label.casefold().split())


def check_count(concepts: int, source: str) -> None:
    if concepts > MOST_CONCEPTS:
        raise LimitError(f"{source} has more than {MOST_CONCEPTS:,} concepts. Use a part of it.")


def _check(table: pl.DataFrame, source: str) -> None:
    if table.is_empty():
        raise InputError(f"{source} holds no concepts.")
    check_count(table.height, source)
    uses = Counter(table["node_id"])
    parents = dict(table.select("node_id", "parent_ids").iter_rows())
    for node_id, above in parents.items():
        if uses[node_id] > 1:
            raise InputError(f"{source}: the id {node_id!r} is repeated. Give each its own id.")
        for parent in above:
            if parent not in parents:
                raise InputError(
                    f"{source}: {node_id!r} has the unknown parent {parent!r}. "
                    "Add that concept, or correct the id."
                )
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = " > ".join(error.args[1][:20])
        raise InputError(f"{source} has a cycle: {cycle}. Remove one of these links.") from None


def _without_lone_root(table: pl.DataFrame) -> pl.DataFrame:
    """A concept above all the others only names the taxonomy; its children are the areas."""
    roots = table.filter(pl.col("parent_ids").list.len() == 0)["node_id"]
    if len(roots) > 1 or table["parent_ids"].list.contains(roots[0]).sum() < 2:
        return table
    others = pl.col("parent_ids").list.filter(pl.element() != roots[0])
    return table.filter(pl.col("node_id") != roots[0]).with_columns(others)


def _arranged(table: pl.DataFrame, source: str) -> pl.DataFrame:
    table = table.with_columns(parent_id=pl.col("parent_ids").list.first()).with_row_index("row")
    own = {"path": pl.concat_list("label"), "order": pl.concat_list("row")}
    level = table.filter(pl.col("parent_id").is_null()).with_columns(area_id="node_id", **own)
    levels: list[pl.DataFrame] = []
    while not level.is_empty():
        if len(levels) == MOST_LEVELS:
            raise LimitError(f"{source} is more than {MOST_LEVELS} levels deep. Flatten it.")
        levels.append(level.with_columns(depth=pl.lit(len(levels), pl.UInt32)))
        above = level.select("area_id", "path", "order", parent_id="node_id")
        level = table.join(above, on="parent_id").with_columns(
            pl.concat_list("path", "label"), pl.concat_list("order", "row")
        )
    is_parent = pl.col("node_id").is_in(table["parent_ids"].explode().drop_nulls().implode())
    return pl.concat(levels).sort("order").drop("row", "order").with_columns(is_leaf=~is_parent)
