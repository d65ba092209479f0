"""Plain HTML forms. The page's script sends them: a query to the address, an edit to an action."""

from collections.abc import Mapping
from typing import Any

from dash import html

from bibclust.dashboard.actions import LIMIT, LIMIT_TEXT, Action, action_name
from bibclust.dashboard.components.widgets import Node, attributes, box
from bibclust.dashboard.view import View, address


def _control(options: Mapping[str, str] | None = None, **given: Any) -> Node:
    """A form control that the browser looks after, drawn by assets/forms.js.

    Dash's own would send each key stroke through its store, and each file as base64 text.
    """
    props = {"attributes": attributes(**given), "options": options and list(options.items())}
    return {"namespace": "bibclust", "type": "Control", "props": props}


def field(
    label: str, name: str, value: object = None, hint: str | None = None, **given: Any
) -> Node:
    """A text box, or with `options` a list to choose from."""
    control = _control(name=name, defaultValue=value, **given)
    parts = [html.Span(label), control, html.Small(hint) if hint else None]
    return html.Label(parts, className="field")


def tick(
    label: Node, name: str, value: object, is_on: bool, hint: Node = None, kind: str = "checkbox"
) -> Node:
    control = _control(type=kind, name=name, value=str(value), defaultChecked=is_on)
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
    control = _control(
        type="file", name=name, multiple=multiple, required=not is_optional, data_limit=LIMIT
    )
    limit = f" Up to {LIMIT_TEXT}." if multiple else ""
    parts = [html.Strong(prompt), html.Small(hint + limit), html.Output(), control]
    return html.Label(parts, className="drop")


def button(text: str, style: str = "primary", **given: Any) -> Node:
    return html.Button(text, type="submit", className=f"button {style}", **given)


def action_form(view: View, action: Action, *children: Node, **fixed: object) -> Node:
    """A form for an `action`, with a place for its error. It names the project as it was drawn."""
    fixed |= {"back": view.url(), "edition": view.workspace.edition}
    target = address(f"/do/{action_name(action)}", **fixed)
    problem = html.P(className="problem", role="alert")
    return html.Form([*children, problem], action=target, method="post", className="stack")


def query_form(url: str, *children: Node, style: str = "inline") -> Node:
    """A form whose values are added to `url`, which becomes the address."""
    return html.Form(list(children), action=url, method="get", className=style)


def search_box(view: View, name: str, prompt: str, default: str = "") -> Node:
    """A box that sets one value of the address. `x.find` sends table `x` back to its start."""
    value = view.text(name) or default
    control = _control(
        type="search", name=name, defaultValue=value, placeholder=prompt, aria_label=prompt
    )
    return query_form(view.url(**{name.replace(".find", ".page"): None}), control, style="search")


def pop_up(label: str, *children: Node) -> Node:
    """A button that opens a small panel."""
    parts = [html.Summary(label, className="button"), box("panel", *children)]
    return html.Details(parts, className="pop-up")


def more(label: str, *children: Node) -> Node:
    """What most readers can pass over, folded away."""
    return html.Details([html.Summary(label), box("stack", *children)], className="more")
