"""The map. Its frame is drawn once; the marks and the side panel follow the window."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
import polars as pl
from dash import ClientsideFunction, Dash, Input, Output, dcc, html, no_update
from flask import Flask, Response, jsonify, request

from bibclust.analyses.clusters.hierarchy import with_clusters
from bibclust.analyses.drawing import new_figure
from bibclust.analyses.layout.colourings import COLOURINGS
from bibclust.analyses.layout.figures import named_places, paper_map
from bibclust.analyses.layout.places import cluster_places
from bibclust.analyses.layout.window import Window, level_in_view
from bibclust.analyses.records.description import with_citations
from bibclust.analyses.records.paper import check_record
from bibclust.dashboard.actions import explain
from bibclust.dashboard.components.downloads import source
from bibclust.dashboard.components.listings import dotted, paper_link, source_line
from bibclust.dashboard.components.tables import table_buttons
from bibclust.dashboard.components.widgets import (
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
from bibclust.dashboard.pages.decisions import lapsed_notice
from bibclust.dashboard.pages.paper import byline
from bibclust.dashboard.view import View, address
from bibclust.dashboard.workspace import Workspace
from bibclust.errors import BibclustError
from bibclust.export.tables import table_bytes

_LISTED = 40
_MEANINGS = {
    "cluster": "Colours tell the named clusters apart; finer ones appear as you zoom in.",
    "year": "Darker is more recent.",
    "impact": "Darker is more cited than the papers of the same cluster and year.",
    "area": "Colours are the taxonomy's largest areas; grey is in none of them.",
    "group": "Colours are the compared groups; grey is by none of them.",
}


def draw(view: View) -> Node:
    if view.project.layout.is_empty():
        return [heading("Map"), card(None, empty("There are no records to map"))]
    blank = new_figure(xaxis={"visible": False}, yaxis={"visible": False})
    graph = dcc.Graph(
        id="map",
        figure=blank,
        config=GRAPH_CONFIG | {"doubleClick": False},
        responsive=False,  # each answer has the frame's size, and fitting it would draw it again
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
    def follow(asked: dict[str, Any]) -> tuple[go.Figure, Node, Node, int]:
        view = View.of(workspace, asked["url"])
        home = link("Whole map", address("/map", colour=view.text("colour")), "button")
        try:
            with workspace.watched():
                figure, panel = contents(view, asked["width"], asked["height"])
        except Exception as error:
            failure = box("failure", empty("This cannot be shown", explain(error)))
            return no_update, failure, link("Whole map", "/map", "button"), asked["request"]
        figure.update_layout(dragmode=False, width=max(asked["width"], 100))
        return figure, panel, home, asked["request"]

    server: Flask = app.server

    @server.get("/caption")
    def caption() -> Response:
        try:
            return jsonify(_caption(View.of(workspace, request.full_path)))
        except BibclustError as error:  # the mark is of a map that has gone stale
            return jsonify([str(error)])

    for function, event in {
        "drawn": Input("map-drawn", "data"),
        "clicked": Input("map", "clickData"),
        "labelClicked": Input("map", "clickAnnotationData"),
        "hovered": Input("map", "hoverData"),
    }.items():
        app.clientside_callback(
            ClientsideFunction("map", function), event, prevent_initial_call=True
        )


def _caption(view: View) -> list[str]:
    """The lines shown beside the pointer."""
    project = view.project
    if (doc_id := view.number("paper")) is None:
        cluster = project.cluster(view.number("cluster") or 0)
        return [cluster["label"], counted(cluster["size"], "paper")]
    check_record(project.study, doc_id)
    row = with_clusters(project.study, with_citations(project.study, project.layout[doc_id])).row(
        0, named=True
    )
    return [(row["name"] or row["key"])[:240], source_line(row, row["year"]), row["cluster"] or ""]


def contents(view: View, width: int, height: int) -> tuple[go.Figure, Node]:
    project, colour = view.project, view.choice("colour", COLOURINGS)
    cluster_id, doc_id = view.number("cluster"), view.number("paper")
    if doc_id is not None:
        check_record(project.study, doc_id)
    window = _window(view, cluster_id, doc_id, max(width, 100), max(height, 100))
    place = {"x": window.x, "y": window.y, "span": window.scale * window.width}
    in_place = view.having(**{name: f"{value:.6f}" for name, value in place.items()})
    lack = _lack(view, colour)
    figure = paper_map(
        project.study, "cluster" if lack else colour, window, cluster_id, doc_id, False
    )
    discs = (
        " Discs are clusters; zoom in for their papers." if figure.data[1].meta == "cluster" else ""
    )
    reading = f"A dot is a paper, larger if it is cited more. Related papers lie together.{discs}"
    return figure, [
        box("titles", html.H1("Map"), note(reading)),
        lapsed_notice(view),
        box(
            "list", switch(in_place, "colour", COLOURINGS, colour), lack or note(_MEANINGS[colour])
        ),
        _selection(in_place, cluster_id, doc_id),
        _in_view(view, window, cluster_id),
        box("card-foot", "All positions", table_buttons(view, _POSITIONS)),
    ]


def _positions(view: View) -> tuple[bytes, str]:
    rows = with_clusters(view.study, with_citations(view.study, view.project.layout))
    return table_bytes(rows, view.text("ending")), "map" + view.text("ending")


_POSITIONS = source("map", _positions)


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
    if doc_id is not None:
        paper = view.project.paper(doc_id)
        finest = paper.clusters.filter(level=0)["cluster_id", "label"].rows()
        cited = f"cited by {len(paper.citers):,} here"
        parts = [
            html.H2(paper_link(paper.facts)),
            note(byline(view, paper, 6)),
            note(dotted(paper.facts["venue"], paper.facts["year"], cited)),
            *(cluster_link(view, *pair) for pair in finest),
            note("Lines lead to the papers that it cites and that cite it."),
        ]
        onward = link("Open the paper", address("/paper", paper=doc_id), "button small")
    elif cluster_id is not None:
        cluster = view.project.cluster(cluster_id)
        name = cluster_link(view, cluster_id, cluster["label"])
        parts = [html.H2(name), note(counted(cluster["size"], "paper"))]
        onward = link("Open the cluster", address("/clusters", cluster=cluster_id), "button small")
    else:
        return None
    clear = link("Clear", view.url(paper=None, cluster=None), "button small")
    return box("selection", *parts, box("tools", onward, clear))


def _in_view(view: View, window: Window, cluster_id: int | None) -> Node:
    level = level_in_view(cluster_places(view.study), window)
    shown = named_places(view.study, cluster_id).filter(window.holds, level=level)
    shown = shown.sort("size", "cluster_id", descending=[True, False]).head(_LISTED)
    colour, entries = view.text("colour"), []
    for cluster_id, label, size in shown["cluster_id", "label", "size"].rows():
        href = address("/map", cluster=cluster_id, colour=colour)
        if view.choice("colour", COLOURINGS) == "cluster":
            entries.append(entry(cluster_link(view, cluster_id, label, href), size))
        else:  # a swatch would be taken for a key to the map's colours
            entries.append(entry(link(label, href, "chip"), size))
    return box("list", html.H2("Clusters in view"), *entries) if entries else None
