"""The table of authors, and one person's profile."""

from dataclasses import replace
from urllib.parse import quote

from bibclust.analyses.authors.author_profile import AuthorProfile
from bibclust.analyses.authors.impact import BASIS_WORDS
from bibclust.dashboard.listings import (
    AUTHOR,
    CITED_HERE,
    cluster_column,
    main_cluster_column,
    paper_table,
)
from bibclust.dashboard.pages import communities, corrections
from bibclust.dashboard.tables import Column, table
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import (
    Node,
    box,
    card,
    chart,
    empty,
    figures,
    heading,
    level_switch,
    link,
    outside_link,
    switch,
    year_span,
)
from bibclust.project.figures.networks import coauthor_network
from bibclust.project.figures.time import year_bars

_LISTS = {
    "people": "People",
    "coauthorship": "Who writes together",
    "citations": "Who cites alike",
    "corrections": "Corrections",
}
_TABS = {
    "papers": "Papers",
    "clusters": "Clusters",
    "coauthors": "Co-authors",
    "correct": "Merge or split",
}


def draw(view: View) -> Node:
    author_id = view.number("author")
    return _everyone(view) if author_id is None else _profile(view, view.project.author(author_id))


def _everyone(view: View) -> Node:
    project = view.project
    title = heading(
        "Authors",
        "Everyone who wrote a paper of this collection. All figures are for these papers alone.",
    )
    if project.authors.is_empty():
        return [title, card(None, empty("There are no authors", "The records name none."))]
    tab = view.choice("tab", _LISTS)
    tabs = switch(replace(view, query={}), "tab", _LISTS, tab, "tabs")
    if tab == "corrections":
        return [title, tabs, corrections.listing(view)]
    if tab != "people":
        return [title, tabs, communities.draw(view, tab)]
    rows = project.memo(
        "ranked authors",
        lambda: project.authors.sort(
            "papers", "local_citations", descending=True, maintain_order=True
        ),
    )
    columns = [
        AUTHOR,
        main_cluster_column(view),
        Column("papers", "Papers", bar=True),
        CITED_HERE,
        Column(
            "global_citations",
            "Cited in all",
            meaning="The source database's counts",
            is_optional=True,
        ),
        Column("h_index", "h-index", meaning="By citations from this collection", is_optional=True),
        Column(
            "mncs",
            "Citation score",
            meaning="1 is the average of the same cluster and year",
            is_optional=True,
        ),
        Column("first_year", "First year", format="d", is_optional=True),
        Column("last_year", "Last year", format="d", is_optional=True),
    ]
    hint = (
        "Click a heading to sort. The citation score compares each paper with those of its cluster "
        f"and year, by {BASIS_WORDS[project.impact_basis]}; 1 is average."
    )
    listing = table(view, "authors", rows, columns, length=20, find="name")
    return [title, tabs, card(None, listing, hint=hint)]


def _profile(view: View, profile: AuthorProfile) -> Node:
    row = profile.statistics
    numbers = {
        "Papers": row["papers"],
        "Years": year_span(row["first_year"], row["last_year"]),
        "Cited here": row["local_citations"],
        "Cited in all": row["global_citations"],
        "h-index here": row["h_index"],
        "Citation score": None if row["mncs"] is None else f"{row['mncs']:.2f}",
        "Co-authors": row["coauthors"],
    }
    orcid = row["orcid"] and outside_link(
        "ORCID", f"https://orcid.org/{quote(row['orcid'], safe='')}", "button"
    )
    tab = view.choice("tab", _TABS)
    draw_tab = {
        "papers": _papers,
        "clusters": _clusters,
        "coauthors": _coauthors,
        "correct": corrections.draw,
    }[tab]
    return [
        heading(
            profile.name,
            " · ".join(profile.institutions["institution"].head(3)),
            orcid,
            trail=[link("Authors", "/authors")],
        ),
        figures(numbers),
        switch(view, "tab", _TABS, tab, "tabs"),
        *draw_tab(view, profile),
    ]


def _papers(view: View, profile: AuthorProfile) -> list[Node]:
    years = chart(
        "Papers per year", "By year of publication.", year_bars(profile.years, height=150)
    )
    listing = paper_table(view, "papers", profile.papers.drop("cluster_id"), clusters=True)
    return [
        years if profile.years.height > 2 else None,
        card("Papers", listing, hint="Most cited first."),
    ]


def _clusters(view: View, profile: AuthorProfile) -> list[Node]:
    level = view.level(0)
    columns = [cluster_column(view), Column("papers", "Papers", bar=True)]
    listing = table(
        view,
        "clusters",
        profile.clusters.filter(level=level),
        columns,
        nothing="No paper is in a cluster",
    )
    return [card("Where this person publishes", listing, tools=level_switch(view, level))]


def _coauthors(view: View, profile: AuthorProfile) -> list[Node]:
    hint = (
        "Lines join people with papers in common, darker for more. A dot has the "
        "colour of the person's main cluster."
    )
    columns = [AUTHOR, Column("papers", "Shared papers", bar=True)]
    listing = table(
        view,
        "coauthors",
        profile.coauthors.sort("papers", descending=True, maintain_order=True),
        columns,
        length=10,
        find="name",
        nothing="No co-authors",
    )
    network = chart("Co-author network", hint, coauthor_network(view.project, profile.author_id))
    return [box("columns uneven", network, card("Co-authors", listing))]


ACTIONS = {
    "merge": corrections.merge,
    "split": corrections.split,
    "withdraw": corrections.withdraw,
    "correct": corrections.correct,
}
