"""Buttons that save a file. Each set has its own `dcc.Download`, and a place for a refusal."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from dash import MATCH, Dash, Input, Output, dcc, html, no_update
from dash.dcc.express import send_bytes

from bibclust.dashboard.actions import explain
from bibclust.dashboard.components.widgets import Node, attributes
from bibclust.dashboard.view import View, address
from bibclust.dashboard.workspace import Workspace, safe_name
from bibclust.errors import InputError

FileMaker: TypeAlias = Callable[[View], tuple[bytes, str]]
"""Makes a file, and gives its name. The view has the values of the page and of the form."""

_LARGEST = 380 * 10**6  # a file travels as base64 text, and a browser's texts end at 512 MiB
_SOURCES: dict[str, FileMaker] = {}


def source(name: str, make: FileMaker) -> str:
    """Offer a file under a name that `download_form` takes."""
    _SOURCES[name] = make
    return name


def download_form(
    view: View, name: str, /, *children: Node, style: str = "inline", **fixed: object
) -> Node:
    """A form whose buttons save the file of the source called `name`."""
    key = address(name, **fixed)
    values = view.query | fixed | {"source": name, "edition": view.workspace.edition}
    parts = [
        *children,
        html.P(id=_id("refusal", key), className="problem", role="alert"),
        dcc.Store(id=_id("request", key)),
        dcc.Download(id=_id("file", key)),
    ]
    action = address(view.path, **values)
    extra = attributes(data_download=key)
    return html.Form(parts, id=_id("form", key), action=action, className=style, **extra)


def _id(part: str, key: object) -> dict[str, Any]:
    return {"download": key, "part": part}


def download(workspace: Workspace, url: str) -> tuple[bytes, str]:
    """The file that a form's address asks for, and its name."""
    view = View.of(workspace, url)
    view = replace(view, edition=view.text("edition"))
    with workspace.watched():
        content, name = _SOURCES[view.text("source")](view)
    if len(content) > _LARGEST:
        raise InputError(
            f"At {len(content) / 1e6:,.0f} MB, this file is too large for a browser. Choose "
            "Parquet or one cluster on the Export page, or write it with `bibclust export`."
        )
    return content, safe_name(name)


def add_callback(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output(_id("file", MATCH), "data"),
        Output(_id("refusal", MATCH), "children"),
        Input(_id("request", MATCH), "data"),
        running=[(Output(_id("form", MATCH), "aria-busy"), "true", "false")],
        prevent_initial_call=True,
    )
    def send(request: dict[str, Any]) -> tuple[Any, str | None]:
        try:
            return send_bytes(*download(workspace, request["url"])), None
        except Exception as error:
            return no_update, explain(error)
