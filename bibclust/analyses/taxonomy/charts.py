"""How much of the collection lies in each area of a taxonomy, in all and over the years."""

import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.drawing import (
    PALETTE,
    empty_figure,
    named_rows,
    new_figure,
    plain,
    year_axis,
)
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy.diagram import area_colours, chosen

_MOST_BARS = 30
_MOST_LINES = 8


def coverage_chart(
    study: Study, name: str | None = None, level: int = 0, within: str | None = None
) -> go.Figure:
    """A bar for each of the largest areas, or concepts under `within`, as long as its papers."""
    mapping, within = chosen(study, name, level, within)
    parts = mapping.coverage(level).filter(pl.col("parent_id").eq_missing(within))
    if parts.is_empty():
        return empty_figure("This concept has no narrower ones.")
    parts = parts.sort("records", "straddlers", descending=True, maintain_order=True)
    if parts.height > _MOST_BARS:  # a few of many empty ones would say nothing
        is_filled = pl.col("clusters") + pl.col("straddlers") > 0
        parts = parts.filter(is_filled | ~is_filled.any()).head(_MOST_BARS)
    colours = area_colours(mapping)
    bars = go.Bar(
        orientation="h",
        x=parts["records"].to_list(),
        y=list(range(parts.height)),
        marker={"color": [colours[area] for area in parts["area_id"]], "cornerradius": 3},
        text=[
            f"{share:.1%}" if clusters else "straddlers only" if straddlers else "no cluster"
            for share, clusters, straddlers in parts["share", "clusters", "straddlers"].rows()
        ],
        textposition="outside",
        cliponaxis=False,
        customdata=[["concept", node_id] for node_id in parts["node_id"]],
        hovertext=[
            f"<b>{plain(label, wrap=50)}</b><br>Clusters: {clusters:,}, with {records:,} papers"
            for label, clusters, records in parts["label", "clusters", "records"].rows()
        ],
        hoverinfo="text",
    )
    return new_figure(
        bars,
        height=70 + 26 * parts.height,
        margin={"r": 60},
        xaxis={"title": "Papers in placed clusters", "rangemode": "nonnegative", "showgrid": True},
        yaxis=named_rows(parts["label"].to_list()),
    )


def growth_chart(
    study: Study, name: str | None = None, level: int = 0, within: str | None = None
) -> go.Figure:
    """A line for each of the largest areas, or concepts under `within`: its papers by year."""
    mapping, within = chosen(study, name, level, within)
    growth = mapping.growth(level, within)
    if growth["year"].n_unique() < 2:
        return empty_figure("Growth needs placed clusters, and records from at least two years.")
    years = growth.select(year=pl.int_range(pl.min("year"), pl.max("year") + 1, dtype=pl.Int32))
    totals = growth.group_by("node_id", "label").agg(pl.col("records").sum())
    largest = totals.sort("records", "node_id", descending=[True, False]).head(_MOST_LINES)
    colours, lines = area_colours(mapping), []
    for rank, (node_id, label) in enumerate(largest["node_id", "label"].rows()):
        own = growth.filter(node_id=node_id)
        own = years.join(own, on="year", how="left", maintain_order="left").fill_null(0)
        lines.append(
            go.Scatter(
                x=own["year"].to_list(),
                y=own["records"].to_list(),
                text=[f"{share:.0%}" for share in own["share"]],
                name=plain(label, limit=46),
                mode="lines",
                line={"color": colours.get(node_id, PALETTE[rank]), "width": 2.5},
                customdata=[["concept", node_id]] * own.height,
                hovertemplate=f"<b>{plain(label, wrap=50)}</b><br>"
                "%{x}: %{y:,} papers, %{text} of that year's<extra></extra>",
            )
        )
    counts = {"title": "Papers", "rangemode": "tozero"}
    return new_figure(
        *lines, height=420, showlegend=True, xaxis=year_axis(years["year"]), yaxis=counts
    )
