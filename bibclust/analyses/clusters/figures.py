"""The cluster tree, one step at a time."""

import plotly.graph_objects as go
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.drawing import (
    INK,
    MISSING,
    PALETTE,
    empty_figure,
    new_figure,
    plain,
    tinted,
)
from bibclust.analyses.study import Study, derived

_MOST_TILES = 120


@derived()
def colours_of(study: Study) -> dict[int, str]:
    """Each cluster's one colour.

    A cluster's first child keeps its colour and the others take the next ones in turn, so siblings
    differ, and a cluster that repeats over several levels does not change.
    """
    turn = pl.col("cluster_id").rank("ordinal").over("parent_id") - 1
    rows = study.clusters.sort("level", descending=True).select(
        "cluster_id", "parent_id", turn=turn
    )
    places: dict[int, int] = {}
    for cluster_id, parent_id, step in rows.iter_rows():
        places[cluster_id] = (places.get(parent_id, 0) + step) % len(PALETTE)
    return {cluster_id: PALETTE[place] for cluster_id, place in places.items()}


def cluster_tiles(study: Study, cluster_id: int | None = None, height: int = 440) -> go.Figure:
    """A treemap of the clusters into which one divides, or of the broadest clusters."""
    parts = hierarchy.subdivision(study, cluster_id)
    if parts.is_empty():
        return empty_figure("There are no clusters here.")
    colours, total = colours_of(study), parts["size"].sum()
    tiles = [
        (row["label"], row["size"], colours[row["cluster_id"]], ["cluster", row["cluster_id"]])
        for row in parts.head(_MOST_TILES).iter_rows(named=True)
    ]
    if (rest := parts.slice(_MOST_TILES)).height:
        tiles.append(
            (f"{rest.height:,} smaller clusters", rest.select(pl.sum("size")).item(), MISSING, [])
        )
    labels, sizes, fills, targets = zip(*tiles, strict=True)
    treemap = go.Treemap(
        ids=[str(place) for place in range(len(tiles))],
        labels=[_caption(label, size / total) for label, size, *_ in tiles],
        parents=[""] * len(tiles),
        values=sizes,
        customdata=targets,
        hovertext=[plain(label, wrap=50) for label in labels],
        hovertemplate="<b>%{hovertext}</b><br>%{value:,} papers<extra></extra>",
        texttemplate="%{label}<br>%{value:,}",
        textposition="middle center",
        textfont={"color": INK, "size": 13},
        marker={
            "colors": [tinted(fill, 0.3) for fill in fills],
            "cornerradius": 5,
            "line": {"width": 2, "color": fills},
            "pad": dict.fromkeys("tlrb", 0),
        },
        tiling={"pad": 6, "squarifyratio": 1.3},
        root={"color": "rgba(0,0,0,0)"},
        pathbar={"visible": False},
        sort=False,
    )
    return new_figure(treemap, height=height, margin=dict.fromkeys("tlrb", 1))


def _caption(label: str, share: float) -> str:
    """A line for each phrase that a tile of this share of the area has room for."""
    first, *others = label.split("; ")[: 3 if share > 0.03 else 2 if share > 0.012 else 1]
    wrap = 26 if share > 0.06 else 17
    return "<br>".join(
        [f"<b>{plain(first, wrap=wrap)}</b>", *(plain(p, wrap=wrap) for p in others)]
    )
