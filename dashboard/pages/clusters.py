"""The cluster tree, and the card of one cluster."""

from collections.abc import Callable
from functools import lru_cache

import polars as pl

from bibclust.analytics.cluster_report import ClusterReport
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.figures.networks import citation_network
from bibclust.dashboard.figures.time import cluster_per_year
from bibclust.dashboard.figures.tree import cluster_tiles, colours_of
from bibclust.dashboard.forms import action_form, button, field, pop_up
from bibclust.dashboard.listings import (
    AUTHOR,
    CITED_ANYWHERE,
    CITED_HERE,
    PAPERS,
    TREND,
    YEAR,
    author_link,
    cluster_column,
    paper_cell,
    paper_table,
)
from bibclust.dashboard.pages import placement
from bibclust.dashboard.tables import Column, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    badge,
    box,
    card,
    chart,
    counted,
    empty,
    entry,
    facts,
    heading,
    level_switch,
    link,
    swatch,
    switch,
    year_span,
)
from bibclust.errors import InputError
from bibclust.project import Project, edits

_TILES = "Tiles are sized by their number of papers. Click one to go into it."


def draw(view: View) -> Node:
    cluster_id = view.number("cluster")
    return _tree(view) if cluster_id is None else _card(view, cluster_id)


def _tree(view: View) -> Node:
    project = view.project
    lead = (
        "Papers that cite the same works and use the same words, from broad fields to small topics."
    )
    title = heading("Clusters", lead)
    if project.clusters.is_empty():
        text = "Nothing relates one record to another. Add records, or an export with references."
        start = link("Add records", "/import?tab=add", "button primary")
        return [title, card(None, empty("There are no clusters", text, start), _unplaced(view))]
    level = view.level(project.tree.depth - 1)
    listing = _cluster_table(view, project.clusters.filter(level=level))
    return [
        title,
        chart("The broadest clusters", _TILES, cluster_tiles(project)),
        card("All clusters of a level", listing, tools=level_switch(view, level)),
        _unplaced(view),
    ]


def _unplaced(view: View) -> Node:
    project = view.project
    if not project.info()["unplaced"]:
        return None
    rows = project.memo("unplaced", lambda: project.describe(project.unplaced.select("doc_id")))
    hint = "Nothing relates these records to another, so they are in no cluster."
    return card("Unplaced records", paper_table(view, "unplaced", rows, length=5), hint=hint)


def _cluster_table(view: View, clusters: pl.DataFrame) -> Node:
    trends = view.project.trends(clusters["level"][0]).clusters
    rows = clusters.join(trends["cluster_id", "mean_year", "trend"], on="cluster_id", how="left")
    rows = rows.sort("size", "cluster_id", descending=[True, False])
    columns = [cluster_column(view), PAPERS, Column("mean_year", "Mean year", format=".0f"), TREND]
    return table(view, "clusters", rows, columns, find="label")


def _card(view: View, cluster_id: int) -> Node:
    project = view.project
    report = _report(project, cluster_id)
    above = report.ancestors.filter(pl.col("size") > report.size).unique(
        "size", keep="first", maintain_order=True
    )
    trail = [
        link(label, address("/clusters", cluster=i))
        for i, label in above["cluster_id", "label"].rows()
    ]
    years = report.papers["year"]
    lead = [
        counted(report.size, "paper"),
        year_span(years.min(), years.max()),
        f"cluster {cluster_id}, level {report.level}",
    ]
    rename = action_form(
        view,
        "rename",
        field(
            "Name",
            "label",
            report.label,
            "Leave it empty to restore the automatic one.",
            maxLength=200,
        ),
        button("Save the name"),
        cluster=cluster_id,
        was=report.label,
    )
    tab = view.choice("tab", _TABS)
    return [
        heading(
            [swatch(colours_of(project)[cluster_id]), report.label],
            " · ".join(filter(None, lead)),
            link("Show on the map", address("/map", cluster=cluster_id), "button"),
            link("Search in it", address("/search", within=cluster_id), "button"),
            pop_up("Rename", rename),
            trail=[link("Clusters", "/clusters"), *trail],
        ),
        switch(view, "tab", {name: title for name, (title, _) in _TABS.items()}, tab, "tabs"),
        *_TABS[tab][1](view, report),
    ]


def _report(project: Project, cluster_id: int) -> ClusterReport:
    """The last few are kept, since a reader pages through the same one."""
    show = project.memo("reports", lambda: lru_cache(4)(project.show), ["labels", edits.TABLE])
    return show(cluster_id)


def _summary(view: View, report: ClusterReport) -> list[Node]:
    project, cluster_id = view.project, report.cluster_id
    trends = project.trends(report.level)
    own = trends.clusters.filter(cluster_id=cluster_id).drop_nulls("trend").to_dicts()
    trend: Node = None
    if own:
        trend = [
            badge(own[0]["trend"]),
            f" {own[0]['recent'] / own[0]['dated']:.0%} of its papers are from "
            f"{trends.recent_from} "
            f"on, against {trends.recent_share:.0%} of the collection.",
        ]
    people = [entry(author_link(row), row["items"]) for row in report.authors.head(5).to_dicts()]
    about = {
        "Typical paper": paper_cell(report.representative),
        "Trend": trend,
        "Taxonomy": placement.summary(view, cluster_id),
        "Main authors": people and box("list", *people),
    }
    years = chart(
        "Papers per year", "By year of publication.", cluster_per_year(project, cluster_id, 230)
    )
    top = box("columns", card("About this cluster", facts(about)), years)
    parts = project.subdivision(cluster_id)
    if parts.height < 2:
        return [top, *_papers(view, report)]
    tiles = chart("What it divides into", _TILES, cluster_tiles(project, cluster_id, 380))
    return [top, tiles, card("Its clusters", _cluster_table(view, parts))]


def _papers(view: View, report: ClusterReport) -> list[Node]:
    absorbed = Column("absorbed", "Absorbed", meaning="Works that only this paper cites")
    columns = [YEAR, CITED_HERE, CITED_ANYWHERE, absorbed]
    listing = paper_table(view, "papers", report.papers, columns, clusters=report.level > 0)
    return [card("Papers", listing, hint="Most cited first.")]


def _references(view: View, report: ClusterReport) -> list[Node]:
    options = {"all": "All", "absorbed": "Absorbed only"}
    shown = view.choice("works", options)
    rows = report.references.filter("is_absorbed") if shown == "absorbed" else report.references
    columns = [
        YEAR,
        Column("citations", "Cited by its papers", bar=True),
        Column(
            "is_absorbed",
            "Belongs to it",
            lambda row: badge("absorbed") if row["is_absorbed"] else None,
        ),
    ]
    listing = paper_table(view, "references", rows, columns, nothing="No references to list")
    hint = "What its papers cite. A work without a record is absorbed if no other cluster cites it."
    return [card("References", listing, hint=hint, tools=switch(view, "works", options, shown))]


def _citers(view: View, report: ClusterReport) -> list[Node]:
    columns = [YEAR, Column("citations", "Citations to it", bar=True)]
    nothing = "No paper outside this cluster cites it"
    listing = paper_table(view, "citers", report.citers, columns, clusters=True, nothing=nothing)
    return [card("Who cites it", listing, hint="Papers of the collection outside this cluster.")]


def _authors(view: View, report: ClusterReport) -> list[Node]:
    columns = [
        AUTHOR,
        Column("items", "Items", bar=True),
        Column("records", "Papers"),
        Column("cited_works", "Absorbed works"),
    ]
    nothing = "Nobody has two items in this cluster"
    listing = table(view, "authors", report.authors, columns, find="name", nothing=nothing)
    hint = "The authors of two or more of its items: papers, and cited works that it absorbed."
    return [card("Its author cluster", listing, hint=hint)]


def _neighbours(view: View, report: ClusterReport) -> list[Node]:
    columns = [
        cluster_column(view),
        Column("share", "Share of ties", format=".0%", bar=True),
        Column("cites", "Citations to it"),
        Column("cited_by", "Citations from it"),
        Column("size", "Papers"),
    ]
    rows = view.project.neighbours(report.cluster_id)
    listing = table(view, "neighbours", rows, columns, nothing="Nothing ties it to another cluster")
    hint = (
        "Clusters of the same level, by the citations, references and words that they "
        "share with it."
    )
    return [card("Neighbours", listing, hint=hint)]


def _network(view: View, report: ClusterReport) -> list[Node]:
    hint = (
        "Its most cited papers, oldest at the top. A line leads up from a paper to one that it "
        "cites, unless a chain of other lines already does. Larger dots are cited more."
    )
    return [chart("Citation network", hint, citation_network(view.project, report.cluster_id))]


def _rename(sent: Submission) -> str:
    project, cluster_id = sent.project, sent.id("cluster")
    label = project.cluster(cluster_id)["label"]
    if label != sent.form.text("was"):
        raise InputError(f"This cluster has just been named “{label}” elsewhere. Reload the page.")
    project.rename_cluster(cluster_id, sent.form.text("label"))
    return sent.back.url()


_TABS: dict[str, tuple[str, Callable[[View, ClusterReport], list[Node]]]] = {
    "summary": ("Summary", _summary),
    "papers": ("Papers", _papers),
    "references": ("References", _references),
    "citers": ("Who cites it", _citers),
    "authors": ("Authors", _authors),
    "neighbours": ("Neighbours", _neighbours),
    "network": ("Citation network", _network),
}
ACTIONS = {"rename": _rename}
