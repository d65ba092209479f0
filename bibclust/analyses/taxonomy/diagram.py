"""The clusters on a taxonomy, as in Fig. 6 of Salton and Bergmark."""

from math import sqrt
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from bibclust.analyses import drawing as style
from bibclust.analyses.drawing import empty_figure, new_figure, plain
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy import mappings
from bibclust.analyses.taxonomy.diagram_layout import (
    BOX,
    HEADER,
    LABEL,
    ROW,
    WIDTH,
    Box,
    Outline,
    Row,
    arrange,
)
from bibclust.analyses.taxonomy.result import PLACED, STRADDLING, UNPLACED, TaxonomyMap

MOST_DOTS = 3000
"""The clusters that one picture has room for."""

_MOST_LINKS = 40
_CHARACTER = 6.1  # pixels, on average, in a row's label
_INDENT = 12
_FAINT = "#7c8595"
_CLEAR = "rgba(0, 0, 0, 0)"
_MARKS = {
    PLACED: ("Placed", "circle"),
    "pinned": ("Pinned", "square"),
    STRADDLING: ("Straddling: strongest area", "diamond"),
    "echo": ("Straddling: other areas", "diamond-open"),
    UNPLACED: ("Unplaced", "circle-open"),
}


def chosen(
    study: Study, name: str | None, level: int, within: str | None
) -> tuple[TaxonomyMap, str | None]:
    """The mapping and the concept's id that a figure's options stand for."""
    study.check_level(level)
    mapping = mappings.mapping(study, name)
    return mapping, None if within is None else mapping.taxonomy.find(within)


def area_colours(mapping: TaxonomyMap) -> dict[str, str]:
    """Each area's one colour. The largest areas are sure to differ."""
    held = mapping.placements.filter(level=0).group_by(node_id="area_id").agg(pl.sum("size"))
    areas = mapping.concepts.filter(depth=0).join(held, "node_id", "left", maintain_order="left")
    ranked = areas.sort("size", descending=True, nulls_last=True, maintain_order=True)["node_id"]
    return {area: style.PALETTE[rank % len(style.PALETTE)] for rank, area in enumerate(ranked)}


def taxonomy_map(
    study: Study, name: str | None = None, level: int = 0, within: str | None = None
) -> go.Figure:
    """A box per area, a row per subdivision, a dot per cluster, and links for straddlers.

    `name` is the mapping's. With `within`, the boxes are the concepts under that one.
    """
    mapping, within = chosen(study, name, level, within)
    dots = _dots(mapping, level)
    boxes = Outline(mapping.concepts, dots["node_id"].to_list()).boxes(within)
    if not boxes:
        return empty_figure("No cluster lies under this concept.")
    count = sum(len(row.dots) for box in boxes for row in box.rows)
    pitch = min(max(420 / sqrt(count + 1), 5), 16)
    places = arrange(boxes, pitch)
    rows = [row for box in boxes for row in box.rows]
    placed = [(dot, *places[dot], number) for number, row in enumerate(rows) for dot in row.dots]
    schema = {"dot": pl.UInt32, "x": pl.Float64, "y": pl.Float64, "row": pl.UInt32}
    dots = dots.join(pl.DataFrame(placed, schema, orient="row"), on="dot").sort("dot")
    by_area = area_colours(mapping)
    colours = {node: by_area[area] for node, area in mapping.concepts["node_id", "area_id"].rows()}
    height = max(box.top + box.height for box in boxes) + 2
    hidden = {"visible": False, "fixedrange": True}
    return new_figure(
        *_frames(boxes, colours, mapping.coverage(level)),
        *_links(dots),
        *_marks(dots, colours, pitch),
        xaxis=hidden | {"range": [-1, WIDTH + 1]},
        yaxis=hidden | {"range": [height, -1]},
        height=round(height) + 48,
        margin={"t": 40, "autoexpand": False},
        legend={"y": 1, "itemsizing": "constant", "font": {"size": 12}},
        barmode="overlay",
    )


def _dots(mapping: TaxonomyMap, level: int) -> pl.DataFrame:
    """A row for each cluster, and a further one for each further area of a straddler."""
    paths = mapping.concepts.select("node_id", pl.col("path").list.tail(3).list.join(" › "))
    places = mapping.positions.join(paths, on="node_id", maintain_order="left")
    place = pl.format("{} ({}%)", "path", (100 * pl.col("score")).round().cast(pl.Int32))
    mark = (
        pl.when("is_pinned")
        .then(pl.lit("pinned"))
        .when(~pl.col("cluster_id").is_first_distinct())
        .then(pl.lit("echo"))
        .otherwise("status")
    )
    return (
        mapping.placements.filter(level=level)
        .select("cluster_id", "label", "size", "status")
        .join(places, on="cluster_id", how="left", maintain_order="left_right")
        .with_columns(
            mark=mark, places=place.drop_nulls().over("cluster_id", mapping_strategy="join")
        )
        .sort(
            pl.col("mark") == "echo",
            pl.col("mark") == STRADDLING,
            -pl.col("size").cast(int),
            "cluster_id",
            maintain_order=True,
        )
        .with_row_index("dot")
    )


def _frames(boxes: list[Box], colours: dict[str, str], coverage: pl.DataFrame) -> list[go.Bar]:
    """Boxes and rows are bars, which unlike shapes can be hovered over and clicked."""
    counts = {row["node_id"]: row for row in coverage.iter_rows(named=True)}

    def label(part: Box | Row, left: float, width: float, height: float) -> dict[str, Any]:
        note = f"<b>{plain(part.label, wrap=50)}</b>"
        if (held := counts.get(part.node_id)) is not None:
            note = (
                f"<b>{plain(held['label'], wrap=50)}</b><br>Clusters: {held['clusters']:,}, with "
                f"{held['records']:,} papers<br>Straddlers: {held['straddlers']:,}"
            )
        elif isinstance(part, Row) and part.hidden:
            note = plain("; ".join(part.hidden), limit=600, wrap=70)
        text = plain(part.label, limit=int(width / _CHARACTER))
        frame = {"left": left, "top": part.top, "width": width, "height": height}
        return frame | {"text": text, "note": note, "node_id": part.node_id}

    backgrounds, headers, labels = [], [], []
    for box in boxes:
        colour = style.GRID if box.is_empty else colours.get(box.node_id or "", style.MISSING)
        ink = style.MUTED if box.is_empty else style.text_on(colour)
        header = label(box, box.left, 0.85 * BOX, HEADER) | {
            "width": BOX,
            "fill": colour,
            "ink": ink,
        }
        headers.append(header)
        for row in box.rows:
            tint = colours.get(row.node_id or box.node_id or "", style.MISSING)
            fill = style.WASH if row.is_empty else style.tinted(tint, 0.16)
            backgrounds.append(
                {"left": box.left, "top": row.top, "width": BOX, "height": row.height, "fill": fill}
            )
            indent = _INDENT * row.indent
            width = (LABEL if row.dots and row.is_beside else BOX) - indent
            ink = _FAINT if row.is_empty else style.INK
            labels.append(label(row, box.left + indent, width, ROW) | {"fill": _CLEAR, "ink": ink})
    return [
        _bars(backgrounds, edge=1, hoverinfo="skip"),
        _texts(headers, {"size": 13, "weight": 600}),
        _texts(labels, {"size": 11.5}),
    ]


def _bars(frames: list[dict[str, Any]], edge: int = 0, **options: Any) -> go.Bar:
    return go.Bar(
        orientation="h",
        base=[frame["left"] for frame in frames],
        x=[frame["width"] for frame in frames],
        y=[frame["top"] + frame["height"] / 2 for frame in frames],
        width=[frame["height"] for frame in frames],
        marker={
            "color": [frame["fill"] for frame in frames],
            "line": {"width": edge, "color": "white"},
        },
        showlegend=False,
        **options,
    )


def _texts(frames: list[dict[str, Any]], font: dict[str, float]) -> go.Bar:
    return _bars(
        frames,
        text=[f" {frame['text']}" for frame in frames],
        textposition="inside",
        insidetextanchor="start",
        textangle=0,
        textfont=font | {"color": [frame["ink"] for frame in frames]},
        hovertext=[frame["note"] for frame in frames],
        hoverinfo="text",
        customdata=[frame["node_id"] and ["concept", frame["node_id"]] for frame in frames],
    )


def _links(dots: pl.DataFrame) -> list[go.Scatter]:
    """One arc between two rows, however many straddlers they share; only the commonest pairs."""
    echoes = dots.filter(mark="echo").select("cluster_id", to_x="x", to_y="y", to_row="row")
    pairs = (
        dots.filter(mark=STRADDLING)
        .join(echoes, on="cluster_id", maintain_order="left_right")
        .group_by(
            low=pl.min_horizontal("row", "to_row"),
            high=pl.max_horizontal("row", "to_row"),
            maintain_order=True,
        )
        .agg(pl.col("x", "y", "to_x", "to_y").first(), count=pl.len())
        .sort("count", descending=True, maintain_order=True)
    )
    if pairs.is_empty():
        return []
    starts, ends = (
        pairs.head(_MOST_LINKS).select(at).to_numpy() @ [[1], [1j]]
        for at in (["x", "y"], ["to_x", "to_y"])
    )
    along = np.append(np.linspace(0, 1, 16), np.nan)  # a gap ends each arc
    # Each arc bends towards the middle, so that none leaves the picture.
    is_high = (starts + ends).imag < dots["y"].to_numpy().max()
    bend = np.where(is_high == ((ends - starts).real > 0), 0.3j, -0.3j)
    arcs = (starts + (ends - starts) * (along + bend * along * (1 - along))).ravel()
    name = "Links" if pairs.height <= _MOST_LINKS else f"The {_MOST_LINKS} commonest links"
    line = {"color": style.MUTED, "width": 1}
    return [
        go.Scatter(
            x=arcs.real,
            y=arcs.imag,
            mode="lines",
            line=line,
            opacity=0.4,
            name=name,
            hoverinfo="skip",
            legendrank=2000,
        )
    ]


def _marks(dots: pl.DataFrame, colours: dict[str, str], pitch: float) -> list[go.Scatter]:
    scale = (pl.col("size") / pl.col("size").max()).sqrt()
    dots = dots.with_columns(diameter=pitch * (0.4 + 0.5 * scale))
    traces = []
    for mark, (name, symbol) in _MARKS.items():
        if (own := dots.filter(mark=mark)).is_empty():
            continue
        marker = {
            "symbol": symbol,
            "size": own["diameter"].to_numpy() * (0.85 if "diamond" in symbol else 1),
            "color": [colours.get(node_id, style.MUTED) for node_id in own["node_id"]],
            "opacity": 1,
            "line": {"width": 1 if "open" in symbol else 0.5, "color": style.INK},
        }
        notes = [
            "<br>".join(
                [f"<b>{plain(label, wrap=50)}</b>", f"{size:,} papers", *map(plain, places or [])]
            )
            for label, size, places in own["label", "size", "places"].iter_rows()
        ]
        traces.append(
            go.Scatter(
                x=own["x"].to_numpy(),
                y=own["y"].to_numpy(),
                mode="markers",
                marker=marker,
                name=name,
                hovertext=notes,
                hoverinfo="text",
                customdata=[["cluster", cluster_id] for cluster_id in own["cluster_id"]],
            )
        )
    return traces
