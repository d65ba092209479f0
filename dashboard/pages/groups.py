"""Comparing research groups: those of a roster, or institutions or countries."""

import polars as pl

from bibclust.analyses.groups.result import Comparison, Request
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import (
    action_form,
    button,
    download_form,
    drop_zone,
    field,
    more,
    tick,
)
from bibclust.dashboard.pages import roster_names
from bibclust.dashboard.pages.group_tabs import TABS
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    box,
    card,
    counted,
    facts,
    heading,
    link,
    notice,
    switch,
)


def draw(view: View) -> Node:
    project = view.project
    if view.text("tab") == "new" or not (project.comparisons or view.text("comparison")):
        return _start(view)
    comparison = project.comparison(view.text("comparison") or None)
    tabs = {name: title for name, (title, _) in TABS.items()}
    if comparison.by != "roster":
        del tabs["names"]
    tab = view.choice("tab", tabs)
    names = {name: name for name in project.comparisons}
    workbook = {"what": "workbook", "ending": ".xlsx", "name": comparison.name}
    download = download_form(workbook, button("Download the workbook"))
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
        _unmatched(view, comparison) if tab != "names" else None,
        switch(view, "tab", tabs, tab, "tabs"),
        *TABS[tab][1](view, comparison),
    ]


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
    roster = action_form(
        view,
        "groups",
        drop_zone("Drop a roster here, or click to choose it", "A CSV or Excel file."),
        more(
            "Control sample and counting",
            drop_zone(
                "Drop a population for the control here",
                "A list of names, such as a society's members. Without one, the control is drawn "
                "from the collection's authors.",
                name="population",
                is_optional=True,
            ),
            box("fields", field("People in the control", "control_size", placeholder="automatic")),
            tick("Count cited works as papers of their first authors", "cited_works", "on", False),
        ),
        button("Compare the groups"),
    )
    columns = {
        "group": "The department, institute or other group.",
        "name": "The person, such as “Garfield, Eugene”.",
        "orcid, affiliation": "Optional. They tell namesakes apart.",
        "outside_citations": "Optional. The person's count in another index.",
    }
    top = field("How many", "top", Request.top, required=True)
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
                    action_form(view, "groups", box("fields", top), box("tools", *units)),
                    hint="Take the largest from the papers' addresses.",
                ),
            ),
        ),
    ]


def _compare(sent: Submission) -> str:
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
    return address("/groups", comparison=comparison.name)


ACTIONS = {"groups": _compare, "settle": roster_names.settle}
