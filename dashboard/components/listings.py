"""The columns and cells, of papers, clusters and authors, that many pages show."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import polars as pl
from dash import html

from bibclust.analyses.clusters.hierarchy import with_clusters
from bibclust.dashboard.components.tables import Heading, Listing, Row
from bibclust.dashboard.components.widgets import Node, badge, cluster_link, link, outside_link
from bibclust.dashboard.view import View, address

YEAR = Heading("year", "Year", format="d", is_optional=True)
CITED_HERE = Heading(
    "local_citations", "Cited here", meaning="Citations from this collection", is_optional=True
)
CITED_ANYWHERE = Heading(
    "times_cited", "Cited in all", meaning="The source database's count", is_optional=True
)
MEAN_YEAR = Heading("mean_year", "Mean year", format=".0f")
TREND = Heading("trend", "Trend", lambda row: row["trend"] and badge(row["trend"]))
SIZE = Heading("size", "Papers", bar=True)
PAPERS = Heading("papers", "Papers", bar=True)


def dotted(*parts: object) -> str:
    """Those of the parts that are known, in one line."""
    return " · ".join(str(part) for part in parts if part)


def source_line(paper: Row, *more: object) -> str:
    """First author and venue, unless the paper's name is a reference that holds them already."""
    parts = [paper["first_author"], paper["venue"]] if paper["is_record"] else []
    return dotted(*parts, *more)


def paper_link(paper: Row) -> Node:
    """A work of which only an id is known leads straight to its source."""
    if paper["name"] is None and paper["url"] and not paper["is_record"]:
        return outside_link(paper["doi"] or paper["key"], paper["url"])
    name = paper["name"] or paper["key"]
    text = name if len(name) <= 240 else name[:239] + "…"
    return link(text, address("/paper", paper=paper["doc_id"]), "title")


def paper_cell(paper: Row) -> Node:
    return [paper_link(paper), html.Small(source_line(paper)[:160])]


def paper_listing(
    view: View,
    name: str,
    title: str | None,
    papers: pl.DataFrame,
    columns: Sequence[Heading] = (YEAR, CITED_HERE, CITED_ANYWHERE),
    *,
    clusters: bool = False,
    **options: Any,
) -> Listing:
    """`papers` has the columns of `with_citations`. `clusters` adds each one's finest."""
    shown = [Heading("name", "Paper", paper_cell), *columns]
    if clusters:
        shown.insert(1, cluster_column(view, "cluster"))
        options["widen"] = partial(with_clusters, view.study)
    options.setdefault("find", "name")
    return Listing(name, title, papers, shown, **options)


def cluster_column(view: View, label: str = "label") -> Heading:
    def draw(row: Row) -> Node:
        cluster_id = row["cluster_id"]
        return None if cluster_id is None else cluster_link(view, cluster_id, row[label])

    return Heading(label, "Cluster", draw)


def author_address(view: View, author_id: int) -> str:
    """By the id that lasts, so that a bookmark keeps to its person."""
    return address("/authors", author=view.project.corpus.authors["person_id"][author_id])


def author_link(view: View, author_id: int | None, name: str) -> Node:
    return name if author_id is None else link(name, author_address(view, author_id))


def author_column(view: View) -> Heading:
    return Heading("name", "Author", lambda row: author_link(view, row["author_id"], row["name"]))
