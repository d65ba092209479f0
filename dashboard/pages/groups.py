"""Comparing research groups: those of a roster, or institutions or countries."""

import polars as pl
from dash import html

from bibclust.analytics.groups.glossary import COLUMNS
from bibclust.analytics.groups.result import Comparison
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.figures import groups as charts
from bibclust.dashboard.forms import action_form, button, drop_zone, tick
from bibclust.dashboard.listings import cluster_column
from bibclust.dashboard.pages import roster_names
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    box,
    card,
    chart,
    counted,
    facts,
    heading,
    level_switch,
    link,
    note,
    notice,
    switch,
)

_FIG_7 = (
    "persons",
    "papers_per_person",
    "share_authors",
    "share_in_clusters",
    "share_uncited",
    "share_over_30",
)
_IMPACT = (
    "distinct_papers",
    "fractional_papers",
    "local_citations",
    "global_citations",
    "h_index",
    "mncs",
    "top10_share",
)
_MEASURES = {
    "mncs": "Citation score",
    "top10_share": "Top 10%",
    "papers_per_person": "Papers per person",
}
_LINKS = {"citations": "Citations", "shared_papers": "Shared papers"}
_GROUP = Column("group", "Group")


def draw(view: View) -> Node:
    project = view.project
    if view.text("tab") == "new" or not (project.comparisons or view.text("comparison")):
        return _start(view)
    comparison = project.comparison(view.text("comparison") or None)
    tabs = {
        "summary": "Summary",
        "topics": "Topics",
        "years": "Over time",
        "links": "Links",
        "people": "People",
    }
    doubtful = comparison.matches.filter(status="ambiguous").height
    if comparison.by == "roster":
        tabs["names"] = f"Names ({doubtful} to settle)" if doubtful else "Names"
    tab = view.choice("tab", tabs)
    names = {name: name for name in project.comparisons}
    download = html.A(
        "Download the workbook",
        href=address("/workbook", comparison=comparison.name),
        download="",
        className="button primary",
    )
    warning = [
        f"{counted(doubtful, 'name')} of the roster could mean several people, and are "
        "not counted yet. ",
        link("Settle them", view.url(tab="names")),
    ]
    groups = comparison.summary.filter(~pl.col("is_control")).height
    return [
        heading(
            "Groups",
            f"{counted(groups, 'group')} from “{comparison.name}”, compared within this "
            "collection.",
            switch(view, "comparison", names, comparison.name) if len(names) > 1 else None,
            link("New comparison", "/groups?tab=new", "button"),
            download,
        ),
        notice(warning) if doubtful and tab != "names" else None,
        switch(view, "tab", tabs, tab, "tabs"),
        *_TABS[tab](view, comparison),
    ]


def _start(view: View) -> Node:
    roster = action_form(
        view,
        "groups",
        drop_zone("Drop a roster here, or click to choose it", "A CSV or Excel file."),
        tick("Count cited works as papers of their first authors", "cited_works", "on", False),
        button("Compare the groups"),
    )
    columns = {
        "group": "The department, institute or other group.",
        "name": "The person, such as “Garfield, Eugene”.",
        "orcid, affiliation": "Optional. They tell namesakes apart.",
        "outside_citations": "Optional. The person's count in another index.",
    }
    units = [
        button(f"Compare {unit}", "", name="by", value=unit)
        for unit in ("institutions", "countries")
    ]
    return [
        heading(
            "Groups",
            "Compare departments, institutions or countries with each other and with a "
            "random control.",
        ),
        box(
            "columns uneven ragged",
            card(
                "From a roster", roster, hint="A list of people, one a row, and the group of each."
            ),
            box(
                "stack",
                card("The roster's columns", facts(columns)),
                card(
                    "Without a roster",
                    action_form(view, "groups", box("tools", *units)),
                    hint="Take the largest from the papers' addresses.",
                ),
            ),
        ),
    ]


def _column(name: str) -> Column:
    defined = COLUMNS[name]
    pattern = {"share": ".0%", "p": ".3f"}.get(defined.kind)
    return Column(name, defined.heading, format=pattern, meaning=defined.definition)


def _defined(
    view: View, name: str, title: str, hint: str, rows: pl.DataFrame, names: tuple[str, ...]
) -> Node:
    meanings = facts({COLUMNS[column].heading: COLUMNS[column].definition for column in names})
    listing = table(view, name, rows, [_GROUP, *map(_column, names)], length=20)
    glossary = html.Details([html.Summary("What the columns mean"), meanings], className="more")
    return card(title, listing, glossary, hint=hint)


def _summary(view: View, comparison: Comparison) -> list[Node]:
    measure, rows = view.choice("measure", _MEASURES), comparison.summary
    tests = comparison.tests.filter(measure=measure)
    pattern = ".0%" if measure == "top10_share" else None
    outcome = [
        _GROUP,
        Column("value", _MEASURES[measure], format=pattern),
        Column("control_value", "Control", format=pattern),
        Column("p_adjusted", "p (adjusted)", format=".3f"),
    ]
    return [
        _defined(
            view,
            "groups",
            "People and their papers",
            "The table of Salton and Bergmark (1976, Fig. 7).",
            rows,
            _FIG_7,
        ),
        box(
            "columns uneven",
            chart(
                "How the groups compare",
                "A dot is the group's value and its bar the 95% interval. A dotted line is the "
                "collection's average.",
                charts.intervals(view.project, comparison.name, measure),
                tools=switch(view, "measure", _MEASURES, measure),
            ),
            card(
                "Against the control",
                table(view, "tests", tests, outcome, nothing="There is nothing to test"),
                hint="A difference with p above 0.05 may well be chance.",
            ),
        ),
        _defined(
            view,
            "impact",
            "Papers and citations",
            "Each paper counts once for a group.",
            rows,
            _IMPACT,
        ),
        card("Before you use these figures", *map(note, comparison.notes)),
    ]


def _topics(view: View, comparison: Comparison) -> list[Node]:
    level = view.level(view.project.main_level)
    hint = "Numbers are papers. A darker cell holds a larger share of that group's papers."
    columns = [
        _GROUP,
        cluster_column(view),
        Column("papers", "Papers"),
        Column("share", "Share", format=".0%"),
        _column("specialisation"),
    ]
    rows = comparison.profiles.filter(level=level)
    return [
        chart(
            "Where the groups publish",
            hint,
            charts.topics(view.project, comparison.name, level),
            tools=level_switch(view, level),
        ),
        card(
            "Each group's clusters",
            table(view, "profiles", rows, columns, find="group"),
            hint=COLUMNS["specialisation"].definition,
        ),
    ]


def _years(view: View, comparison: Comparison) -> list[Node]:
    hint = "A line for each group. Click a name to hide its line, or double-click to see it alone."
    columns = [
        _GROUP,
        Column("year", "Year", format="d"),
        Column("papers", "Papers"),
        _column("mncs"),
    ]
    rows = comparison.trends.filter(pl.col("papers") > 0)
    return [
        chart("Papers per year", hint, charts.over_time(view.project, comparison.name)),
        card("Year by year", table(view, "years", rows, columns, length=10, find="group")),
    ]


def _links(view: View, comparison: Comparison) -> list[Node]:
    measure = view.choice("link", _LINKS)
    hint = "Citations go from the group of the row to the group of the column. Darker is more."
    columns = [
        Column("source", "From"),
        Column("target", "To"),
        *(Column(*pair) for pair in _LINKS.items()),
    ]
    return [
        chart(
            "Links between the groups",
            hint,
            charts.links(view.project, comparison.name, measure),
            tools=switch(view, "link", _LINKS, measure),
        ),
        card(
            "All links", table(view, "links", comparison.flows, columns, length=10, find="source")
        ),
    ]


def _people(view: View, comparison: Comparison) -> list[Node]:
    def person(row: Row) -> Node:
        ids = row["author_ids"]
        return link(row["name"], address("/authors", author=ids[0])) if ids else row["name"]

    columns = [
        Column("name", "Person", person),
        _GROUP,
        Column("papers", "Papers", bar=True),
        *map(_column, ("local_citations", "h_index", "mncs")),
    ]
    return [
        card(
            "The people of the groups",
            table(view, "people", comparison.people, columns, find="name"),
        )
    ]


def _compare(sent: Submission) -> str:
    project, by = sent.project, sent.form.text("by")
    if by:
        comparison = project.groups(by="countries" if by == "countries" else "institutions")
    else:
        comparison = project.groups(
            sent.uploaded()[0], cited_works=bool(sent.form.text("cited_works"))
        )
    return address("/groups", comparison=comparison.name)


_TABS = {
    "summary": _summary,
    "topics": _topics,
    "years": _years,
    "links": _links,
    "people": _people,
    "names": roster_names.draw,
}
ACTIONS = {"groups": _compare, "settle": roster_names.settle}
