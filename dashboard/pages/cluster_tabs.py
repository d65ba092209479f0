"""The tabs of a cluster's card."""

from collections.abc import Callable

import polars as pl

from bibclust.analyses.clusters.cluster_report import ClusterReport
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
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import (
    Node,
    badge,
    box,
    card,
    chart,
    entry,
    facts,
    switch,
)
from bibclust.project.figures.networks import citation_network
from bibclust.project.figures.time import cluster_per_year
from bibclust.project.figures.tree import cluster_tiles

TILES = "Tiles are sized by their number of papers. Click one to go into it."


def cluster_table(view: View, clusters: pl.DataFrame) -> Node:
    trends = view.project.trends(clusters["level"][0]).clusters
    rows = clusters.join(trends["cluster_id", "mean_year", "trend"], on="cluster_id", how="left")
    rows = rows.sort("size", "cluster_id", descending=[True, False])
    columns = [cluster_column(view), PAPERS, Column("mean_year", "Mean year", format=".0f"), TREND]
    return table(view, "clusters", rows, columns, find="label")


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
    writers = [row for row in report.authors.head(5).to_dicts() if row["records"]]
    people = [entry(author_link(row), row["records"]) for row in writers]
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
    tiles = chart("What it divides into", TILES, cluster_tiles(project, cluster_id, 380))
    return [top, tiles, card("Its clusters", cluster_table(view, parts))]


def _papers(view: View, report: ClusterReport) -> list[Node]:
    absorbed = Column(
        "absorbed", "Absorbed", meaning="Works that only this paper cites", is_optional=True
    )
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
    network = citation_network(view.project, report.cluster_id)
    return [chart("Citation network", hint, network, width=820)]


TABS: dict[str, tuple[str, Callable[[View, ClusterReport], list[Node]]]] = {
    "summary": ("Summary", _summary),
    "papers": ("Papers", _papers),
    "references": ("References", _references),
    "citers": ("Who cites it", _citers),
    "authors": ("Authors", _authors),
    "neighbours": ("Neighbours", _neighbours),
    "network": ("Citation network", _network),
}
