"""What the map shows for one address: the window, its marks, and the side panel."""

from dataclasses import replace

import plotly.graph_objects as go
import polars as pl
from dash import html

from bibclust.analyses.layout.window import Window, level_in_view
from bibclust.dashboard.listings import paper_link
from bibclust.dashboard.pages.paper import byline
from bibclust.dashboard.tables import downloads
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    box,
    cluster_link,
    counted,
    entry,
    link,
    note,
    notice,
    switch,
)
from bibclust.project.figures.colourings import COLOURINGS
from bibclust.project.figures.paper_map import named_places, paper_map

_LISTED = 40
_MEANINGS = {
    "cluster": "Colours tell the named clusters apart; finer ones appear as you zoom in.",
    "year": "Darker is more recent.",
    "impact": "Darker is more cited than the papers of the same cluster and year.",
    "area": "Colours are the taxonomy's largest areas; grey is in none of them.",
    "group": "Colours are the compared groups; grey is by none of them.",
}


def contents(view: View, width: int, height: int) -> tuple[go.Figure, Node]:
    project, colour = view.project, view.choice("colour", COLOURINGS)
    cluster_id, doc_id = view.number("cluster"), view.number("paper")
    if doc_id is not None:
        project.check_record(doc_id)
    selection = _selection(view, cluster_id, doc_id)
    window = _window(view, cluster_id, doc_id, max(width, 100), max(height, 100))
    lack = _lack(view, colour)
    figure = paper_map(project, "cluster" if lack else colour, window, cluster_id, doc_id, False)
    discs = (
        " Discs are clusters; zoom in for their papers." if figure.data[1].meta == "cluster" else ""
    )
    reading = f"A dot is a paper, larger if it is cited more. Related papers lie together.{discs}"
    return figure, [
        box("titles", html.H1("Map"), note(reading)),
        box(
            "list in-place",
            switch(view, "colour", COLOURINGS, colour),
            lack or note(_MEANINGS[colour]),
        ),
        selection,
        _in_view(view, window, cluster_id),
        box("card-foot", "All positions", downloads(view, "map")),
    ]


def _lack(view: View, colour: str) -> Node:
    if colour == "area" and not view.project.mappings:
        return notice([link("Choose a taxonomy", "/taxonomy"), " to colour by its areas."])
    if colour == "group" and not view.project.comparisons:
        return notice([link("Compare groups", "/groups"), " to colour by them."])
    return None


def _window(
    view: View, cluster_id: int | None, doc_id: int | None, width: int, height: int
) -> Window:
    """The one in the address, or else one around what is selected."""
    project = view.project
    x, y, span = view.real("x"), view.real("y"), view.real("span")
    if x is not None and y is not None and span and span > 0:
        return Window(x, y, span / width, width, height)
    whole = Window.around(project.layout, width, height)
    if doc_id is not None:
        x, y = project.layout["x", "y"].row(doc_id)
        closer = min(1, (400 / project.corpus.record_count) ** 0.5)
        return replace(whole, x=x, y=y, scale=whole.scale * closer) if closer < 0.5 else whole
    if cluster_id is None:
        return whole
    points = project.layout["x", "y"][project.tree.members(cluster_id)]
    core = points.select(pl.all().clip(pl.all().quantile(0.03), pl.all().quantile(0.97)))
    near = Window.around(core, width, height)
    least = whole.scale * min(1, (60 / project.corpus.record_count) ** 0.5)
    return replace(near, scale=max(1.3 * near.scale, least))


def _selection(view: View, cluster_id: int | None, doc_id: int | None) -> Node:
    clear = link("Clear", view.url(paper=None, cluster=None), "button small in-place")
    if doc_id is not None:
        paper = view.project.paper(doc_id)
        finest = paper.clusters.filter(level=0)["cluster_id", "label"].rows()
        return box(
            "selection",
            html.H2(paper_link(paper.facts)),
            note(byline(paper, 6)),
            note(
                " · ".join(
                    str(part)
                    for part in (
                        paper.facts["venue"],
                        paper.facts["year"],
                        f"cited by {len(paper.citers):,} here",
                    )
                    if part
                )
            ),
            *(cluster_link(view, *pair) for pair in finest),
            note("Lines lead to the papers that it cites and that cite it."),
            box(
                "tools",
                link("Open the paper", address("/paper", paper=doc_id), "button small"),
                clear,
            ),
        )
    if cluster_id is None:
        return None
    cluster = view.project.cluster(cluster_id)
    return box(
        "selection",
        html.H2(cluster_link(view, cluster_id, cluster["label"])),
        note(counted(cluster["size"], "paper")),
        box(
            "tools",
            link("Open the cluster", address("/clusters", cluster=cluster_id), "button small"),
            clear,
        ),
    )


def _in_view(view: View, window: Window, cluster_id: int | None) -> Node:
    level = level_in_view(view.project.cluster_places, window)
    shown = named_places(view.project, cluster_id).filter(window.holds, level=level)
    shown = shown.sort("size", "cluster_id", descending=[True, False]).head(_LISTED)
    colour, entries = view.text("colour"), []
    for cluster_id, label, size in shown["cluster_id", "label", "size"].rows():
        href = address("/map", cluster=cluster_id, colour=colour)
        if view.choice("colour", COLOURINGS) == "cluster":
            entries.append(entry(cluster_link(view, cluster_id, label, href), size))
        else:  # a swatch would be taken for a key to the map's colours
            entries.append(entry(link(label, href, "chip"), size))
    return box("list", html.H2("Clusters in view"), *entries) if entries else None
