"""What the colours of the map can stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from bibclust.analyses.authors.impact import indicators
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.drawing import PALETTE
from bibclust.analyses.groups import comparisons
from bibclust.analyses.groups.figures import group_colours
from bibclust.analyses.study import Study, derived
from bibclust.analyses.taxonomy import mappings
from bibclust.analyses.taxonomy.diagram import area_colours
from bibclust.errors import InputError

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


def colouring(study: Study, by: str, level: int) -> Scale | Classes:
    if by not in COLOURINGS:
        raise InputError(f"The map's colour must be one of {', '.join(COLOURINGS)}, not {by!r}.")
    if by == "cluster":
        return _by_cluster(study, level)
    if by == "year":
        years = study.corpus.records["year"]
        first, last = (years.quantile(share, "nearest") or 0 for share in (0.02, 1))
        return Scale(years, "Year", (first - (first == last), last))
    if by == "impact":
        doublings = indicators(study)["ncs"].clip(0.125, 8).log(2)
        ticks = {-2.0: "¼", -1.0: "½", 0.0: "average", 1.0: "2×", 2.0: "4×"}
        return Scale(doublings, "Citations", (-2, 2), ticks)
    return _by_area(study) if by == "area" else _by_group(study)


@derived()
def _by_cluster(study: Study, level: int) -> Classes:
    return Classes(_places(hierarchy.primary_clusters(study, level), colours_of(study)))


def _by_area(study: Study) -> Classes:
    """As many of the largest areas as there are colours."""
    mapping = mappings.mapping(study.whole)
    colours = dict(list(area_colours(mapping).items())[: len(PALETTE)])
    placed = mapping.placements.filter(pl.col("area_id").is_in(list(colours)), level=0)
    labels = dict(placed["area_id", "area_label"].rows())
    legend = [(labels[area], colour) for area, colour in colours.items() if area in labels]
    by_cluster = {key: colours[area] for key, area in placed["cluster_id", "area_id"].rows()}
    return Classes(_places(hierarchy.primary_clusters(study, 0), by_cluster), legend)


def _by_group(study: Study) -> Classes:
    """A paper by several groups shows the one with the fewest papers."""
    colours = group_colours(comparisons.comparison(study))
    shown = comparisons.record_groups(study).filter(pl.col("group").is_in(list(colours)))
    shown = shown.sort(pl.len().over("group"), "group").unique("doc_id", keep="first")
    values = pl.repeat(None, study.corpus.record_count, dtype=pl.UInt8, eager=True)
    return Classes(
        values.scatter(shown["doc_id"], _places(shown["group"], colours)), list(colours.items())
    )


def _places(keys: pl.Series, colours: Mapping[Any, str]) -> pl.Series:
    places = {key: PALETTE.index(colour) for key, colour in colours.items()}
    return keys.replace_strict(places, default=None, return_dtype=pl.UInt8)
