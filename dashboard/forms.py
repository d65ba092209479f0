"""Plain HTML forms. The page's script sends them: a query to the address, an edit to an action."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from bibclust.dashboard.uploads import LIMIT, LIMIT_TEXT
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import Node, attributes, box


class Control(Component):
    """A form control that the browser looks after, drawn by assets/2-forms.js.

    Dash's own would send each key stroke through its store, and each file as base64 text.
    """

    _namespace, _type = "bibclust", "Control"

    def __init__(self, options: Mapping[str, str] | None = None, **given: Any) -> None:
        self._prop_names = self.available_properties = ["attributes", "options"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        choices = None if options is None else list(options.items())
        super().__init__(attributes=attributes(**given), options=choices)  # type: ignore[no-untyped-call]


def field(
    label: str, name: str, value: object = None, hint: str | None = None, **given: Any
) -> Node:
    """A text box, or with `options` a list to choose from."""
    control = Control(name=name, defaultValue=value, **given)
    parts = [html.Span(label), control, html.Small(hint) if hint else None]
    return html.Label(parts, className="field")


def tick(
    label: Node, name: str, value: object, is_on: bool, hint: Node = None, kind: str = "checkbox"
) -> Node:
    control = Control(type=kind, name=name, value=str(value), defaultChecked=is_on)
    text = html.Span([label, html.Small(hint) if hint else None])
    return html.Label([control, text], className="tick")


def drop_zone(
    prompt: str,
    hint: str,
    name: str = "files",
    *,
    multiple: bool = False,
    is_optional: bool = False,
) -> Node:
    control = Control(
        type="file", name=name, multiple=multiple, required=not is_optional, data_limit=LIMIT
    )
    limit = f" Up to {LIMIT_TEXT}." if multiple else ""
    parts = [html.Strong(prompt), html.Small(hint + limit), html.Output(), control]
    return html.Label(parts, className="drop")


def button(text: str, style: str = "primary", **given: Any) -> Node:
    return html.Button(text, type="submit", className=f"button {style}", **given)


def action_form(view: View, action: str, *children: Node, **fixed: object) -> Node:
    """A form for one of the pages' `ACTIONS`, with a place for its error.

    It names the project as it was drawn, so that a stale tab cannot edit another.
    """
    fixed |= {"back": view.url(), "edition": view.workspace.edition}
    parts = [*_hidden(fixed), *children, _problem()]
    return html.Form(parts, action=f"/do/{action}", method="post", className="stack")


def query_form(
    path: str, kept: Mapping[str, object], *children: Node, style: str = "inline"
) -> Node:
    """A form whose values, with those that are `kept`, become the address."""
    return html.Form([*_hidden(kept), *children], action=path, method="get", className=style)


def download_form(kept: Mapping[str, object], *children: Node, style: str = "inline") -> Node:
    """A form that saves an export: `what`, with the `ending` of its name and its options."""
    return query_form("/file", kept, *children, _problem(), style=style)


def search_box(path: str, name: str, value: str, prompt: str, kept: Mapping[str, object]) -> Node:
    control = Control(
        type="search", name=name, defaultValue=value, placeholder=prompt, aria_label=prompt
    )
    return query_form(path, kept, control, style="search")


def pop_up(label: str, *children: Node) -> Node:
    """A button that opens a small panel."""
    parts = [html.Summary(label, className="button"), box("panel", *children)]
    return html.Details(parts, className="pop-up")


def more(label: str, *children: Node) -> Node:
    """What most readers can pass over, folded away."""
    return html.Details([html.Summary(label), box("stack", *children)], className="more")


def _problem() -> Node:
    return html.P(className="problem", role="alert")


def _hidden(values: Mapping[str, object]) -> list[Node]:
    given = {name: value for name, value in values.items() if value is not None}
    return [Control(type="hidden", name=name, value=str(value)) for name, value in given.items()]
