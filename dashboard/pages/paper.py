"""One paper, or one work that is only cited."""

from dash import html

from bibclust.analyses.records.description import with_citations
from bibclust.analyses.records.paper import Paper
from bibclust.dashboard.components.listings import author_link, paper_link, paper_listing
from bibclust.dashboard.components.tables import Listing, table
from bibclust.dashboard.components.widgets import (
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
from bibclust.dashboard.view import View, address
from bibclust.project import Project

_MOST_AUTHORS = 50
_LISTS = {
    "citers": ("Cited by", "No paper of this collection cites it"),
    "references": ("References", "No references are known"),
    "absorbed": ("Cited only by this paper", "It absorbed no work"),
}


def draw(view: View) -> Node:
    doc_id = view.id("paper")
    paper = view.kept(Project.paper, doc_id)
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
    titles = {
        name: f"{title} ({len(getattr(paper, name)):,})"
        for name, (title, _) in _LISTS.items()
        if len(getattr(paper, name)) or name == "citers"
    }
    abstract = paper.abstract and card("Abstract", html.P(paper.abstract, className="prose"))
    return [
        heading(row["name"] or row["key"], byline(view, paper), *tools),
        figures(numbers),
        box("columns uneven", abstract, card("Details", _details(view, paper))),
        switch(view, "tab", titles, _tab(view, paper), "tabs"),
        _linked(view),
    ]


def byline(view: View, paper: Paper, most: int = _MOST_AUTHORS) -> list[Node]:
    names = [
        author_link(view, *pair) for pair in paper.authors["author_id", "name"].head(most).rows()
    ]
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


def _tab(view: View, paper: Paper) -> str:
    """By default the first list that is not empty."""
    return view.choice("tab", sorted(_LISTS, key=lambda name: not len(getattr(paper, name))))


@table
def _linked(view: View) -> Listing:
    paper = view.kept(Project.paper, view.id("paper"))
    name = _tab(view, paper)
    rows = with_citations(view.study, getattr(paper, name).to_frame())
    rows = rows.sort(
        rows["name"].is_not_null(), "local_citations", descending=True, maintain_order=True
    )
    return paper_listing(view, name, None, rows, clusters=True, nothing=_LISTS[name][1])
