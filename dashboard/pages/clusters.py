"""The cluster tree, and the card of one cluster."""

from functools import lru_cache

import polars as pl

from bibclust.analyses.clusters.cluster_report import ClusterReport
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, field, pop_up
from bibclust.dashboard.listings import (
    paper_table,
)
from bibclust.dashboard.pages.cluster_tabs import TABS, TILES, cluster_table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    card,
    chart,
    counted,
    empty,
    heading,
    level_switch,
    link,
    swatch,
    switch,
    year_span,
)
from bibclust.errors import InputError
from bibclust.project import Project, edits
from bibclust.project.figures.tree import cluster_tiles, colours_of


def draw(view: View) -> Node:
    cluster_id = view.number("cluster")
    return _tree(view) if cluster_id is None else _card(view, cluster_id)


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
        return [title, card(None, empty("There are no clusters", text, start), _unplaced(view))]
    level = view.level(project.tree.depth - 1)
    listing = cluster_table(view, project.clusters.filter(level=level))
    return [
        title,
        chart("The broadest clusters", TILES, cluster_tiles(project)),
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
    tab = view.choice("tab", TABS)
    return [
        heading(
            [swatch(colours_of(project)[cluster_id]), report.label],
            " · ".join(filter(None, lead)),
            link("Show on the map", address("/map", cluster=cluster_id), "button"),
            link("Search in it", address("/search", within=cluster_id), "button"),
            link("Export", address("/export", cluster=cluster_id), "button"),
            pop_up("Rename", rename),
            trail=[link("Clusters", "/clusters"), *trail],
        ),
        switch(view, "tab", {name: title for name, (title, _) in TABS.items()}, tab, "tabs"),
        *TABS[tab][1](view, report),
    ]


def _report(project: Project, cluster_id: int) -> ClusterReport:
    """The last few are kept, since a reader pages through the same one."""
    show = project.memo("reports", lambda: lru_cache(4)(project.show), ["labels", edits.TABLE])
    return show(cluster_id)


def _rename(sent: Submission) -> str:
    project, cluster_id = sent.project, sent.id("cluster")
    label = project.cluster(cluster_id)["label"]
    if label != sent.form.text("was"):
        raise InputError(f"This cluster has just been named “{label}” elsewhere. Reload the page.")
    project.rename_cluster(cluster_id, sent.form.text("label"))
    return sent.back.url()


ACTIONS = {"rename": _rename}
