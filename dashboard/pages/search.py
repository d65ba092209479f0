"""Ranked search, and the guided search that goes down the tree."""

import polars as pl
from dash import html

from bibclust.dashboard.forms import button, field, query_form
from bibclust.dashboard.listings import CITED_HERE, YEAR, paper_link, paper_table
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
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
from bibclust.errors import InputError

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
    kept = {name: view.text(name) or None for name in ("tab", "like", "within")}
    words = field(
        "Words, a DOI, an abstract or a list of references",
        "q",
        view.text("q"),
        type="textarea",
        rows=1,
    )
    form = query_form("/search", kept, words, button("Search"))
    limits = (
        []
        if like is None
        else [_limit(view, "Similar to", paper_link(view.project.paper(like).facts), "like")]
    )
    if within is not None and tab == "ranked":
        label = view.project.cluster(within)["label"]
        limits.append(_limit(view, "Only in", cluster_link(view, within, label), "within"))
    return [
        heading("Search", "Find papers by their words and by their citations."),
        card(None, form, *limits),
        switch(view, "tab", _TABS, tab, "tabs"),
        *_answer(view, tab, like, within),
    ]


def _limit(view: View, words: str, what: Node, name: str) -> Node:
    return html.P(
        [f"{words} ", what, " ", link("Remove", view.url(**{name: None}), "button small")]
    )


def _answer(view: View, tab: str, like: int | None, within: int | None) -> list[Node]:
    query = view.text("q")
    if not query and like is None:
        tips = [html.Span([html.Code(form), f" {meaning}"]) for form, meaning in _SYNTAX.items()]
        text = "Type a few words above. You can also use:"
        return [card(None, empty("What are you looking for?", text, box("tags", *tips)))]
    try:
        if tab == "guided":
            return _guided(view, query, like, within)
        return _ranked(view, view.project.search(query, top=_TOP, like=like, cluster=within))
    except InputError as error:
        return [card(None, empty("Nothing found", str(error)))]


def _ranked(view: View, found: pl.DataFrame) -> list[Node]:
    counts = found.drop_nulls("cluster_id").group_by("cluster_id", "cluster_label").len()
    counts = counts.sort("len", "cluster_id", descending=[True, False]).head(10)
    entries = [entry(cluster_link(view, i, label), count) for i, label, count in counts.rows()]
    where = card(
        "Where they lie", box("list", *entries), hint="The clusters with the most results."
    )
    return [
        box(
            "columns uneven ragged",
            _results(view, "Best matches", found),
            where if entries else None,
        )
    ]


def _results(view: View, title: str, found: pl.DataFrame) -> Node:
    rows = view.project.describe(found["doc_id", "score"])
    columns = [YEAR, CITED_HERE, Column("score", "Score", bar=True)]
    return card(
        title, paper_table(view, "results", rows, columns, find=None, nothing="No paper matches")
    )


def _guided(view: View, query: str, like: int | None, node: int | None) -> list[Node]:
    step = view.project.feedback(query, node, like=like)

    def at(cluster_id: int | None) -> str:
        return address("/search", q=query, like=like, tab="guided", within=cluster_id)

    def choice(row: Row) -> Node:
        name = cluster_link(view, row["cluster_id"], row["label"], at(row["cluster_id"]))
        return [html.Strong(name), html.Small(", ".join(row["terms"][:10]))]

    def typical(row: Row) -> Node:
        return link(row["representative"], address("/paper", paper=row["representative_id"]))

    path = [link(label, at(i)) for i, label in step.path()["cluster_id", "label"].rows()]
    parts = [html.Nav([link("Whole collection", at(None)), *path], className="trail")]
    if (choices := step.choices().drop("weights")).height:
        columns = [
            Column("label", "Cluster and its characteristic terms", choice),
            Column("representative", "Typical paper", typical),
            Column("size", "Papers"),
            Column("score", "Match", bar=True),
        ]
        hint = (
            "Choose the cluster that is nearest to what you mean. You may change the words "
            "at any step."
        )
        parts.append(
            card("Where next?", table(view, "choices", choices, columns, length=6), hint=hint)
        )
    if node is not None:
        parts.append(_results(view, "Best matches in this cluster", step.recall(_TOP)))
    return parts
