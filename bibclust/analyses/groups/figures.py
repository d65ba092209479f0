"""Research groups side by side."""

from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.drawing import (
    ACCENT,
    INK,
    MUTED,
    PALETTE,
    WASH,
    empty_figure,
    named_rows,
    new_figure,
    plain,
    year_axis,
)
from bibclust.analyses.groups import comparisons
from bibclust.analyses.groups.result import Comparison
from bibclust.analyses.study import Study
from bibclust.errors import InputError

MOST_GROUPS = 30
_MOST_TOPICS = 20
_MEASURES = {  # the stem of the interval's columns, the axis, its format, the collection's value
    "mncs": ("mncs", "Mean normalised citation score", ".2f", 1),
    "top10_share": ("top10", "Share of papers in the most cited tenth", ".0%", 0.1),
    "papers_per_person": ("papers_per_person", "Papers per person", ".1f", None),
}


def intervals(study: Study, name: str | None = None, measure: str = "mncs") -> go.Figure:
    """Each group's "mncs", "top10_share" or "papers_per_person", with its 95% interval."""
    _check_measure(measure, _MEASURES)
    stem, title, pattern, usual = _MEASURES[measure]
    rows = comparisons.comparison(study, name).summary.filter(
        (pl.int_range(pl.len()) < MOST_GROUPS) | pl.col("is_control")
    )
    if not rows[measure].count():
        return empty_figure("No group has papers to compare.")
    value, low, high = rows[measure], rows[f"{stem}_low"], rows[f"{stem}_high"]
    dots = go.Scatter(
        x=value.to_list(),
        y=list(range(rows.height)),
        mode="markers",
        cliponaxis=False,
        marker={
            "size": 11,
            "color": [MUTED if is_control else ACCENT for is_control in rows["is_control"]],
            "symbol": ["diamond" if is_control else "circle" for is_control in rows["is_control"]],
        },
        error_x={
            "array": (high - value).to_list(),
            "arrayminus": (value - low).to_list(),
            "color": "#9db9cd",
            "thickness": 3,
            "width": 0,
        },
        hovertext=[
            f"<b>{plain(group)}</b><br>{mean or 0:{pattern}}"
            + ("" if a is None else f" ({a:{pattern}} to {b:{pattern}})")
            for group, mean, a, b in zip(rows["group"], value, low, high, strict=True)
        ],
        hoverinfo="text",
    )
    axis = {"title": title, "tickformat": pattern, "rangemode": "tozero", "showgrid": True}
    figure = new_figure(
        dots, height=80 + 30 * rows.height, xaxis=axis, yaxis=named_rows(rows["group"].to_list())
    )
    if usual is not None:
        figure.add_vline(usual, line={"color": MUTED, "width": 1.5, "dash": "dot"})
    return figure


def topics(study: Study, name: str | None = None, level: int = 0) -> go.Figure:
    """The share of each group's papers in the clusters where the groups publish most."""
    study.check_level(level)
    comparison = comparisons.comparison(study, name)
    groups = _groups(comparison)
    cells = comparison.profiles.filter(pl.col("group").is_in(groups), level=level)
    if cells.is_empty():
        return empty_figure("No group has papers in a cluster.")
    totals = cells.group_by("cluster_id", "label").agg(pl.sum("papers"))
    chosen = totals.sort("papers", "cluster_id", descending=[True, False]).head(_MOST_TOPICS)
    found = {
        (c, g): (n, share)
        for c, g, n, share in cells.join(chosen, on="cluster_id", how="semi")[
            "cluster_id", "group", "papers", "share"
        ].rows()
    }
    grid = np.array([[found.get((c, g), (0, 0)) for g in groups] for c in chosen["cluster_id"]])
    figure = _grid(grid[..., 1], grid[..., 0], chosen["label"].to_list(), groups, "papers")
    return figure.update_traces(
        customdata=[[["cluster", c]] * len(groups) for c in chosen["cluster_id"]]
    )


def links(study: Study, name: str | None = None, measure: str = "citations") -> go.Figure:
    """The "citations" from each group to each other, or their "shared_papers"."""
    _check_measure(measure, ["citations", "shared_papers"])
    comparison = comparisons.comparison(study, name)
    groups = _groups(comparison)
    flows = comparison.flows.filter(pl.col("source") != pl.col("target"))
    if not flows[measure].sum():
        return empty_figure("The groups have no such links.")
    found = {(a, b): count for a, b, count in flows["source", "target", measure].rows()}
    counts = np.array([[found.get((a, b), 0) for b in groups] for a in groups])
    return _grid(counts, counts, groups, groups, measure.replace("_", " "))


def over_time(study: Study, name: str | None = None) -> go.Figure:
    """The running total of papers, for the first groups."""
    comparison = comparisons.comparison(study, name)
    if comparison.trends.is_empty():
        return empty_figure("The groups' papers have no years.")
    lines = []
    for group, colour in group_colours(comparison).items():
        rows = comparison.trends.filter(group=group)
        label = plain(group, limit=40)
        lines.append(
            go.Scatter(
                x=rows["year"].to_list(),
                y=rows["papers"].cum_sum().to_list(),
                name=label,
                mode="lines" if rows.height > 1 else "markers",
                line={"color": colour, "width": 2},
                hovertemplate=f"<b>{label}</b><br>%{{x}}: %{{y:,}}<extra></extra>",
            )
        )
    counts = {"title": "Papers so far", "rangemode": "tozero"}
    return new_figure(
        *lines,
        height=440,
        xaxis=year_axis(comparison.trends["year"]),
        yaxis=counts,
        showlegend=True,
    )


def group_colours(comparison: Comparison) -> dict[str, str]:
    """For as many of the first groups as there are colours."""
    return dict(zip(_groups(comparison), PALETTE, strict=False))


def _check_measure(measure: str, known: Collection[str]) -> None:
    if measure not in known:
        raise InputError(f"The measure must be one of {', '.join(known)}, not {measure!r}.")


def _groups(comparison: Comparison) -> list[str]:
    return comparison.summary.filter(~pl.col("is_control"))["group"].head(MOST_GROUPS).to_list()


def _grid(
    shades: np.ndarray, counts: np.ndarray, rows: list[str], columns: list[str], unit: str
) -> go.Figure:
    cells = go.Heatmap(
        z=shades.tolist(),
        zmin=0,
        text=[[f"{count:,.0f}" if count else "" for count in row] for row in counts],
        texttemplate="%{text}",
        textfont={"size": 11, "color": INK},
        hovertext=[
            [
                f"<b>{plain(a, wrap=50)}</b><br>{plain(b)}: {count:,.0f} {unit}"
                for b, count in zip(columns, row, strict=True)
            ]
            for a, row in zip(rows, counts, strict=True)
        ],
        hoverinfo="text",
        colorscale=[WASH, "#6fa5cd"],
        showscale=False,
        xgap=2,
        ygap=2,
    )
    across = {
        "tickvals": list(range(len(columns))),
        "ticktext": [plain(name, limit=30, wrap=16) for name in columns],
        "side": "top",
        "ticks": "",
        "showline": False,
        "zeroline": False,
    }
    return new_figure(
        cells, height=110 + 30 * len(rows), xaxis=across, yaxis=named_rows(rows) | {"ticks": ""}
    )
