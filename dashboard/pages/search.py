"""Ranked search, and the guided search that goes down the tree."""

import polars as pl
from dash import html

from bibclust.analyses.records.description import with_citations
from bibclust.analyses.search.feedback import Feedback
from bibclust.dashboard.components.forms import button, field, query_form
from bibclust.dashboard.components.listings import CITED_HERE, YEAR, paper_link, paper_listing
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    Node,
    box,
    card,
    cluster_link,
    empty,
    entry,
    heading,
    link,
    switch,
)
from bibclust.dashboard.view import View, address
from bibclust.errors import InputError
from bibclust.project import Project

_TOP = 200
_TABS = {"ranked": "Ranked results", "guided": "Guided search"}
_SYNTAX = {
    "network*": "any ending",
    "-review": "without this word",
    "theory^2": "counts double",
    "author:Garfield": "by this author",
    "year:2010-": "from this year on",
}


def draw(view: View) -> Node:
    tab, like, within = view.choice("tab", _TABS), view.number("like"), view.number("within")
    label = "Words, a DOI, an abstract or a list of references"
    words = field(label, "q", view.text("q"), type="textarea", rows=1)
    url = address("/search", tab=view.text("tab"), like=like, within=within)
    parts = [query_form(url, words, button("Search"))]
    if like is not None:
        parts.append(_limit(view, "Similar to", paper_link(view.project.paper(like).facts), "like"))
    if within is not None and tab == "ranked":
        label = view.project.cluster(within)["label"]
        parts.append(_limit(view, "Only in", cluster_link(view, within, label), "within"))
    top = heading("Search", "Find papers by their words and by their citations.")
    return [top, card(None, *parts), switch(view, "tab", _TABS, tab, "tabs"), *_answer(view)]


def _limit(view: View, words: str, what: Node, name: str) -> Node:
    return html.P(
        [f"{words} ", what, " ", link("Remove", view.url(**{name: None}), "button small")]
    )


def _answer(view: View) -> list[Node]:
    if not view.text("q") and not view.text("like"):
        tips = [html.Span([html.Code(form), f" {meaning}"]) for form, meaning in _SYNTAX.items()]
        text = "Type a few words above. You can also use:"
        return [card(None, empty("What are you looking for?", text, box("tags", *tips)))]
    try:
        return _guided(view) if view.text("tab") == "guided" else _ranked(view)
    except InputError as error:
        return [card(None, empty("Nothing found", str(error)))]


def _asked(view: View) -> tuple[str, int | None, int | None]:
    return view.text("q"), view.number("like"), view.number("within")


def _search(project: Project, query: str, like: int | None, within: int | None) -> pl.DataFrame:
    return project.search(query, top=_TOP, like=like, cluster=within)


def _step(project: Project, query: str, like: int | None, within: int | None) -> Feedback:
    return project.feedback(query, within, like=like)


def _ranked(view: View) -> list[Node]:
    found = view.kept(_search, *_asked(view))
    counts = found.drop_nulls("cluster_id").group_by("cluster_id", "cluster_label").len()
    counts = counts.sort("len", "cluster_id", descending=[True, False]).head(10)
    entries = [entry(cluster_link(view, i, label), count) for i, label, count in counts.rows()]
    hint = "The clusters with the most results."
    where = card("Where they lie", box("list", *entries), hint=hint) if entries else None
    return [box("columns uneven ragged", _results(view), where)]


@table
def _results(view: View) -> Listing:
    if view.text("tab") == "guided":
        title, found = "Best matches in this cluster", view.kept(_step, *_asked(view)).recall(_TOP)
    else:
        title, found = "Best matches", view.kept(_search, *_asked(view))
    rows = with_citations(view.study, found["doc_id", "score"])
    columns, nothing = [YEAR, CITED_HERE, Heading("score", "Score", bar=True)], "No paper matches"
    return paper_listing(view, "results", title, rows, columns, find=None, nothing=nothing)


def _at(view: View, cluster_id: int | None) -> str:
    query, like, _ = _asked(view)
    return address("/search", q=query, like=like, tab="guided", within=cluster_id)


def _guided(view: View) -> list[Node]:
    above = view.kept(_step, *_asked(view)).path()["cluster_id", "label"].rows()
    path = [link(label, _at(view, i)) for i, label in [(None, "Whole collection"), *above]]
    results = _results(view) if view.text("within") else None
    return [html.Nav(path, className="trail"), _choices(view), results]


@table
def _choices(view: View) -> Listing | None:
    def choice(row: Row) -> Node:
        name = cluster_link(view, row["cluster_id"], row["label"], _at(view, row["cluster_id"]))
        return [html.Strong(name), html.Small(", ".join(row["terms"][:10]))]

    def typical(row: Row) -> Node:
        return link(row["representative"], address("/paper", paper=row["representative_id"]))

    rows = view.kept(_step, *_asked(view)).choices().drop("weights")
    columns = [
        Heading("label", "Cluster and its characteristic terms", choice),
        Heading("representative", "Typical paper", typical),
        Heading("size", "Papers"),
        Heading("score", "Match", bar=True),
    ]
    hint = "Choose the cluster nearest to what you mean. You may change the words at any step."
    return Listing("choices", "Where next?", rows, columns, hint, length=6) if rows.height else None
