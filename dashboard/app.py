"""The Dash application: one frame, into which the page that the address names is drawn."""

import mimetypes
from pathlib import Path
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html

from bibclust.dashboard import pages
from bibclust.dashboard.access import Access, protect
from bibclust.dashboard.pages import paper_map
from bibclust.dashboard.routes import add_routes
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import Node, attributes, box, link
from bibclust.dashboard.workspace import Workspace

_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/icon.svg">{%css%}</head>
<body>
{%app_entry%}
<div id="progress" role="status" hidden><strong></strong><progress></progress><small></small></div>
<div id="tip" hidden></div>
<noscript>The bibclust dashboard needs JavaScript.</noscript>
{%config%}{%scripts%}{%renderer%}
</body>
</html>"""


def create_app(workspace: Workspace, access: Access) -> Dash:
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse.
    for extension, kind in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(kind, extension)
    app = Dash(
        __name__,
        assets_folder=str(Path(__file__).with_name("assets")),
        index_string=_DOCUMENT,
        title="bibclust",
        update_title=None,
        suppress_callback_exceptions=True,
        add_log_handler=False,
        enable_mcp=False,
    )
    app.layout = _frame()

    @app.callback(
        Output("page", "children"),
        Output("navigation", "children"),
        Output("drawn", "data"),
        Input("address", "data"),
        prevent_initial_call=True,
    )
    def draw(request: dict[str, Any]) -> tuple[Node, Node, dict[str, Any]]:
        view = View.of(workspace, request["url"])
        return pages.draw(view), _navigation(view), request | {"project": workspace.name}

    paper_map.add_callbacks(app, workspace)
    app.clientside_callback(ClientsideFunction("pages", "drawn"), Input("drawn", "data"))
    add_routes(app.server, workspace)
    protect(app.server, access, list(app.csp_hashes()))
    return app


def _frame() -> Node:
    brand = link([html.Img(src="/assets/icon.svg", alt=""), "bibclust"], "/", "brand")
    return html.Div(
        [
            html.A("Skip to the page", href="#page", className="skip"),
            html.Header(box("bar-frame", brand, html.Div(id="navigation")), className="top"),
            html.Main(id="page", tabIndex=-1),
            dcc.Store(id="address"),
            dcc.Store(id="drawn"),
        ]
    )


def _navigation(view: View) -> Node:
    here = pages.find(view)
    links = [
        html.A(page.title, href=path, **attributes(aria_current="page" if page is here else None))
        for path, page in pages.PAGES.items()
        if page.is_listed
    ]
    name = view.workspace.name
    project = name and html.A(name, href="/import?tab=open", className="project", title=name)
    return [html.Nav(links, **attributes(aria_label="Pages")), project]
