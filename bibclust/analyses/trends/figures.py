"""Papers and clusters over the years."""

import math

import numpy as np
import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.drawing import (
    ACCENT,
    MUTED,
    empty_figure,
    named_rows,
    new_figure,
    plain,
    year_axis,
)
from bibclust.analyses.study import Study
from bibclust.analyses.trends import growth

_NO_YEARS = "The records have no years."
_NO_TRENDS = "Trends need clusters, and records from at least two years."
_ROW = 30  # pixels
_LEAST_YEARLY = 10  # papers; the share of a year with fewer is mostly chance


def year_bars(years: pl.DataFrame, colour: str = ACCENT, height: int = 260) -> go.Figure:
    """A bar for each `year`, as high as its `papers`."""
    if years.is_empty():
        return empty_figure(_NO_YEARS)
    bars = go.Bar(
        x=years["year"].to_list(),
        y=years["papers"].to_list(),
        width=0.8,
        marker={"color": colour, "cornerradius": 2},
        hovertemplate="%{x}: %{y:,}<extra></extra>",
    )
    counts = {"title": "Papers", "tickformat": ",d", "dtick": 1 if max(bars.y) < 6 else None}
    return new_figure(bars, height=height, xaxis=year_axis(years["year"]), yaxis=counts)


def papers_per_year(study: Study, height: int = 260) -> go.Figure:
    return year_bars(growth.years(study), height=height)


def cluster_per_year(study: Study, cluster_id: int, height: int = 260) -> go.Figure:
    hierarchy.cluster(study, cluster_id)
    years = growth.cluster_years(study).filter(cluster_id=cluster_id)
    return year_bars(years, colours_of(study)[cluster_id], height)


def cluster_streams(
    study: Study, level: int | None = None, share: bool = False, clusters: int = 24
) -> go.Figure:
    """A band for each of a level's largest clusters, oldest first, as thick as its yearly papers.

    With `share`, as thick as its part of the year's papers.
    """
    table = growth.trends(study, hierarchy.main_level(study) if level is None else level).clusters
    chosen = table.sort("size", "cluster_id", descending=[True, False]).head(clusters)
    totals = growth.years(study)
    if chosen.is_empty() or totals.height < 2:
        return empty_figure(_NO_TRENDS)
    years = totals.select(year=pl.int_range(pl.min("year"), pl.max("year") + 1, dtype=pl.Int32))
    years = years.join(totals.rename({"papers": "total"}), on="year", how="left").fill_null(0)
    cells = (
        chosen.sort("mean_year", "cluster_id")
        .select("cluster_id", "label")
        .join(years.sort("year"), how="cross", maintain_order="left_right")
        .join(
            growth.cluster_years(study),
            on=["cluster_id", "year"],
            how="left",
            maintain_order="left",
        )
        .fill_null(0)
    )
    part = pl.col("papers") / pl.col("total").clip(_LEAST_YEARLY)
    value = part if share else pl.col("papers")
    cells = cells.with_columns(half=0.62 * value / value.max())
    rows, colours = cells.partition_by("cluster_id"), colours_of(study)
    bands = [
        trace
        for place, row in enumerate(rows)
        for trace in _band(row, place, colours[row["cluster_id"][0]])
    ]
    return new_figure(
        *bands,
        height=60 + _ROW * len(rows),
        showlegend=False,
        xaxis=year_axis(years["year"]) | {"showgrid": True, "side": "top", "showline": False},
        yaxis=named_rows([row["label"][0] for row in rows]),
    )


def _band(cells: pl.DataFrame, place: int, colour: str) -> list[go.Scatter]:
    years, half = cells["year"].to_numpy(), cells["half"].to_numpy()
    outline = go.Scatter(
        x=np.concatenate([years, years[::-1]]),
        y=np.concatenate([place - half, place + half[::-1]]).astype(np.float32),
        mode="lines",
        fill="toself",
        fillcolor=colour,
        line={"width": 0.5, "color": colour},
        hoverinfo="skip",
    )
    filled = cells.filter(pl.col("papers") > 0)
    name = plain(cells["label"][0], wrap=50)
    handles = go.Scatter(
        x=filled["year"].to_numpy(),
        y=[place] * filled.height,
        text=[f"{n:,} of {total:,} papers" for n, total in filled["papers", "total"].rows()],
        customdata=[["cluster", cells["cluster_id"][0]]] * filled.height,
        mode="markers",
        marker={"opacity": 0, "size": 16},
        hovertemplate=f"<b>{name}</b><br>%{{x}}: %{{text}}<extra></extra>",
    )
    return [outline, handles]


def growth_bars(study: Study, level: int | None = None, clusters: int = 8) -> go.Figure:
    """The clusters of a level with the most and the fewest recent papers. Steady ones are pale."""
    trends = growth.trends(study, hierarchy.main_level(study) if level is None else level)
    if trends.recent_share is None:
        return empty_figure(_NO_TRENDS)
    surprise = (pl.col("growth") - 1).abs() * pl.col("dated").sqrt()
    ranked = trends.clusters.sort(
        pl.col("trend") != "steady", surprise, descending=True, maintain_order=True
    )
    sides = ranked.filter(pl.int_range(pl.len()).over(pl.col("growth") > 1) < clusters)
    chosen = sides.sort("growth", descending=True, maintain_order=True)
    shares, colours = chosen["recent"] / chosen["dated"], colours_of(study)
    bars = go.Bar(
        orientation="h",
        y=list(range(chosen.height)),
        x=(shares - trends.recent_share).to_list(),
        base=trends.recent_share,
        width=0.62,
        marker={
            "color": [colours[i] for i in chosen["cluster_id"]],
            "opacity": [0.3 if trend == "steady" else 1 for trend in chosen["trend"]],
            "cornerradius": 3,
        },
        customdata=[["cluster", i] for i in chosen["cluster_id"]],
        hovertext=[
            f"<b>{plain(label, wrap=50)}</b><br>{recent:,} of {dated:,} papers are recent"
            for label, recent, dated in chosen["label", "recent", "dated"].rows()
        ],
        hoverinfo="text",
    )
    axis = {
        "title": f"Share of the cluster's papers from {trends.recent_from} on",
        "tickformat": ".0%",
        "range": [0, math.ceil(max(shares.to_numpy().max(), trends.recent_share) * 10) / 10],
        "showgrid": True,
    }
    figure = new_figure(
        bars,
        height=90 + _ROW * chosen.height,
        xaxis=axis,
        yaxis=named_rows(chosen["label"].to_list()),
    )
    figure.add_vline(trends.recent_share, line={"color": MUTED, "width": 1})
    return figure
