"""One paper, or one work that is only cited."""

from dash import html

from bibclust.analyses.collection.paper import Paper
from bibclust.dashboard.listings import author_link, paper_link, paper_table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import (
    Node,
    box,
    card,
    cluster_link,
    facts,
    figures,
    heading,
    link,
    note,
    outside_link,
    switch,
)
from bibclust.errors import InputError

_MOST_AUTHORS = 50


def draw(view: View) -> Node:
    doc_id = view.number("paper")
    if doc_id is None:
        raise InputError("The address names no paper.")
    paper = view.project.paper(doc_id)
    row, is_record = paper.facts, paper.facts["is_record"]
    tools = [row["url"] and outside_link("Open at the source", row["url"], "button")]
    if is_record:
        tools.append(link("Show on the map", address("/map", paper=doc_id), "button"))
        tools.append(link("Find similar papers", address("/search", like=doc_id), "button"))
    numbers = {
        "Year": row["year"] and str(row["year"]),
        "Cited in this collection": len(paper.citers),
        "Cited in all": row["times_cited"],
        "References": len(paper.references) if is_record else None,
    }
    abstract = paper.abstract and card("Abstract", html.P(paper.abstract, className="prose"))
    return [
        heading(row["name"] or row["key"], byline(paper), *tools),
        figures(numbers),
        box("columns uneven", abstract, card("Details", _details(view, paper))),
        *_linked(view, paper),
    ]


def byline(paper: Paper, most: int = _MOST_AUTHORS) -> list[Node]:
    names = [author_link(row) for row in paper.authors.head(most).iter_rows(named=True)]
    rest = paper.authors.height - len(names)
    joined = [part for name in names for part in ("; ", name)][1:]
    return [*joined, f" and {rest:,} more"] if rest else joined


def _details(view: View, paper: Paper) -> Node:
    row = paper.facts
    pages = "–".join(filter(None, [row["first_page"], row["last_page"]])) or row["article_number"]
    issue = row["issue"] and f"({row['issue']})"
    place = [row["venue"], "".join(filter(None, [row["volume"], issue])), pages]
    distinct = paper.clusters.unique(["label", "size"], keep="last", maintain_order=True)
    clusters = [cluster_link(view, *pair) for pair in distinct["cluster_id", "label"].rows()]
    keywords = [link(word, address("/search", q=word)) for word in paper.keywords[:40]]
    host = None if paper.absorbed_by is None else view.project.paper(paper.absorbed_by).facts
    return facts(
        {
            "Published in": ", ".join(filter(None, place)),
            "Type": row["type"] if row["is_record"] else "Known only from reference lists",
            "DOI": row["doi"],
            "Id": row["key"] if row["is_record"] else None,
            "Clusters": box("list", *clusters) if clusters else note("In no cluster"),
            "Absorbed by": host and paper_link(host),
            "Keywords": keywords and box("tags", *keywords),
        }
    )


def _linked(view: View, paper: Paper) -> list[Node]:
    lists = {
        "citers": ("Cited by", paper.citers, "No paper of this collection cites it"),
        "references": ("References", paper.references, "No references are known"),
        "absorbed": ("Cited only by this paper", paper.absorbed, "It absorbed no work"),
    }
    titles = {
        name: f"{title} ({len(ids):,})"
        for name, (title, ids, _) in lists.items()
        if len(ids) or name == "citers"
    }
    name = view.choice("tab", sorted(titles, key=lambda name: not len(lists[name][1])))
    _, ids, nothing = lists[name]
    rows = view.project.describe(ids.to_frame())
    rows = rows.sort(
        rows["name"].is_not_null(), "local_citations", descending=True, maintain_order=True
    )
    listing = paper_table(view, name, rows, clusters=True, nothing=nothing)
    return [switch(view, "tab", titles, name, "tabs"), card(None, listing)]
