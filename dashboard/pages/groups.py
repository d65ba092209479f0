"""Comparing research groups: those of a roster, or institutions or countries."""

from typing import Any

import polars as pl
from dash import html

from bibclust.analyses.clusters.hierarchy import main_level
from bibclust.analyses.groups.figures import MOST_GROUPS
from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.analyses.groups.result import Comparison, Request
from bibclust.analyses.records.description import with_citations
from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.downloads import download_form
from bibclust.dashboard.components.forms import action_form, button, drop_zone, field, more, tick
from bibclust.dashboard.components.listings import (
    CITED_HERE,
    PAPERS,
    YEAR,
    author_link,
    cluster_column,
    dotted,
    paper_listing,
)
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    NAMED_ROWS,
    Node,
    badge,
    box,
    card,
    chart,
    counted,
    facts,
    figure_card,
    heading,
    level_switch,
    link,
    note,
    notice,
    switch,
    tabs,
    year_span,
)
from bibclust.dashboard.pages.export import EXPORT
from bibclust.dashboard.view import View, address

_MEASURES = {
    "mncs": "Citation score",
    "top10_share": "Top 10%",
    "papers_per_person": "Papers per person",
}
_LINKS = {"citations": "Citations", "shared_papers": "Shared papers"}
_GROUP = Heading("group", "Group")
_MOST_CANDIDATES = 20


def draw(view: View) -> Node:
    project = view.project
    if view.text("tab") == "new" or not (project.comparisons or view.text("comparison")):
        return _start(view)
    comparison = _comparison(view)
    view = view.having(comparison=comparison.name)  # not a later one
    options = {
        "summary": ("Summary", _summary),
        "topics": ("Topics", _topics),
        "years": ("Over time", _over_time),
        "links": ("Links", _links),
        "people": ("People", _people),
        "papers": ("Papers", _papers),
    }
    if comparison.by == "roster":
        options["names"] = ("Names", _names)
    names = {name: name for name in project.comparisons}
    workbook = {"what": "workbook", "ending": ".xlsx", "name": comparison.name}
    groups = counted(comparison.summary.filter(~pl.col("is_control")).height, "group")
    top = heading(
        "Groups",
        f"{groups} from “{comparison.name}”, compared within this collection.",
        switch(view, "comparison", names, comparison.name) if len(names) > 1 else None,
        link("New comparison", "/groups?tab=new", "button"),
        download_form(view, EXPORT, button("Download the workbook"), **workbook),
    )
    unmatched = _unmatched(view, comparison) if view.text("tab") != "names" else None
    made = view.text("made") and comparison.notice
    return [top, notice(made) if made else None, unmatched, *tabs(view, options)]


def _comparison(view: View) -> Comparison:
    return view.project.comparison(view.text("comparison") or None)


def _unmatched(view: View, comparison: Comparison) -> Node:
    statuses, names = comparison.matches["status"], view.url(tab="names")
    parts = []
    if count := (statuses == "ambiguous").sum():
        text = f"Names that could mean several people: {count:,}. Their papers are not counted yet."
        parts += [f"{text} ", link("Settle them", names), ". "]
    if count := (statuses == "absent").sum():
        text = f"Names that match no author here: {count:,}. They count as people without papers."
        parts += [f"{text} ", link("Check their spelling", names), "."]
    return notice(parts) if parts else None


def _start(view: View) -> Node:
    hint = (
        "A list of names, such as a society's members. Without one, the control is drawn from the "
        "collection's authors."
    )
    control = more(
        "Control sample and counting",
        drop_zone("Drop a population for the control here", hint, "population", is_optional=True),
        box("fields", field("People in the control", "control_size", placeholder="automatic")),
        tick("Count cited works as papers of their first authors", "cited_works", "on", False),
    )
    zone = drop_zone("Drop a roster here, or click to choose it", "A CSV or Excel file.")
    form = action_form(view, _groups, zone, control, button("Compare the groups"))
    roster = card("From a roster", form, hint="A list of people, one a row, and the group of each.")
    columns = {
        "group": "The department, institute or other group.",
        "name": "The person, such as “Garfield, Eugene”.",
        "orcid, affiliation": "Optional. They tell namesakes apart.",
        "outside_citations": "Optional. The person's count in another index.",
    }
    top = box("fields", field("How many", "top", Request.top, required=True))
    units = [
        button(f"Compare {by}", "", name="by", value=by) for by in ("institutions", "countries")
    ]
    form = action_form(view, _groups, top, box("tools", *units))
    without = card("Without a roster", form, hint="Take the largest from the papers' addresses.")
    side = box("stack", card("The roster's columns", facts(columns)), without)
    lead = "Compare departments, institutions or countries with each other and a random control."
    return [heading("Groups", lead), box("columns uneven ragged", roster, side)]


@action
def _groups(sent: Submission) -> str:
    project, form = sent.project, sent.form
    if by := form.text("by"):
        comparison = project.groups(
            by="countries" if by == "countries" else "institutions",
            top=form.number("top", "How many") or Request.top,
        )
    else:
        comparison = project.groups(
            sent.uploaded()[0],
            population=next(iter(sent.files.get("population", [])), None),
            control_size=form.number("control_size", "People in the control"),
            cited_works=bool(form.text("cited_works")),
        )
    return address("/groups", comparison=comparison.name, made=comparison.notice and 1)


def _column(name: str) -> Heading:
    defined = COLUMNS[name]
    pattern = {"share": ".0%", "p": ".3f"}.get(defined.kind)
    title = _MEASURES.get(name, defined.heading)  # as the charts and the other pages call it
    return Heading(name, title, format=pattern, meaning=defined.definition)


def _defined(view: View, name: str, title: str, hint: str, names: list[str]) -> Listing:
    columns = list(map(_column, names))
    meanings = more("What the columns mean", facts({c.title: c.meaning for c in columns}))
    rows = _comparison(view).summary
    return Listing(name, title, rows, [_GROUP, *columns], hint, below=meanings, length=20)


def _summary(view: View) -> Node:
    comparison, measure = _comparison(view), view.choice("measure", _MEASURES)
    tools = switch(view, "measure", _MEASURES, measure)
    hint = "A dot is the group's value and its bar the 95% interval. A dotted line is the average."
    figure = view.project.figure("groups", name=comparison.name, measure=measure)
    intervals = figure_card("How the groups compare", hint, figure, tools, NAMED_ROWS)
    notes = card("Before you use these figures", *map(note, comparison.notes))
    return [_figure_7(view), box("columns uneven", intervals, _tests(view)), _impact(view), notes]


@table
def _figure_7(view: View) -> Listing:
    shares = ["share_authors", "share_in_clusters", "share_uncited", "share_over_30"]
    title, hint = "People and their papers", "The table of Salton and Bergmark (1976, Fig. 7)."
    return _defined(view, "groups", title, hint, ["persons", "papers_per_person", *shares])


@table
def _impact(view: View) -> Listing:
    counts = ["distinct_papers", "fractional_papers", "local_citations", "global_citations"]
    title, hint = "Papers and citations", "Each paper counts once for a group."
    return _defined(view, "impact", title, hint, [*counts, "h_index", "mncs", "top10_share"])


@table
def _tests(view: View) -> Listing:
    measure = view.choice("measure", _MEASURES)
    pattern = ".0%" if measure == "top10_share" else None
    columns = [
        _GROUP,
        Heading("value", _MEASURES[measure], format=pattern),
        Heading("control_value", "Control", format=pattern),
        Heading("p_adjusted", "p (adjusted)", format=".3f"),
    ]
    rows, nothing = _comparison(view).tests.filter(measure=measure), "There is nothing to test"
    hint = "Papers that the two share are left out. With p above 0.05, it may be chance."
    return Listing("tests", "Against the control", rows, columns, hint, nothing=nothing)


def _grid(view: View, kind: str, tools: Node, **options: Any) -> Node:
    """A chart with a column for each group."""
    comparison = _comparison(view)
    width = max(NAMED_ROWS, 300 + 40 * min(comparison.summary.height, MOST_GROUPS))
    return chart(view, kind, tools=tools, width=width, name=comparison.name, **options)


def _topics(view: View) -> Node:
    level = view.level(main_level(view.study))
    grid = _grid(view, "group-topics", level_switch(view, level), level=level)
    return [grid, _profiles(view), _areas(view)]


@table
def _profiles(view: View) -> Listing:
    rows = _comparison(view).profiles.filter(level=view.level(main_level(view.study)))
    columns = [_GROUP, cluster_column(view), *map(_column, ("papers", "share", "specialisation"))]
    hint = COLUMNS["specialisation"].definition
    return Listing("profiles", "Each group's clusters", rows, columns, hint, find="group")


@table
def _areas(view: View) -> Listing | None:
    if not view.project.mappings:
        return None
    columns = [_GROUP, *map(_column, ("area", "papers", "share", "specialisation"))]
    rows = view.project.group_areas(_comparison(view).name)
    hint = f"In {view.project.mapping().title}."
    return Listing("areas", "Each group's areas", rows, columns, hint, find="group")


def _over_time(view: View) -> Node:
    more = "Click a name to hide its line."
    return [chart(view, "group-years", more=more, name=_comparison(view).name), _years(view)]


@table
def _years(view: View) -> Listing:
    rows = _comparison(view).trends.filter(pl.col("papers") > 0)
    columns = [_GROUP, YEAR, Heading("papers", "Papers"), _column("mncs")]
    return Listing("years", "Year by year", rows, columns, length=10, find="group")


def _links(view: View) -> Node:
    measure = view.choice("link", _LINKS)
    tools = switch(view, "link", _LINKS, measure)
    return [_grid(view, "group-links", tools, measure=measure), _flows(view)]


@table
def _flows(view: View) -> Listing:
    columns = [Heading(*pair) for pair in ({"source": "From", "target": "To"} | _LINKS).items()]
    return Listing("links", "All links", _comparison(view).flows, columns, length=10, find="source")


@table
def _people(view: View) -> Listing:
    def person(row: Row) -> Node:
        return author_link(view, next(iter(row["author_ids"] or []), None), row["name"])

    columns = [Heading("name", "Person", person), _GROUP, PAPERS]
    columns += map(_column, ("local_citations", "h_index", "mncs"))
    rows = _comparison(view).people
    return Listing("people", "The people of the groups", rows, columns, find="name")


@table
def _papers(view: View) -> Listing:
    rows = with_citations(view.study, _comparison(view).papers["doc_id", "group", "ncs"])
    columns = [_GROUP, YEAR, CITED_HERE, _column("ncs")]
    return paper_listing(view, "papers", "The papers of the groups", rows, columns)


def _names(view: View) -> Node:
    """The name that the address asks for, or else the first ambiguous one, above all names."""
    matches = _comparison(view).matches
    asked = matches.filter(
        name=view.text("name"), group=view.text("group"), details=view.text("which")
    )
    person = asked if asked.height else matches.filter(status="ambiguous")
    return [_question(view, person.row(0, named=True)) if person.height else None, _matches(view)]


@table
def _matches(view: View) -> Listing:
    def review(row: Row) -> Node:
        return link("Review", view.url(name=row["name"], group=row["group"], which=row["details"]))

    status = Heading("status", "Status", lambda row: badge(row["status"]))
    name = Heading("name", "Name", lambda row: [row["name"], html.Small(row["details"])])
    columns = [name, _GROUP, status, Heading("how", "How"), Heading("review", "", review)]
    rows = _comparison(view).matches
    rows = rows.sort(rows["status"] != "ambiguous", rows["status"] != "absent", maintain_order=True)
    return Listing("names", "All names of the roster", rows, columns, find="name")


def _question(view: View, person: Row) -> Node:
    def choice(author_id: int, name: str, is_on: bool, about: str | None = None) -> Node:
        label = html.Span([html.Strong(name), " ", author_link(view, author_id, "profile")])
        return tick(label, "author", author_id, is_on, about)

    comparison, whose = _comparison(view), {n: person[n] for n in ("name", "group", "details")}
    candidates = comparison.candidates.filter(**whose).unique("author_id", maintain_order=True)
    choices = [
        choice(row["author_id"], row["author"], row["is_taken"], _about(row))
        for row in candidates.head(_MOST_CANDIDATES).to_dicts()
    ]
    if not choices:
        authors = view.project.corpus.authors[person["author_ids"]]["author_id", "name"]
        choices = [choice(author_id, name, True) for author_id, name in authors.rows()]
    automatic = button("Match automatically", "", name="withdraw", value="on")
    parts = html.Fieldset(choices), box("tools", button("Save the choice"), automatic)
    form = action_form(view, _settle, *parts, comparison=comparison.name, **whose)
    hint = "Tick each author who is this person. Tick none if the person has no paper here."
    title = f"Who is {person['name']} ({dotted(person['group'], person['details'])})?"
    return card(title, form, hint=hint)


def _about(row: Row) -> str:
    years, title = year_span(row["first_year"], row["last_year"]), row["title"]
    return dotted(
        counted(row["papers"], "paper"), years, row["institution"], title and f"“{title}”"
    )


@action
def _settle(sent: Submission) -> str:
    form = sent.form
    authors = None if form.text("withdraw") else sent.ids("author")
    whose = {"group": form.text("group"), "which": form.text("details")}
    sent.project.settle(form.text("name"), authors, comparison=form.text("comparison"), **whose)
    return sent.back.url(name=None, group=None, which=None)
