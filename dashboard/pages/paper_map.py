"""The map. Its frame is drawn once; the marks and the side panel follow the window."""

from typing import Any

import plotly.graph_objects as go
from dash import ClientsideFunction, Dash, Input, Output, dcc, html, no_update

from bibclust.dashboard.actions import explain
from bibclust.dashboard.listings import source_line
from bibclust.dashboard.pages.map_contents import contents
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    GRAPH_CONFIG,
    Node,
    attributes,
    box,
    card,
    counted,
    empty,
    heading,
    image_buttons,
    link,
)
from bibclust.dashboard.workspace import Workspace
from bibclust.project.figures.style import new_figure


def draw(view: View) -> Node:
    project = view.project
    if project.layout.is_empty():
        return [heading("Map"), card(None, empty("There are no records to map"))]
    view.downloads["map"] = lambda: project.with_clusters(project.describe(project.layout))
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
    def follow(request: dict[str, Any]) -> tuple[go.Figure, Node, Node, int]:
        view = View.of(workspace, request["url"])
        home = link("Whole map", address("/map", colour=view.text("colour")), "button")
        try:
            with workspace.watched():
                figure, panel = contents(view, request["width"], request["height"])
        except Exception as error:
            failure = box("failure", empty("This cannot be shown", explain(error)))
            return no_update, failure, link("Whole map", "/map", "button"), request["request"]
        figure.update_layout(dragmode=False, width=max(request["width"], 100))
        return figure, panel, home, request["request"]

    for function, source in {
        "drawn": Input("map-drawn", "data"),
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
    project.check_record(doc_id)
    row = project.with_clusters(project.describe(project.layout[doc_id])).row(0, named=True)
    return [(row["name"] or row["key"])[:240], source_line(row, row["year"]), row["cluster"] or ""]
