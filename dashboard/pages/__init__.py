"""The pages. Each is one file: a function from a `View` to components, its tables and actions."""

from collections.abc import Callable
from dataclasses import dataclass

from bibclust.dashboard.actions import explain
from bibclust.dashboard.components.widgets import Node, card, empty, heading, link
from bibclust.dashboard.pages import (
    authors,
    clusters,
    decisions,
    export,
    groups,
    importing,
    overview,
    paper,
    paper_map,
    search,
    taxonomy,
    trends,
)
from bibclust.dashboard.view import View


@dataclass(frozen=True)
class Page:
    title: str
    draw: Callable[[View], Node]
    is_listed: bool = True


PAGES = {
    "/import": Page("Import", importing.draw),
    "/overview": Page("Overview", overview.draw),
    "/map": Page("Map", paper_map.draw),
    "/clusters": Page("Clusters", clusters.draw),
    "/taxonomy": Page("Taxonomy", taxonomy.draw),
    "/trends": Page("Trends", trends.draw),
    "/authors": Page("Authors", authors.draw),
    "/groups": Page("Groups", groups.draw),
    "/search": Page("Search", search.draw),
    "/decisions": Page("Decisions", decisions.draw),
    "/export": Page("Export", export.draw),
    "/paper": Page("Paper", paper.draw, is_listed=False),
}
_UNKNOWN = Page("Not found", lambda _: _dead_end("Not found", "There is no such page."))


def find(view: View) -> Page:
    if view.path == "/":
        return PAGES["/overview" if view.workspace.project else "/import"]
    return PAGES.get(view.path, _UNKNOWN)


def draw(view: View) -> Node:
    """The page that the view names, or in its place the reason why it cannot be shown."""
    page = find(view)
    if view.workspace.project is None and page not in (PAGES["/import"], _UNKNOWN):
        start = link("Import records", "/import", "button primary")
        text = "Import your exports, or open a project that you made earlier."
        return [heading(page.title), card(None, empty("No project is open", text, start))]
    try:
        with view.workspace.watched():
            is_told = view.workspace.project and view.path not in ("/decisions", "/map")
            lapsed = decisions.lapsed_notice(view) if is_told else None
            body = page.draw(view)
            return [lapsed, *body] if isinstance(body, list) else [lapsed, body]
    except Exception as error:
        return _dead_end(page.title, explain(error))


def _dead_end(title: str, reason: str) -> Node:
    home = link("Go to the start", "/", "button")
    return [
        heading(title),
        card(None, empty("This cannot be shown", reason, home), style="failure"),
    ]
