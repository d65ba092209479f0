"""The Dash application: its pages, the frame around them, and what they ask of the server."""

import mimetypes
from functools import partial
from typing import Any

import dash
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update

from bibclust.dashboard import actions, pages
from bibclust.dashboard.access import Access, protect
from bibclust.dashboard.components import downloads
from bibclust.dashboard.components.widgets import Node, attributes, current_link, link
from bibclust.dashboard.pages import paper_map
from bibclust.dashboard.view import View
from bibclust.dashboard.workspace import Workspace

_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/icon.svg">{%css%}</head>
<body data-state="busy">
<a class="skip" href="#page">Skip to the page</a>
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
        use_pages=True,
        pages_folder="",
        include_pages_meta=False,
        routing_callback_inputs={
            "edits": Input("edits", "data"),
            "mapped": State("mapped", "data"),
        },
        index_string=_DOCUMENT,
        title="bibclust",
        update_title=None,
        suppress_callback_exceptions=True,
        add_log_handler=False,
        enable_mcp=False,
    )
    for path in ["/", *pages.PAGES]:
        dash.register_page(path, path, layout=partial(_layout, workspace, path))
    dash.register_page("not_found_404", "/404", layout=partial(_layout, workspace, "/404"))
    stores = dcc.Store(id="edits"), dcc.Store(id="mapped")
    app.layout = html.Div([dcc.Location(id="address"), dash.page_container, *stores])
    app.clientside_callback(ClientsideFunction("pages", "moved"), Input("address", "href"))
    app.clientside_callback(
        ClientsideFunction("pages", "drawn"), Output("mapped", "data"), Input("drawn", "data")
    )
    downloads.add_callback(app, workspace)
    paper_map.add_callbacks(app, workspace)
    actions.add_routes(app.server, workspace)
    protect(app.server, access, app.csp_hashes)  # Pages adds a script at the first request
    return app


def _layout(
    workspace: Workspace, path: str, /, edits: object, mapped: object, **query: Any
) -> Node:
    """A page in its frame.

    A change of `edits` has it drawn again. `mapped` is the edition whose map is on the screen.
    """
    if path == "/map" and workspace.current() and mapped == workspace.edition:
        return no_update  # the map follows its address by itself
    last = {name: value[-1] if isinstance(value, list) else value for name, value in query.items()}
    view = View(workspace, path, last)
    page = html.Main(pages.draw(view), id="page", tabIndex=-1)
    return [_top(view), page, dcc.Store(id="drawn", data=workspace.edition)]


def _top(view: View) -> Node:
    here, name = pages.find(view), view.workspace.name
    brand = link([html.Img(src="/assets/icon.svg", alt=""), "bibclust"], "/", "brand")
    links = [
        current_link(page.title, path, page is here)
        for path, page in pages.PAGES.items()
        if page.is_listed
    ]
    project = name and link(name, "/import?tab=open", "project")
    navigation = html.Nav(links, **attributes(aria_label="Pages"))
    return html.Header([brand, navigation, project], className="top")
