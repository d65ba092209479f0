"""The part of the map that is in view, and the labels that fit into it."""

import math
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import polars as pl

_MOST_CLUSTERS = 40  # in view, at the level that is coloured and named first
_MOST_LABELS = 44
_LEAST_MINOR = 12  # papers; the label of a smaller cluster would hide it
_CANDIDATES = 150
_LINE_LENGTH = 24
_TRIES = (2, 0), (2, 16), (2, -16), (1, 0), (1, 18), (1, -18)  # phrases, and pixels upward
_GAP = 7  # pixels around a label


@dataclass(frozen=True)
class Window:
    """A centre on the map, the map units that a pixel covers, and a size in pixels."""

    x: float
    y: float
    scale: float
    width: int
    height: int

    @classmethod
    def around(cls, points: pl.DataFrame, width: int, height: int) -> Self:
        """The closest view of all the points."""
        x, y = (points[axis].to_numpy() for axis in "xy")
        scale = 1.12 * max((x.max() - x.min()) / width, (y.max() - y.min()) / height, 1e-6)
        middle = (float(x.max() + x.min()) / 2, float(y.max() + y.min()) / 2)
        return cls(*middle, float(scale), width, height)

    @property
    def x_range(self) -> tuple[float, float]:
        return self.x - self.scale * self.width / 2, self.x + self.scale * self.width / 2

    @property
    def y_range(self) -> tuple[float, float]:
        return self.y - self.scale * self.height / 2, self.y + self.scale * self.height / 2

    @property
    def holds(self) -> pl.Expr:
        return pl.col("x").is_between(*self.x_range) & pl.col("y").is_between(*self.y_range)


@dataclass(frozen=True)
class Label:
    """Lines of text centred on a point of the map. `size` is the font's, in pixels."""

    cluster_id: int
    lines: tuple[str, ...]
    x: float
    y: float
    across: float
    """Half its width in map units, as `up` is half its height."""
    up: float
    size: int
    is_major: bool


def level_in_view(places: pl.DataFrame, window: Window, most: int = _MOST_CLUSTERS) -> int:
    """The finest level with at most `most` clusters in view, or else the top one."""
    counts = places.group_by("level").agg(shown=window.holds.sum()).sort("level")
    fitting = counts.filter((pl.col("shown") <= most) | (pl.col("level") == pl.col("level").max()))
    return int(fitting["level"][0]) if fitting.height else 0


def fit_labels(places: pl.DataFrame, window: Window, level: int) -> list[Label]:
    """Labels that neither collide nor leave the window: those of `level`, then finer ones.

    `places` has each cluster's `level`, `size`, `label`, `x` and `y`. Larger clusters go first.
    """
    is_minor = (pl.col("level") == level - 1) & (pl.col("size") >= _LEAST_MINOR)
    shown = places.filter(window.holds, (pl.col("level") == level) | is_minor)
    shown = shown.sort("level", "size", "cluster_id", descending=[True, True, False])
    kept: list[Label] = []
    for cluster in shown.head(_CANDIDATES).iter_rows(named=True):
        forms = _forms(
            cluster, cluster["size"] / shown["size"][0], cluster["level"] == level, window
        )
        kept += islice((form for form in forms if _has_room(form, kept, window)), 1)
        if len(kept) == _MOST_LABELS:
            break
    return kept


def _forms(
    cluster: dict[str, Any], share: float, is_major: bool, window: Window
) -> Iterator[Label]:
    """The ways to label a cluster, best first. A major one may move a little, or be cut short."""
    size = round(12 + 3 * min(math.sqrt(share), 1)) if is_major else 11
    for phrase_count, shift in _TRIES if is_major else [(1, 0)]:
        phrases = cluster["label"].split("; ")[:phrase_count]
        lines = [line for phrase in phrases for line in textwrap.wrap(phrase, _LINE_LENGTH)][:3]
        ems = max((sum(map(_ems, line)) for line in lines), default=0)
        pixels = ems * size + _GAP, 1.3 * size * len(lines) + _GAP
        across, up = (length * window.scale / 2 for length in pixels)
        place = cluster["x"], cluster["y"] + shift * window.scale
        yield Label(cluster["cluster_id"], tuple(lines), *place, across, up, size, is_major)


def _has_room(label: Label, others: list[Label], window: Window) -> bool:
    is_inside = (
        abs(label.x - window.x) + label.across <= window.scale * window.width / 2
        and abs(label.y - window.y) + label.up <= window.scale * window.height / 2
    )
    return is_inside and not any(
        other.lines == label.lines
        or (
            abs(other.x - label.x) < label.across + other.across
            and abs(other.y - label.y) < label.up + other.up
        )
        for other in others
    )


def _ems(character: str) -> float:
    """A generous guess at a character's width."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.75 if character.isupper() else 0.56
