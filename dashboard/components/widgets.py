"""Headings, cards, links and charts."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import plotly.graph_objects as go
from dash import dcc, html

from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.registry import find
from bibclust.dashboard.view import View, address

Node: TypeAlias = Any
"""A Dash component, a text, None, or a flat list of those."""

NAMED_ROWS = 620
"""The width that a chart needs whose rows have long names."""

GRAPH_CONFIG: Any = {"displayModeBar": False, "showTips": False}


def attributes(**given: object) -> dict[str, Any]:
    """HTML attributes with hyphens in their names, such as `aria-label`."""
    return {name.replace("_", "-"): value for name, value in given.items() if value is not None}


def box(style: str, *children: Node) -> Node:
    return html.Div([child for child in children if child is not None], className=style)


def link(text: Node, href: str, style: str | None = None) -> Node:
    return dcc.Link(text, href=href, className=style, scrollToTop=False)


def current_link(text: str, href: str, is_current: bool) -> Node:
    """One of a row of links, of which one leads to what is shown."""
    return html.Span(link(text, href), **attributes(aria_current="true" if is_current else None))


def outside_link(text: str, href: str, style: str = "") -> Node:
    return html.A(text, href=href, target="_blank", rel="noreferrer", className=f"outside {style}")


def note(text: Node) -> Node:
    return html.P(text, className="note")


def notice(text: Node) -> Node:
    return html.P(text, className="notice")


def badge(text: str) -> Node:
    return html.Span(text, className=f"badge {text.split()[0].lower()}")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def heading(title: Node, lead: Node = None, *tools: Node, trail: Sequence[Node] = ()) -> Node:
    """A page's title, with the way back above it and its tools beside it."""
    crumbs = html.Nav(list(trail), className="trail", **attributes(aria_label="Path"))
    text = box("titles", html.H1(title), html.P(lead, className="lead") if lead else None)
    return html.Header([crumbs if trail else None, box("heading", text, box("tools", *tools))])


def card(
    title: str | None, *children: Node, hint: Node = None, tools: Node = None, style: str = ""
) -> Node:
    titles = box("titles", html.H2(title) if title else None, note(hint) if hint else None)
    top = box("card-top", titles, tools) if title or hint or tools else None
    return html.Section([top, *children], className=f"card {style}")


def empty(title: str, text: Node = None, *actions: Node) -> Node:
    return box("empty", html.H3(title), note(text) if text else None, box("tools", *actions))


def figures(values: Mapping[str, Node]) -> Node:
    """A row of headline numbers. Those that are None are left out."""
    shown = {name: value for name, value in values.items() if value is not None}
    items = [
        html.Div([html.Dt(name), html.Dd(f"{value:,}" if isinstance(value, int) else value)])
        for name, value in shown.items()
    ]
    return html.Dl(items, className="figures")


def facts(values: Mapping[str, Node]) -> Node:
    """Names and values, one pair a line. Empty values are left out."""
    pairs = [(html.Dt(name), html.Dd(value)) for name, value in values.items() if value]
    return html.Dl([part for pair in pairs for part in pair], className="facts")


def entry(name: Node, value: int) -> Node:
    """A line of a short list: a name, with a count at the right."""
    return box("entry", name, html.Span(f"{value:,}", className="note"))


def year_span(first: object, last: object) -> str | None:
    return None if first is None else str(first) if first == last else f"{first}–{last}"


def switch(
    view: View, name: str, options: Mapping[str, str], chosen: str, style: str = "switch"
) -> Node:
    """Links that set one value of the address, and send the page's tables back to their start."""
    fresh = {key: None for key in view.query if "." in key or key in ("community", "made")}
    links = [
        current_link(label, view.url(**fresh | {name: value}), value == chosen)
        for value, label in options.items()
    ]
    return html.Nav(links, className=style, **attributes(aria_label=name.capitalize()))


def tabs(view: View, options: Mapping[str, tuple[str, Callable[[View], Node]]]) -> list[Node]:
    """Tabs, each a title and the function that draws it, and the contents of the chosen one."""
    chosen = view.choice("tab", options)
    titles = {name: title for name, (title, _) in options.items()}
    contents = options[chosen][1](view)
    parts = contents if isinstance(contents, list) else [contents]
    return [switch(view, "tab", titles, chosen, "tabs"), *parts]


def level_switch(view: View, level: int) -> Node:
    counts = view.project.clusters["level"].value_counts().sort("level", descending=True)
    options = {str(number): counted(count, "cluster") for number, count in counts.rows()}
    return switch(view, "level", options, str(level)) if len(options) > 1 else None


def swatch(colour: str) -> Node:
    return html.Span(className="swatch", style={"background": colour})


def cluster_link(view: View, cluster_id: int, label: str, href: str | None = None) -> Node:
    parts = [swatch(colours_of(view.study)[cluster_id]), label]
    return link(parts, href or address("/clusters", cluster=cluster_id), "chip")


def image_buttons(name: str) -> Node:
    """Buttons that save the chart which shares a `figure` element with them."""
    buttons = [
        html.Button(
            kind.upper(),
            title=f"Download this chart as {kind.upper()}",
            **attributes(data_image=kind, data_name=name),
        )
        for kind in ("png", "svg")
    ]
    return box("downloads", *buttons)


def chart(
    view: View,
    kind: str,
    title: str | None = None,
    more: str = "",
    *,
    tools: Node = None,
    width: int = 0,
    links: Mapping[str, str] | None = None,
    **options: Any,
) -> Node:
    """`Project.figure` under its analysis's title and reading. `more` is added to the reading."""
    output, figure = find(f"{kind}-figure"), view.project.figure(kind, **options)
    return figure_card(
        title or output.title, f"{output.reading} {more}", figure, tools, width, links
    )


def figure_card(
    title: str,
    hint: str,
    figure: go.Figure,
    tools: Node = None,
    width: int = 0,
    links: Mapping[str, str] | None = None,
) -> Node:
    """A figure with a line on how to read it. It scrolls where there is less room than `width`.

    A click on a mark whose `customdata` is a kind and an id opens that thing's page, or the address
    given for the kind in `links`, with the id at its end.
    """
    # Nothing to drag, so that a finger on the chart scrolls the page.
    figure.update_layout(xaxis_fixedrange=True, yaxis_fixedrange=True, dragmode=False)
    size = {"height": figure.layout.height or 420, "minWidth": width if figure.data else 0}
    graph = dcc.Graph(figure=figure, config=GRAPH_CONFIG, responsive=True, style=size)
    top = box("card-top", box("titles", html.H2(title), note(hint)), tools)
    foot = box("card-foot", image_buttons(title)) if figure.data else None
    extra = attributes(data_links=json.dumps(links or {}), aria_label=title)
    return html.Figure([top, box("scroll", graph), foot], className="card", **extra)
