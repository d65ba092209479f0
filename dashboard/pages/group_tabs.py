"""The tabs of a comparison of groups."""

import polars as pl

from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.analyses.groups.result import Comparison
from bibclust.dashboard.forms import more
from bibclust.dashboard.listings import CITED_HERE, YEAR, cluster_column, paper_table
from bibclust.dashboard.pages import roster_names
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    NAMED_ROWS,
    Node,
    box,
    card,
    chart,
    facts,
    level_switch,
    link,
    note,
    switch,
)
from bibclust.project.figures import groups as charts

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


def _column(name: str) -> Column:
    defined = COLUMNS[name]
    pattern = {"share": ".0%", "p": ".3f"}.get(defined.kind)
    title = _MEASURES.get(name, defined.heading)  # as the charts and the other pages call it
    return Column(name, title, format=pattern, meaning=defined.definition)


def _defined(
    view: View, name: str, title: str, hint: str, rows: pl.DataFrame, names: tuple[str, ...]
) -> Node:
    columns = list(map(_column, names))
    meanings = facts({column.title: column.meaning for column in columns})
    listing = table(view, name, rows, [_GROUP, *columns], length=20)
    glossary = more("What the columns mean", meanings)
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
                width=NAMED_ROWS,
            ),
            card(
                "Against the control",
                table(view, "tests", tests, outcome, nothing="There is nothing to test"),
                hint="Papers that the two share are left out. With p above 0.05, it may be chance.",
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


def _grid_width(comparison: Comparison) -> int:
    return max(NAMED_ROWS, 300 + 40 * min(comparison.summary.height, charts.MOST_GROUPS))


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
            width=_grid_width(comparison),
        ),
        card(
            "Each group's clusters",
            table(view, "profiles", rows, columns, find="group"),
            hint=COLUMNS["specialisation"].definition,
        ),
        _areas(view, comparison),
    ]


def _years(view: View, comparison: Comparison) -> list[Node]:
    hint = "A line rises by the group's papers of each year. Click a name to hide its line."
    columns = [
        _GROUP,
        Column("year", "Year", format="d"),
        Column("papers", "Papers"),
        _column("mncs"),
    ]
    rows = comparison.trends.filter(pl.col("papers") > 0)
    return [
        chart("Papers over time", hint, charts.over_time(view.project, comparison.name)),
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
            width=_grid_width(comparison),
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


def _papers(view: View, comparison: Comparison) -> list[Node]:
    rows = view.project.describe(comparison.papers["doc_id", "group", "ncs"])
    columns = [_GROUP, YEAR, CITED_HERE, _column("ncs")]
    return [card("The papers of the groups", paper_table(view, "papers", rows, columns))]


def _areas(view: View, comparison: Comparison) -> Node:
    if not view.project.mappings:
        return None
    columns = [_GROUP, *map(_column, ("area", "papers", "share", "specialisation"))]
    rows = view.project.group_areas(comparison.name)
    hint = f"In {view.project.mapping().title}."
    return card("Each group's areas", table(view, "areas", rows, columns, find="group"), hint=hint)


TABS = {
    "summary": ("Summary", _summary),
    "topics": ("Topics", _topics),
    "years": ("Over time", _years),
    "links": ("Links", _links),
    "people": ("People", _people),
    "papers": ("Papers", _papers),
    "names": ("Names", roster_names.draw),
}
