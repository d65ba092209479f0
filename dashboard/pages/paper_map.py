"""The map. Its frame is drawn once; the marks and the side panel follow the window."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
import polars as pl
from dash import ClientsideFunction, Dash, Input, Output, Patch, dcc, html, no_update

from bibclust.dashboard.actions import explain
from bibclust.dashboard.figures.colourings import COLOURINGS
from bibclust.dashboard.figures.paper_map import paper_map
from bibclust.dashboard.figures.style import new_figure
from bibclust.dashboard.listings import paper_link, source_line
from bibclust.dashboard.pages.paper import byline
from bibclust.dashboard.tables import downloads
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    GRAPH_CONFIG,
    Node,
    attributes,
    box,
    card,
    cluster_link,
    counted,
    empty,
    entry,
    heading,
    image_buttons,
    link,
    note,
    notice,
    switch,
)
from bibclust.dashboard.workspace import Workspace
from bibclust.errors import InputError
from bibclust.layout.window import Window, level_in_view

_LISTED = 30
_MEANINGS = {
    "cluster": "Colours tell the named clusters apart; finer ones appear as you zoom in.",
    "year": "Darker is more recent.",
    "impact": "Darker is more cited than the papers of the same cluster and year.",
    "area": "Colours are the taxonomy's main areas; grey is not placed.",
    "group": "Colours are the compared groups; grey is by none of them.",
}


def draw(view: View) -> Node:
    project = view.project
    if project.layout.is_empty():
        return [heading("Map"), card(None, empty("There are no records to map"))]
    view.downloads["map"] = lambda: project.with_clusters(project.describe(project.layout))
    blank = new_figure(xaxis={"visible": False}, yaxis={"visible": False})
    graph = dcc.Graph(
        id="map",
        figure=blank,
        config=GRAPH_CONFIG | {"scrollZoom": True, "doubleClick": False},
        responsive=True,
        clear_on_unhover=True,
        style={"height": "100%"},
    )
    keys = attributes(aria_label="Map of the papers. Arrow keys move it; plus and minus zoom.")
    zoom = [
        html.Button(sign, className="button", **attributes(data_zoom=key, aria_label=label))
        for sign, key, label in (("+", "+", "Zoom in"), ("−", "-", "Zoom out"))
    ]
    picture = [
        html.Div(graph, id="map-frame", tabIndex=0, role="application", **keys),
        box("zoom", *zoom, html.Span(id="map-home")),
        image_buttons("Map"),
    ]
    stores = dcc.Store(id="map-request"), dcc.Store(id="map-drawn")
    return box("atlas", html.Figure(picture), html.Aside(id="map-panel"), *stores)


def add_callbacks(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("map", "figure"),
        Output("map-panel", "children"),
        Output("map-home", "children"),
        Output("map-drawn", "data"),
        Input("map-request", "data"),
        prevent_initial_call=True,
    )
    def follow(request: dict[str, Any]) -> tuple[go.Figure | Patch, Node, Node, int]:
        view = View.of(workspace, request["url"])
        home = link("Whole map", address("/map", colour=view.text("colour")), "button")
        try:
            with workspace.watched():
                figure, panel = contents(view, request["width"], request["height"])
        except Exception as error:
            failure = box("failure", empty("This cannot be shown", explain(error)))
            return no_update, failure, link("Whole map", "/map", "button"), request["request"]
        figure.update_layout(uirevision=request["request"], height=None)
        return _marks(figure) if request["isMoved"] else figure, panel, home, request["request"]

    for function, source in {
        "drawn": Input("map-drawn", "data"),
        "moved": Input("map", "relayoutData"),
        "clicked": Input("map", "clickData"),
        "labelClicked": Input("map", "clickAnnotationData"),
        "hovered": Input("map", "hoverData"),
    }.items():
        app.clientside_callback(
            ClientsideFunction("map", function), source, prevent_initial_call=True
        )


def caption(view: View) -> list[str]:
    """The lines shown beside the pointer."""
    project = view.project
    if (doc_id := view.number("paper")) is None:
        cluster = project.cluster(view.number("cluster") or 0)
        return [cluster["label"], counted(cluster["size"], "paper")]
    if doc_id >= project.corpus.record_count:
        raise InputError(f"There is no paper {doc_id}.")
    row = project.with_clusters(project.describe(project.layout[doc_id])).row(0, named=True)
    return [(row["name"] or row["key"])[:240], source_line(row, row["year"]), row["cluster"] or ""]


def _marks(figure: go.Figure) -> Patch:
    """All but the axes, which the reader may still be moving."""
    patch, parts = Patch(), figure.to_dict()
    patch["data"] = parts["data"]
    patch["layout"]["annotations"] = parts["layout"].get("annotations", [])
    return patch


def contents(view: View, width: int, height: int) -> tuple[go.Figure, Node]:
    project, colour = view.project, view.choice("colour", COLOURINGS)
    cluster_id, doc_id = view.number("cluster"), view.number("paper")
    if doc_id is not None and doc_id >= project.corpus.record_count:
        raise InputError(f"There is no paper {doc_id} on the map.")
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
        _in_view(view, window),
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


def _in_view(view: View, window: Window) -> Node:
    places = view.project.cluster_places
    shown = places.filter(window.holds, level=level_in_view(places, window))
    shown = shown.sort("size", "cluster_id", descending=[True, False]).head(_LISTED)
    colour = view.text("colour")
    entries = [
        entry(cluster_link(view, i, label, address("/map", cluster=i, colour=colour)), size)
        for i, label, size in shown["cluster_id", "label", "size"].rows()
    ]
    return box("list", html.H2("Clusters in view"), *entries) if entries else None
