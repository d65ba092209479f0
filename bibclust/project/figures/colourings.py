"""What the colours of the map can stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from bibclust.errors import InputError
from bibclust.project import Project
from bibclust.project.figures.groups import group_colours
from bibclust.project.figures.style import PALETTE
from bibclust.project.figures.taxonomy import area_colours
from bibclust.project.figures.tree import colours_of

COLOURINGS = {
    "cluster": "Cluster",
    "year": "Year",
    "impact": "Impact",
    "area": "Area",
    "group": "Group",
}


@dataclass(frozen=True)
class Scale:
    """A number for each record, or null."""

    values: pl.Series
    title: str
    limits: tuple[float, float]
    ticks: dict[float, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Classes:
    """For each record a place in the palette, or null. The legend has names and colours."""

    values: pl.Series
    legend: Sequence[tuple[str, str]] = ()


def colouring(project: Project, by: str, level: int) -> Scale | Classes:
    if by not in COLOURINGS:
        raise InputError(f"The map's colour must be one of {', '.join(COLOURINGS)}, not {by!r}.")
    if by == "cluster":
        return project.memo(f"map colours/{level}", lambda: _by_cluster(project, level))
    if by == "year":
        years = project.corpus.records["year"]
        first, last = (years.quantile(share, "nearest") or 0 for share in (0.02, 1))
        return Scale(years, "Year", (first - (first == last), last))
    if by == "impact":
        doublings = project.paper_indicators["ncs"].clip(0.125, 8).log(2)
        ticks = {-2.0: "¼", -1.0: "½", 0.0: "average", 1.0: "2×", 2.0: "4×"}
        return Scale(doublings, "Citations", (-2, 2), ticks)
    return _by_area(project) if by == "area" else _by_group(project)


def _by_cluster(project: Project, level: int) -> Classes:
    return Classes(_places(project.primary_clusters(level), colours_of(project)))


def _by_area(project: Project) -> Classes:
    """As many of the largest areas as there are colours."""
    mapping = project.mapping()
    colours = dict(list(area_colours(mapping).items())[: len(PALETTE)])
    placed = mapping.placements.filter(pl.col("area_id").is_in(list(colours)), level=0)
    labels = dict(placed["area_id", "area_label"].rows())
    legend = [(labels[area], colour) for area, colour in colours.items() if area in labels]
    by_cluster = {key: colours[area] for key, area in placed["cluster_id", "area_id"].rows()}
    return Classes(_places(project.primary_clusters(0), by_cluster), legend)


def _by_group(project: Project) -> Classes:
    """A paper by several groups shows the one with the fewest papers."""
    colours = group_colours(project.comparison())
    shown = project.record_groups().filter(pl.col("group").is_in(list(colours)))
    shown = shown.sort(pl.len().over("group"), "group").unique("doc_id", keep="first")
    values = pl.repeat(None, project.corpus.record_count, dtype=pl.UInt8, eager=True)
    return Classes(
        values.scatter(shown["doc_id"], _places(shown["group"], colours)), list(colours.items())
    )


def _places(keys: pl.Series, colours: Mapping[Any, str]) -> pl.Series:
    places = {key: PALETTE.index(colour) for key, colour in colours.items()}
    return keys.replace_strict(places, default=None, return_dtype=pl.UInt8)
