"""The map: a point for each paper, or a disc for each cluster where papers are too many."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.drawing import (
    INK,
    MISSING,
    PALETTE,
    SEQUENTIAL,
    empty_figure,
    new_figure,
    plain,
)
from bibclust.analyses.layout.colourings import Classes, Scale, colouring
from bibclust.analyses.layout.places import cluster_places, points
from bibclust.analyses.layout.window import Label, Window, fit_labels, level_in_view
from bibclust.analyses.records.paper import check_record, paper
from bibclust.analyses.study import Study, local_citations

MOST_POINTS = 50_000
_MOST_DISCS = 4000
_MOST_LINES = 200
_MOST_TITLES = 20_000
_LONGEST_NAME = 40  # characters, in the legend


def paper_map(
    study: Study,
    colour: str = "cluster",
    window: Window | None = None,
    cluster_id: int | None = None,
    doc_id: int | None = None,
    titles: bool = True,
) -> go.Figure:
    """The map, or a `window` of it, coloured by cluster, year, impact, area or group.

    Papers outside `cluster_id` fade, and `doc_id` gets a ring and its citations. Without `titles`
    the marks carry only their ids, which keeps the figure small.
    """
    if doc_id is not None:
        check_record(study, doc_id)
    if study.records.is_empty():
        return empty_figure("There are no records to map.")
    everything = points(study.whole)
    window = window or Window.around(everything, 1000, 700)
    level = level_in_view(cluster_places(study), window)
    colours = colouring(study, colour, level)
    marks = everything.with_columns(value=colours.values, is_lit=_lit(study, cluster_id))
    marks = study.scope.keep(marks)
    nearby = marks.filter(window.holds)
    marks = nearby if nearby.height <= MOST_POINTS else _discs(study, marks, colours, window)
    if "doc_id" in marks.columns:
        marks = marks.with_columns(diameter=_diameters(study, marks["doc_id"], window))
    if titles and marks.height <= _MOST_TITLES:
        marks = marks.with_columns(title=_titles(study, marks))
    is_faint = pl.col("value").is_null() | ~pl.col("is_lit")
    labels = fit_labels(named_places(study, cluster_id), window, level)
    hidden = {"visible": False}
    figure = new_figure(
        _trace(marks.filter(is_faint), {"color": MISSING, "opacity": 0.55}),
        _trace(marks.filter(~is_faint), _paint(marks.filter(~is_faint)["value"], colours)),
        *_legend(colours),
        annotations=[_note(label) for label in labels if not _meets_legend(label, colours, window)],
        xaxis=hidden | {"range": window.x_range},
        yaxis=hidden | {"range": window.y_range, "scaleanchor": "x"},
        margin=dict.fromkeys("tlrb", 0) | {"autoexpand": False},
        legend={"orientation": "v", "x": 0.99, "xanchor": "right", "y": 0.98, "yanchor": "top"},
        legend_bgcolor="rgba(255,255,255,0.85)",
        dragmode="pan",
        height=window.height,
    )
    if doc_id is not None:
        figure.add_traces(_spotlight(study, doc_id))
    return figure


def _spotlight(study: Study, doc_id: int) -> list[go.Scattergl]:
    """A ring around a paper, and a line to each record that it cites or that cites it."""
    facts, places = paper(study, doc_id), points(study.whole)["x", "y"]
    linked = pl.concat([facts.references.filter(facts.references < places.height), facts.citers])
    x, y = places.row(doc_id)
    path = [
        point
        for end in places[linked.head(_MOST_LINES)].rows()
        for point in ((x, y), end, (None, None))
    ]
    quiet = {"hoverinfo": "skip", "showlegend": False}
    ring = {"symbol": "circle-open", "size": 22, "color": INK, "line": {"width": 3}}
    line = {"color": "rgba(28,36,51,0.4)", "width": 1}
    return [
        go.Scattergl(
            x=[p[0] for p in path], y=[p[1] for p in path], mode="lines", line=line, **quiet
        ),
        go.Scattergl(x=[x], y=[y], mode="markers", marker=ring, **quiet),
    ]


def named_places(study: Study, cluster_id: int | None) -> pl.DataFrame:
    """The clusters that may get a label: all, or those above, at and below a chosen one."""
    places = cluster_places(study)
    if cluster_id is None:
        return places
    kept, below = [cluster_id, *hierarchy.ancestors(study, cluster_id)["cluster_id"]], [cluster_id]
    while below := places.filter(pl.col("parent_id").is_in(below))["cluster_id"].to_list():
        kept += below
    return places.filter(pl.col("cluster_id").is_in(kept))


def _lit(study: Study, cluster_id: int | None) -> pl.Series:
    lit = np.full(study.corpus.record_count, cluster_id is None)
    if cluster_id is not None:
        hierarchy.cluster(study, cluster_id)
        lit[study.tree.members(cluster_id).to_numpy()] = True
    return pl.Series(lit)


def _discs(
    study: Study, papers: pl.DataFrame, colours: Scale | Classes, window: Window
) -> pl.DataFrame:
    """A disc has the mean value of its papers, or their commonest class."""
    level = level_in_view(cluster_places(study), window, _MOST_DISCS)
    places = cluster_places(study).filter(window.holds, level=level).head(_MOST_DISCS)
    value = pl.col("value").drop_nulls()
    summary = (
        papers.select("value", "is_lit", hierarchy.primary_clusters(study, level)[papers["doc_id"]])
        .group_by("cluster_id")
        .agg(
            value.mean() if isinstance(colours, Scale) else value.mode().min(),
            pl.col("is_lit").any(),
        )
    )
    diameter = (pl.col("size") / papers.height).sqrt() * 1.25 / window.scale
    return places.join(summary, on="cluster_id", maintain_order="left").with_columns(
        diameter=diameter.clip(4, 120)
    )


def _diameters(study: Study, papers: pl.Series, window: Window) -> pl.Series:
    """In pixels: larger for a paper that is cited more, and where there is more room."""
    spacing = 1.5 / np.sqrt(study.corpus.record_count) / window.scale
    cited = local_citations(study)[papers.to_numpy()]
    return pl.Series(np.clip(0.5 * spacing, 2.6, 8) * (0.9 + 0.26 * np.log1p(cited)))


def _titles(study: Study, marks: pl.DataFrame) -> pl.Series:
    if "label" in marks.columns:
        names = marks["label"]
    else:
        names = (
            study.corpus.documents.select("title", "key")[marks["doc_id"]]
            .select(pl.coalesce("title", "key"))
            .to_series()
        )
    return pl.Series([plain(name, limit=90) for name in names], dtype=pl.String)


def _trace(marks: pl.DataFrame, paint: dict[str, Any]) -> go.Scattergl:
    kind, ids = ("paper", "doc_id") if "doc_id" in marks.columns else ("cluster", "cluster_id")
    has_titles = "title" in marks.columns
    sizes = marks["diameter"].cast(pl.Float32).to_numpy()
    return go.Scattergl(
        x=marks["x"].cast(pl.Float32).to_numpy(),
        y=marks["y"].cast(pl.Float32).to_numpy(),
        mode="markers",
        marker={"size": sizes, "line": {"width": 0}, "opacity": 0.82} | paint,
        meta=kind,
        customdata=marks[ids].to_numpy(),
        hovertext=marks["title"].to_list() if has_titles else None,
        hoverinfo="text" if has_titles else "none",
        showlegend=False,
    )


def _paint(values: pl.Series, colours: Scale | Classes) -> dict[str, Any]:
    if isinstance(colours, Classes):  # numbers on a stepped scale travel lighter than colour names
        steps = {"cmin": 0, "cmax": len(PALETTE) - 1, "colorscale": list(PALETTE)}
        return steps | {"color": values.cast(pl.UInt8).to_numpy()}
    bar = {
        "title": {"text": colours.title, "side": "top"},
        "orientation": "h",
        "thickness": 10,
        "len": 250,
        "lenmode": "pixels",
        "x": 0.99,
        "xanchor": "right",
        "y": 0.01,
        "yanchor": "bottom",
        "outlinewidth": 0,
        "bgcolor": "rgba(255,255,255,0.85)",
        "tickformat": "d",
        "tickvals": list(colours.ticks) or None,
        "ticktext": list(colours.ticks.values()) or None,
    }
    ramp = dict(zip(("cmin", "cmax"), colours.limits, strict=True), colorscale=list(SEQUENTIAL))
    return ramp | {"color": values.cast(pl.Float32).to_numpy(), "colorbar": bar}


def _legend(colours: Scale | Classes) -> list[go.Scatter]:
    if isinstance(colours, Scale):
        return []
    return [
        go.Scatter(
            x=[None],
            y=[None],
            mode="markers",
            name=plain(name, limit=_LONGEST_NAME),
            showlegend=True,
            marker={"color": colour, "size": 10},
        )
        for name, colour in colours.legend
    ]


def _meets_legend(label: Label, colours: Scale | Classes, window: Window) -> bool:
    if isinstance(colours, Scale) or not colours.legend:
        return False
    width = 55 + 7 * min(max(len(name) for name, _ in colours.legend), _LONGEST_NAME)
    height = 25 + 20 * len(colours.legend)
    return (
        label.x + label.across > window.x_range[1] - width * window.scale
        and label.y + label.up > window.y_range[1] - height * window.scale
    )


def _note(label: Label) -> dict[str, Any]:
    halo = ", ".join(["0 0 2px white"] * 3 + ["0 0 5px white"] * 3)
    return {
        "name": str(label.cluster_id),
        "text": "<br>".join(map(plain, label.lines)),
        "x": label.x,
        "y": label.y,
        "font": {"size": label.size, "weight": 650 if label.is_major else 450, "shadow": halo},
        "bgcolor": "rgba(255,255,255,0.6)" if label.is_major else None,
        "showarrow": False,
        "captureevents": label.is_major,
    }
