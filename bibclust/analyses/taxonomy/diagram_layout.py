"""Arranging the taxonomy picture: a box per area, a row per subdivision, a dot per cluster.

Lengths are pixels in a picture of `WIDTH`, measured from its top left.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from math import ceil

import polars as pl

WIDTH = 1140
HEADER = 28
ROW = 21
_COLUMNS = 3
_GAP = 14
BOX = (WIDTH - (_COLUMNS - 1) * _GAP) / _COLUMNS
LABEL = 0.62 * BOX
_MARGIN = 8
_FEW_AREAS = 4
_MOST_BOXES = 45
_MOST_ROWS = 25
_MOST_EMPTY_ROWS = 7
_DEEPEST_INDENT = 3


@dataclass
class Row:
    label: str
    node_id: str | None = None
    indent: int = 0
    dots: list[int] = field(default_factory=list)
    """Indices of the dots drawn in this row."""
    is_empty: bool = False
    """No dot lies here or further down."""
    hidden: list[str] = field(default_factory=list)
    """The labels of the concepts that this row stands in for."""
    top: float = 0
    height: float = ROW
    is_beside: bool = True
    """A few dots stand beside the label, and many in a block under it."""


@dataclass
class Box:
    label: str
    node_id: str | None
    rows: list[Row]
    is_empty: bool = False
    left: float = 0
    top: float = 0

    @property
    def height(self) -> float:
        return HEADER + sum(row.height for row in self.rows)


class Outline:
    """Divides dots, each on a concept, among boxes and rows. Crowded rows are subdivided."""

    def __init__(self, concepts: pl.DataFrame, dots: list[str | None]) -> None:
        self.labels: dict[str, str] = dict(concepts.select("node_id", "label").iter_rows())
        parents: dict[str, str | None] = dict(concepts.select("node_id", "parent_id").iter_rows())
        self.children: dict[str | None, list[str]] = defaultdict(list)
        for node_id, parent in parents.items():
            self.children[parent].append(node_id)
        self.own: dict[str | None, list[int]] = defaultdict(list)
        self.under: dict[str | None, list[int]] = defaultdict(list)
        for dot, at in enumerate(dots):
            self.own[at].append(dot)
            while at is not None:
                self.under[at].append(dot)
                at = parents[at]
        self.crowd = max(1, len(dots) // 40)

    def boxes(self, within: str | None) -> list[Box]:
        """The boxes for the concepts under `within`, or for the areas and the unplaced clusters."""
        parts = self.children[within]
        nested = [part for part in parts if self.children[part]]
        # Concepts without subdivisions share one box, unless they are a few among real areas.
        boxed = parts if len(nested) > len(parts) / 2 else nested
        boxed = self._fullest(boxed, _MOST_BOXES)
        boxes = [box for part in boxed for box in self._boxes(part, len(parts) <= _FEW_AREAS)]
        rest = self._loose([part for part in parts if part not in boxed])
        if within is not None:
            rest = [*self._general(within), *rest]
        title = "Other areas" if boxes else self.labels[within] if within else "Areas"
        count = min(_COLUMNS, ceil(len(rest) / 5))
        for part in range(count):
            rows = rest[part * len(rest) // count : (part + 1) * len(rest) // count]
            boxes.append(Box(f"{title}, continued" if part else title, within, rows))
        if within is None and self.own[None]:
            boxes.append(Box("Unplaced", None, [Row("No concept fits", dots=self.own[None])]))
        return boxes

    def _loose(self, concepts: list[str]) -> list[Row]:
        """Rows for concepts without a box, fullest first. Many empty ones are only counted."""
        ranked = sorted(concepts, key=lambda concept: -len(self.under[concept]))
        empty = sum(not self.under[concept] for concept in concepts)
        return self._listed(ranked, 0, 4 * _MOST_ROWS, empty if empty <= _MOST_ROWS else 0)

    def _boxes(self, area: str, split: bool) -> list[Box]:
        """An area's box. With `split`, those of its subdivisions that hold much get their own."""
        below = self.children[area]
        crowded = [part for part in below if split and self._is_crowded(part)]
        others = [part for part in below if part not in crowded]
        rows = [*self._general(area), *self._listed(others, 0, _MOST_ROWS, _MOST_EMPTY_ROWS)]
        own = Box(self.labels[area], area, rows, not self.under[area])
        parts = [box for part in crowded for box in self._boxes(part, False)]
        return [own, *(replace(box, label=f"{own.label} › {box.label}") for box in parts)]

    def _is_crowded(self, concept: str) -> bool:
        return len(self.under[concept]) - len(self.own[concept]) >= self.crowd

    def _general(self, area: str) -> list[Row]:
        return [Row("In general", area, dots=self.own[area])] if self.own[area] else []

    def _listed(self, concepts: list[str], indent: int, most: int, room: int) -> list[Row]:
        """Rows for `most` filled siblings and `room` empty ones. The others share closing rows."""
        filled = [concept for concept in concepts if self.under[concept]]
        empty = [concept for concept in concepts if not self.under[concept]]
        shown = {
            *self._fullest(filled, most),
            *(empty if len(empty) <= room else empty[:room][:-1]),
        }
        rows = [row for each in concepts if each in shown for row in self._subdivided(each, indent)]
        if left_out := [concept for concept in filled if concept not in shown]:
            dots = sorted(dot for concept in left_out for dot in self.under[concept])
            rows.append(self._closing(f"{len(left_out):,} more", left_out, indent, dots))
        if not indent and (left_out := [concept for concept in empty if concept not in shown]):
            rows.append(self._closing(f"{len(left_out):,} more without clusters", left_out, 0, []))
        return rows

    def _closing(self, label: str, concepts: list[str], indent: int, dots: list[int]) -> Row:
        return Row(label, None, indent, dots, not dots, [self.labels[each] for each in concepts])

    def _subdivided(self, concept: str, indent: int) -> list[Row]:
        under, own = self.under[concept], self.own[concept]
        if not self._is_crowded(concept) or indent == _DEEPEST_INDENT:
            return [Row(self.labels[concept], concept, indent, under, not under)]
        below = self._listed(self.children[concept], indent + 1, _MOST_ROWS // 2, 0)
        return [Row(self.labels[concept], concept, indent, own), *below]

    def _fullest(self, concepts: list[str], count: int) -> list[str]:
        sizes = Counter({concept: len(self.under[concept]) for concept in concepts})
        kept = dict(sizes.most_common(count))
        return [concept for concept in concepts if concept in kept]


def arrange(boxes: list[Box], pitch: float) -> dict[int, tuple[float, float]]:
    """Give each box and row its place, and return that of each dot. `pitch` is between dots."""
    places = {}
    bottoms = [0.0] * _COLUMNS
    for box in sorted(boxes, key=lambda box: box.is_empty):
        column = bottoms.index(min(bottoms))
        box.left, box.top = column * (BOX + _GAP), bottoms[column]
        top = box.top + HEADER
        for row in box.rows:
            row.is_beside = len(row.dots) <= 2 * ((BOX - LABEL - _MARGIN) // pitch)
            left, first = (LABEL, ROW / 2) if row.is_beside else (_MARGIN, ROW + pitch / 2)
            across = int((BOX - left - _MARGIN) // pitch)
            for number, dot in enumerate(row.dots):
                line, step = divmod(number, across)
                places[dot] = box.left + left + (step + 0.5) * pitch, top + first + line * pitch
            row.top, row.height = top, first + max(len(row.dots) - 1, 0) // across * pitch + ROW / 2
            top += row.height
        bottoms[column] = top + _GAP
    return places
