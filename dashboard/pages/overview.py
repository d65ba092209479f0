"""The collection at a glance, and where to go next."""

from dash import html

from bibclust.analyses.overview.leaders import overview
from bibclust.analyses.records.description import with_citations
from bibclust.dashboard.components.listings import PAPERS, paper_listing
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    Node,
    box,
    card,
    chart,
    counted,
    empty,
    figures,
    heading,
    link,
    note,
    switch,
    year_span,
)
from bibclust.dashboard.view import View, address

_STEPS = {
    "/map": ("See the map", "Every paper, next to those it is related to."),
    "/trends": ("Follow trends", "Which topics are emerging, and which fading."),
    "/taxonomy": ("Place it on a taxonomy", "Which areas it covers, and which it leaves empty."),
    "/groups": ("Compare groups", "Departments, institutions or countries side by side."),
}
_RANKINGS = {
    "venues": "Venue",
    "keywords": "Keyword",
    "institutions": "Institution",
    "countries": "Country",
}


def draw(view: View) -> Node:
    project = view.project
    info = project.info()
    levels = info["levels"]
    lead = f"{counted(info['records'], 'paper')} in {counted(len(levels), 'level')} of clusters."
    if not levels:
        lead = f"{counted(info['records'], 'paper')}, and no clusters."
    if not info["records"]:
        more = link("Add records", "/import?tab=add", "button primary")
        nothing = empty("There are no papers", "The imported files held no records.", more)
        return [heading(view.workspace.name), card(None, nothing)]
    numbers = {
        "Papers": info["records"],
        "Years": year_span(info["first_year"], info["last_year"]),
        "Authors": info["authors"],
        "Citations made": info["citations"],
        "Between the papers": info["citations_to_records"],
        "Finest clusters": levels[0]["clusters"] if levels else 0,
    }
    tiles = chart(view, "tree", more="Click one to go into it.", height=380)
    years = chart(view, "years", height=380)
    steps = [link([title, html.Small(text)], path) for path, (title, text) in _STEPS.items()]
    return [
        heading(view.workspace.name, lead, link("Import report", "/import?tab=report", "button")),
        figures(numbers),
        *map(note, info["advice"]),
        box("columns uneven", tiles, years),
        html.Nav(steps, className="steps"),
        box("columns uneven", _most_cited(view), _ranking(view)),
    ]


@table
def _most_cited(view: View) -> Listing | None:
    options = {"papers": "Papers", "references": "Other cited works"}
    kind = view.choice("cited", options)
    rows = with_citations(view.study, getattr(overview(view.study), kind))
    rows = rows.sort(rows["name"].is_null(), maintain_order=True)
    if kind == "papers" and not view.project.info()["citations"] and not rows["times_cited"].max():
        return None
    hint, tools = "First by the papers of this collection.", switch(view, "cited", options, kind)
    return paper_listing(
        view, kind, "Most cited", rows, hint=hint, tools=tools, length=8, find=None
    )


@table
def _ranking(view: View) -> Listing | None:
    leading = overview(view.study)
    options = {name: name.capitalize() for name in _RANKINGS if getattr(leading, name).height}
    if not options:
        return None
    kind = view.choice("ranking", options)
    name = Heading("name", _RANKINGS[kind], _keyword if kind == "keywords" else None)
    rows, tools = getattr(leading, kind), switch(view, "ranking", options, kind)
    return Listing(kind, "Most frequent", rows, [name, PAPERS], tools=tools, length=10)


def _keyword(row: Row) -> Node:
    return link(row["name"], address("/search", q=row["name"]))
