"""The tables of papers and of clusters that many pages show."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from dash import html

from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, badge, cluster_link, link, outside_link

YEAR = Column("year", "Year", format="d", is_optional=True)
CITED_HERE = Column(
    "local_citations", "Cited here", meaning="Citations from this collection", is_optional=True
)
CITED_ANYWHERE = Column(
    "times_cited", "Cited in all", meaning="The source database's count", is_optional=True
)
TREND = Column("trend", "Trend", lambda row: row["trend"] and badge(row["trend"]))
PAPERS = Column("size", "Papers", bar=True)


def source_line(paper: Row, *more: object) -> str:
    """First author and venue, unless the paper's name is a reference that holds them already."""
    parts = [paper["first_author"], paper["venue"]] if paper["is_record"] else []
    return " · ".join(str(part) for part in [*parts, *more] if part)


def paper_link(paper: Row) -> Node:
    """A work of which only an id is known leads straight to its source."""
    if paper["name"] is None and paper["url"] and not paper["is_record"]:
        return outside_link(paper["doi"] or paper["key"], paper["url"])
    name = paper["name"] or paper["key"]
    text = name if len(name) <= 240 else name[:239] + "…"
    return link(text, address("/paper", paper=paper["doc_id"]), "title")


def paper_cell(paper: Row) -> Node:
    return [paper_link(paper), html.Small(source_line(paper)[:160])]


def paper_table(
    view: View,
    name: str,
    papers: pl.DataFrame,
    columns: Sequence[Column] = (YEAR, CITED_HERE, CITED_ANYWHERE),
    *,
    clusters: bool = False,
    **options: Any,
) -> Node:
    """`papers` has the columns of `Project.describe`. `clusters` adds each one's finest."""
    shown = [Column("name", "Paper", paper_cell), *columns]
    if clusters:
        shown.insert(1, cluster_column(view, "Cluster", "cluster"))
        options["widen"] = view.project.with_clusters
    options.setdefault("find", "name")
    return table(view, name, papers, shown, **options)


def cluster_column(view: View, title: str = "Cluster", label: str = "label") -> Column:
    def draw(row: Row) -> Node:
        if row["cluster_id"] is None:
            return None
        return cluster_link(view, row["cluster_id"], row[label])

    return Column(label, title, draw)


def main_cluster_column(view: View) -> Column:
    def draw(row: Row) -> Node:
        cluster_id = row["main_cluster_id"]
        if cluster_id is None:
            return None
        return cluster_link(view, cluster_id, view.project.cluster(cluster_id)["label"])

    return Column("main_cluster", "Main cluster", draw)


def author_link(row: Row) -> Node:
    if row["author_id"] is None:
        return html.Span(row["name"])
    return link(row["name"], address("/authors", author=row["author_id"]))


AUTHOR = Column("name", "Author", author_link)
