"""The look that all figures share, and the safe way to put a record's text into one."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go
import polars as pl

FONT = 'Inter, "Segoe UI", system-ui, -apple-system, "Helvetica Neue", Arial, sans-serif'
INK = "#1c2433"
MUTED = "#5d6778"
GRID = "#e6e8ec"
WASH = "#f4f5f7"
ACCENT = "#1f5f8b"
MISSING = "#c3c8d0"
"""For what has no value: an unplaced record, an unknown year, an empty area."""

PALETTE = (
    "#6699cc",
    "#cc6677",
    "#44aa99",
    "#ddcc77",
    "#332288",
    "#aa4499",
    "#117733",
    "#88ccee",
    "#882255",
    "#999933",
    "#661100",
)
"""Paul Tol's muted scheme, as extended in CARTO's "Safe"; both allow for colour blindness."""

SEQUENTIAL = ("#e5d96b", "#8cc269", "#3fa185", "#2b788e", "#3a4c8a", "#3b1a5e")
"""Light to dark, so that it reads in order without colour."""


def _template() -> dict[str, Any]:
    axis = {
        "gridcolor": GRID,
        "linecolor": MISSING,
        "zerolinecolor": MISSING,
        "automargin": True,
        "tickfont": {"color": MUTED, "size": 12},
        "title": {"font": {"color": MUTED, "size": 12}, "standoff": 10},
    }
    return {
        "layout": {
            "font": {"family": FONT, "color": INK, "size": 13},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "colorway": PALETTE,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "xaxis": axis | {"showgrid": False, "showline": True},
            "yaxis": axis,
            "hovermode": "closest",
            "hoverlabel": {
                "bgcolor": INK,
                "bordercolor": INK,
                "align": "left",
                "font": {"family": FONT, "color": "white", "size": 12},
            },
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        }
    }


def new_figure(*traces: Any, **layout: Any) -> go.Figure:
    """A figure in the house style."""
    return go.Figure(list(traces), {"template": _template(), **layout})


def empty_figure(message: str) -> go.Figure:
    """What stands in for a figure that has nothing to show."""
    note = {"text": plain(message, wrap=60), "showarrow": False, "font": {"color": MUTED}}
    hidden = {"visible": False, "fixedrange": True}
    return new_figure(annotations=[note], xaxis=hidden, yaxis=hidden, height=160)


def plain(text: str | None, *, limit: int | None = None, wrap: int | None = None) -> str:
    """Text that plotly shows as it is, cut to `limit` characters and broken at `wrap`.

    Plotly reads tags and entities in every label, and `%{…}` in templates.
    """
    text = " ".join((text or "").split())
    if limit is not None and len(text) > limit:
        text = text[: limit - 1].rstrip() + "…"
    lines = textwrap.wrap(text, wrap) if wrap else [text]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "&#37;{") for line in lines)


def text_on(colour: str) -> str:
    """Ink or white, whichever is easier to read on a `#rrggbb` background."""
    red, green, blue = (int(colour[start : start + 2], 16) for start in (1, 3, 5))
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 128 else "white"


def named_rows(names: list[str]) -> dict[str, object]:
    """A y axis with a name at 0, 1, 2, … from the top. Unlike categories, names may repeat."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name, limit=46) for name in names],
        "ticklabelstandoff": 8,
        "range": [len(names) - 0.3, -0.7],
        "showgrid": False,
        "zeroline": False,
    }


def tinted(colour: str, strength: float) -> str:
    """A `#rrggbb` colour thinned with white, as a ground for text."""
    return (
        "#"
        + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
    )


def surname(name: str) -> str:
    """For a short label, spelt as it was given: what precedes a comma, or the last full word."""
    words = [word for word in name.split() if not word.isupper()] or name.split()[:1]
    return name.split(",")[0] if "," in name or not words else words[-1]


def year_axis(years: pl.Series) -> dict[str, object]:
    first, last = years.to_numpy().min(), years.to_numpy().max()
    return {
        "tickformat": "d",
        "dtick": 1 if last - first < 8 else None,
        "range": [first - 0.7, last + 0.7],
    }
