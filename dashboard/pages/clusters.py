"""The cluster tree, and the card of one cluster."""

import polars as pl

from bibclust.analyses.clusters.contents import ClusterReport
from bibclust.analyses.clusters.figures import colours_of
from bibclust.analyses.clusters.hierarchy import subdivision
from bibclust.analyses.records.description import with_citations
from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.forms import action_form, button, field, pop_up
from bibclust.dashboard.components.listings import (
    CITED_ANYWHERE,
    CITED_HERE,
    MEAN_YEAR,
    SIZE,
    TREND,
    YEAR,
    author_column,
    author_link,
    cluster_column,
    dotted,
    paper_cell,
    paper_listing,
)
from bibclust.dashboard.components.tables import Heading, Listing, table
from bibclust.dashboard.components.widgets import (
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
    tabs,
    year_span,
)
from bibclust.dashboard.pages import taxonomy
from bibclust.dashboard.view import View, address
from bibclust.errors import InputError
from bibclust.project import Project

_CLICK = "Click one to go into it."


def draw(view: View) -> Node:
    return _card(view) if view.text("cluster") else _tree(view)


def _tree(view: View) -> Node:
    project = view.project
    lead = (
        "Papers that cite the same works and use the same words, from broad fields to small topics."
    )
    if not project.memberships["is_primary"].all():
        lead += " A paper may be in several."
    title = heading("Clusters", lead)
    if project.clusters.is_empty():
        text = "Nothing relates one record to another. Add records, or an export with references."
        start = link("Add records", "/import?tab=add", "button primary")
        return [title, card(None, empty("There are no clusters", text, start)), _unplaced(view)]
    tiles = chart(view, "tree", "The broadest clusters", _CLICK)
    return [title, tiles, _clusters(view), _unplaced(view)]


@table
def _clusters(view: View) -> Listing:
    """The parts of the cluster that the address names, or else those of a level."""
    project = view.project
    if view.text("cluster"):
        title, rows, tools = "Its clusters", subdivision(project.study, view.id("cluster")), None
    else:
        level = view.level(project.tree.depth - 1)
        title, rows = "All clusters of a level", project.clusters.filter(level=level)
        tools = level_switch(view, level)
    trends = project.trends(rows["level"][0]).clusters["cluster_id", "mean_year", "trend"]
    rows = rows.join(trends, on="cluster_id", how="left")
    rows = rows.sort("size", "cluster_id", descending=[True, False])
    columns = [cluster_column(view), SIZE, MEAN_YEAR, TREND]
    return Listing("clusters", title, rows, columns, tools=tools, find="label")


@table
def _unplaced(view: View) -> Listing | None:
    if not view.project.info()["unplaced"]:
        return None
    rows = view.kept(_unplaced_records)
    hint = "Nothing relates these records to another, so they are in no cluster."
    return paper_listing(view, "unplaced", "Unplaced records", rows, hint=hint, length=5)


def _unplaced_records(project: Project) -> pl.DataFrame:
    return with_citations(project.study, project.unplaced.select("doc_id"))


def _report(view: View) -> ClusterReport:
    return view.kept(Project.show, view.id("cluster"))


def _card(view: View) -> Node:
    report, cluster_id = _report(view), view.id("cluster")
    above = report.ancestors.filter(pl.col("size") > report.size)
    above = above.unique("size", keep="first", maintain_order=True)["cluster_id", "label"]
    trail = [link(label, address("/clusters", cluster=i)) for i, label in above.rows()]
    years = year_span(report.papers["year"].min(), report.papers["year"].max())
    hint = "Leave it empty to restore the automatic one."
    name = field("Name", "label", report.label, hint, maxLength=200)
    rename = action_form(
        view, _rename, name, button("Save the name"), cluster=cluster_id, was=report.label
    )
    top = heading(
        [swatch(colours_of(view.study)[cluster_id]), report.label],
        dotted(counted(report.size, "paper"), years, f"cluster {cluster_id}, level {report.level}"),
        link("Show on the map", address("/map", cluster=cluster_id), "button"),
        link("Search in it", address("/search", within=cluster_id), "button"),
        link("Export", address("/export", cluster=cluster_id), "button"),
        pop_up("Rename", rename),
        trail=[link("Clusters", "/clusters"), *trail],
    )
    options = {
        "summary": ("Summary", _summary),
        "papers": ("Papers", _papers),
        "references": ("References", _references),
        "citers": ("Who cites it", _citers),
        "authors": ("Authors", _authors),
        "neighbours": ("Neighbours", _neighbours),
        "network": ("Citation network", _network),
    }
    return [top, *tabs(view, options)]


def _summary(view: View) -> Node:
    project, report, cluster_id = view.project, _report(view), view.id("cluster")
    writers = report.authors.head(5).filter(pl.col("records") > 0)["author_id", "name", "records"]
    people = [entry(author_link(view, i, name), count) for i, name, count in writers.rows()]
    about = {
        "Typical paper": paper_cell(report.representative),
        "Trend": _trend(view, report),
        "Taxonomy": taxonomy.placement_line(view, cluster_id),
        "Main authors": people and box("list", *people),
    }
    years = chart(view, "cluster-years", "Papers per year", cluster_id=cluster_id, height=230)
    top = box("columns", card("About this cluster", facts(about)), years)
    if subdivision(project.study, cluster_id).height < 2:
        return [top, _papers(view)]
    tiles = chart(view, "tree", "What it divides into", _CLICK, cluster_id=cluster_id, height=380)
    return [top, tiles, _clusters(view)]


def _trend(view: View, report: ClusterReport) -> Node:
    trends = view.project.trends(report.level)
    own = trends.clusters.filter(cluster_id=report.cluster_id).drop_nulls("trend")
    if own.is_empty():
        return None
    trend, recent, dated = own["trend", "recent", "dated"].row(0)
    return [
        badge(trend),
        f" {recent / dated:.0%} of its papers are from {trends.recent_from} on, against "
        f"{trends.recent_share:.0%} of the collection.",
    ]


@table
def _papers(view: View) -> Listing:
    report, meaning = _report(view), "Works that only this paper cites"
    absorbed = Heading("absorbed", "Absorbed", meaning=meaning, is_optional=True)
    columns, hint = [YEAR, CITED_HERE, CITED_ANYWHERE, absorbed], "Most cited first."
    return paper_listing(
        view, "papers", "Papers", report.papers, columns, clusters=report.level > 0, hint=hint
    )


@table
def _references(view: View) -> Listing:
    options = {"all": "All", "absorbed": "Absorbed only"}
    shown, rows = view.choice("works", options), _report(view).references
    columns = [
        YEAR,
        Heading("citations", "Cited by its papers", bar=True),
        Heading("is_absorbed", "Belongs to it", lambda r: r["is_absorbed"] and badge("absorbed")),
    ]
    return paper_listing(
        view,
        "references",
        "References",
        rows.filter("is_absorbed") if shown == "absorbed" else rows,
        columns,
        hint="What its papers cite. A work without a record is absorbed if no other cluster "
        "cites it.",
        tools=switch(view, "works", options, shown),
        nothing="No references to list",
    )


@table
def _citers(view: View) -> Listing:
    return paper_listing(
        view,
        "citers",
        "Who cites it",
        _report(view).citers,
        [YEAR, Heading("citations", "Citations to it", bar=True)],
        clusters=True,
        hint="Papers of the collection outside this cluster.",
        nothing="No paper outside this cluster cites it",
    )


@table
def _authors(view: View) -> Listing:
    columns = [
        author_column(view),
        Heading("items", "Items", bar=True),
        Heading("records", "Papers"),
        Heading("cited_works", "Absorbed works"),
    ]
    hint = "The authors of two or more of its items: papers, and cited works that it absorbed."
    rows, nothing = _report(view).authors, "Nobody has two items in this cluster"
    return Listing(
        "authors", "Its author cluster", rows, columns, hint, find="name", nothing=nothing
    )


@table
def _neighbours(view: View) -> Listing:
    columns = [
        cluster_column(view),
        Heading("share", "Share of ties", format=".0%", bar=True),
        Heading("cites", "Citations to it"),
        Heading("cited_by", "Citations from it"),
        Heading("size", "Papers"),
    ]
    rows = view.project.neighbours(view.id("cluster"))
    hint = "Clusters of the same level, by the citations, references and words they share with it."
    nothing = "Nothing ties it to another cluster"
    return Listing("neighbours", "Neighbours", rows, columns, hint, nothing=nothing)


def _network(view: View) -> Node:
    more = (
        "A line is left out if a chain of others makes the same link. Larger dots are cited more."
    )
    cluster_id = view.id("cluster")
    return chart(
        view, "cluster-network", "Citation network", more, cluster_id=cluster_id, width=820
    )


@action
def _rename(sent: Submission) -> str:
    project, cluster_id = sent.project, sent.form.id("cluster")
    label = project.cluster(cluster_id)["label"]
    if label != sent.form.text("was"):
        raise InputError(f"This cluster has just been named “{label}” elsewhere. Reload the page.")
    project.rename_cluster(cluster_id, sent.form.text("label"))
    return sent.back.url()
