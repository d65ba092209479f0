"""The table of authors, their communities, one person's profile, and correcting who is who."""

from dataclasses import replace
from typing import Literal
from urllib.parse import quote

import polars as pl
from dash import html

from bibclust.analyses.authors.author_profile import AuthorProfile
from bibclust.analyses.authors.impact import BASIS_WORDS
from bibclust.analyses.clusters.hierarchy import with_clusters
from bibclust.analyses.drawing import surname
from bibclust.analyses.trends.figures import year_bars
from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.forms import action_form, button, drop_zone, search_box, tick
from bibclust.dashboard.components.listings import (
    CITED_HERE,
    PAPERS,
    author_address,
    author_column,
    author_link,
    cluster_column,
    dotted,
    paper_listing,
    source_line,
)
from bibclust.dashboard.components.tables import Heading, Listing, Row, matching, table
from bibclust.dashboard.components.widgets import (
    Node,
    box,
    card,
    chart,
    cluster_link,
    counted,
    empty,
    figure_card,
    figures,
    heading,
    level_switch,
    link,
    note,
    outside_link,
    tabs,
    year_span,
)
from bibclust.dashboard.pages import decisions
from bibclust.dashboard.view import View
from bibclust.errors import InputError
from bibclust.ingest.authors import find_person
from bibclust.project import Project

_MOST_NAMESAKES = 12
_MOST_PAPERS = 150


def draw(view: View) -> Node:
    if view.text("author"):
        return _person(view)
    lead = "Everyone who wrote a paper of this collection. All figures are for these papers alone."
    title = heading("Authors", lead)
    if view.project.authors.is_empty():
        return [title, card(None, empty("There are no authors", "The records name none."))]
    options = {
        "people": ("People", _everyone),
        "coauthorship": ("Who writes together", _communities),
        "citations": ("Who cites alike", _communities),
        "corrections": ("Corrections", _corrections),
    }
    return [title, *tabs(view, options)]


def _ranked(project: Project) -> pl.DataFrame:
    return project.authors.sort("papers", "local_citations", descending=True, maintain_order=True)


def _main_cluster_column(view: View) -> Heading:
    def cell(row: Row) -> Node:
        if (cluster_id := row["main_cluster_id"]) is None:
            return None
        return cluster_link(view, cluster_id, view.project.cluster(cluster_id)["label"])

    return Heading("main_cluster", "Main cluster", cell)


@table
def _everyone(view: View) -> Listing:
    known = [
        CITED_HERE,
        Heading("global_citations", "Cited in all", meaning="The source database's counts"),
        Heading("h_index", "h-index", meaning="By citations from this collection"),
        Heading("mncs", "Citation score", meaning="1 is the average of the same cluster and year"),
        Heading("first_year", "First year", format="d"),
        Heading("last_year", "Last year", format="d"),
    ]
    columns = [author_column(view), _main_cluster_column(view), PAPERS]
    columns += [replace(column, is_optional=True) for column in known]
    hint = (
        "Click a heading to sort. The citation score compares each paper with those of its cluster "
        f"and year, by {BASIS_WORDS[view.project.impact_basis]}; 1 is average."
    )
    return Listing("authors", None, view.kept(_ranked), columns, hint, length=20, find="name")


def _communities(view: View) -> Node:
    return [_members(view), _all_communities(view)]


@table
def _all_communities(view: View) -> Listing:
    def community(row: Row) -> Node:
        return link(row["label"], view.url(community=row["community_id"], **{"members.page": None}))

    columns = [
        Heading("label", "Most published members", community),
        _main_cluster_column(view),
        Heading("size", "People"),
    ]
    rows = view.project.author_communities(_relation(view)).communities.filter(level=0)
    rows = rows.sort("size", descending=True, maintain_order=True)
    hint = {
        "coauthorship": "People who write with each other more than with anyone else.",
        "citations": "People whose papers cite, and are cited by, the same works.",
    }[_relation(view)]
    nothing = "Nothing ties one author to another"
    return Listing("communities", "Communities", rows, columns, hint, find="label", nothing=nothing)


def _relation(view: View) -> Literal["citations", "coauthorship"]:
    return "citations" if view.text("tab") == "citations" else "coauthorship"


@table
def _members(view: View) -> Listing | None:
    found, chosen = view.project.author_communities(_relation(view)), view.number("community")
    if chosen not in found.communities["community_id"]:
        return None
    people = view.project.authors[found.members.filter(community_id=chosen)["author_id"]]
    people = people.sort("papers", descending=True, maintain_order=True)
    columns = [author_column(view), Heading("papers", "Papers"), CITED_HERE]
    return Listing("members", f"The community of {people['name'][0]}", people, columns)


def _profile(view: View) -> AuthorProfile:
    """The address has the person's lasting id, or else their present `author_id`."""
    named = view.text("author")
    author_id = view.id("author") if named.isdecimal() else view.kept(_author_id, named)
    return view.kept(Project.author, author_id)


def _author_id(project: Project, person_id: str) -> int:
    author_id = find_person(project.corpus, person_id)
    if author_id is None or author_id >= project.authors.height:
        raise InputError(f"No author of this project has the id “{person_id[:40]}”.")
    return author_id


def _person(view: View) -> Node:
    profile = _profile(view)
    row = profile.statistics
    view = view.having(author=view.project.corpus.authors["person_id"][profile.author_id])
    numbers = {
        "Papers": row["papers"],
        "Years": year_span(row["first_year"], row["last_year"]),
        "Cited here": row["local_citations"],
        "Cited in all": row["global_citations"],
        "h-index here": row["h_index"],
        "Citation score": None if row["mncs"] is None else f"{row['mncs']:.2f}",
        "Co-authors": row["coauthors"],
    }
    orcid = row["orcid"] and outside_link(
        "ORCID", f"https://orcid.org/{quote(row['orcid'], safe='')}", "button"
    )
    places = dotted(*profile.institutions["institution"].head(3))
    top = heading(profile.name, places, orcid, trail=[link("Authors", "/authors")])
    options = {
        "papers": ("Papers", _output),
        "clusters": ("Clusters", _clusters),
        "coauthors": ("Co-authors", _network),
        "correct": ("Merge or split", _correcting),
    }
    return [top, figures(numbers), *tabs(view, options)]


def _output(view: View) -> Node:
    years = _profile(view).years
    bars = figure_card("Papers per year", "By year of publication.", year_bars(years, height=150))
    return [bars if years.height > 2 else None, _papers(view)]


@table
def _papers(view: View) -> Listing:
    rows = _profile(view).papers.drop("cluster_id")
    return paper_listing(view, "papers", "Papers", rows, clusters=True, hint="Most cited first.")


@table
def _clusters(view: View) -> Listing:
    return Listing(
        "clusters",
        "Where this person publishes",
        _profile(view).clusters.filter(level=view.level(0)),
        [cluster_column(view), PAPERS],
        tools=level_switch(view, view.level(0)),
        nothing="No paper is in a cluster",
    )


def _network(view: View) -> Node:
    lines = "Lines join people with papers in common, darker for more."
    network = chart(
        view, "coauthors", "Co-author network", lines, author_id=_profile(view).author_id
    )
    return box("columns uneven", network, _coauthors(view))


@table
def _coauthors(view: View) -> Listing:
    rows = _profile(view).coauthors.sort("papers", descending=True, maintain_order=True)
    columns = [author_column(view), Heading("papers", "Shared papers", bar=True)]
    return Listing(
        "coauthors", "Co-authors", rows, columns, length=10, find="name", nothing="No co-authors"
    )


def _correcting(view: View) -> Node:
    profile = _profile(view)
    written = profile.spellings["name", "papers"].head(12).rows()
    spellings = "; ".join(f"{name} ({count})" for name, count in written)
    text = f"Written as {spellings}. Corrections are kept when you add records or cluster again."
    return [note(text), box("columns ragged", _merging(view, profile), _splitting(view, profile))]


def _merging(view: View, profile: AuthorProfile) -> Node:
    wanted = view.text("who") or surname(profile.name)
    others = view.project.authors.filter(
        matching("name", wanted), pl.col("author_id") != profile.author_id
    )
    others = others.sort("papers", descending=True, maintain_order=True).head(_MOST_NAMESAKES)
    choices = html.Fieldset([_namesake(view, row) for row in others.to_dicts()], className="long")
    form = action_form(view, _merge, choices, button("Merge"), author=profile.author_id)
    return card(
        "The same person under another name",
        search_box(view, "who", "Find another author", wanted),
        form if others.height else empty("No other author has that name"),
        hint="Tick the authors who are this person.",
    )


def _namesake(view: View, row: Row) -> Node:
    cluster = row["main_cluster_id"]
    about = dotted(
        counted(row["papers"], "paper"),
        year_span(row["first_year"], row["last_year"]),
        None if cluster is None else view.project.cluster(cluster)["label"],
    )
    name = html.Span([row["name"], " ", author_link(view, row["author_id"], "profile")])
    return tick(name, "other", row["author_id"], False, about)


def _splitting(view: View, profile: AuthorProfile) -> Node:
    def choice(row: Row) -> Node:
        about = source_line(row, row["year"], row["cluster"])
        return tick(row["name"] or row["key"], "paper", row["doc_id"], False, about)

    title, count = "Papers by someone else", profile.papers.height
    if count < 2:
        return card(title, empty("There is only one paper"))
    papers = profile.papers.filter(matching("name", view.text("paper.find")))
    papers = papers.sort("cluster_id", "year", "doc_id").head(_MOST_PAPERS)
    choices = list(map(choice, with_clusters(view.study, papers).to_dicts()))
    boxes = html.Fieldset(choices, className="long")
    form = action_form(view, _split, boxes, button("Split off"), author=profile.author_id)
    finder = search_box(view, "paper.find", "Find a paper") if count > _MOST_PAPERS else None
    return card(title, finder, form, hint="Tick the papers of a namesake. They go to a new author.")


def _corrections(view: View) -> Node:
    zone = drop_zone("Drop a file of corrections here", "A table of name, same_as and records.")
    hint = "Merge or split single people from their profiles."
    many = card("Many at once", action_form(view, _correct, zone, button("Apply them")), hint=hint)
    return [many, decisions.listing(view.having(kind="correction"))]


@action
def _correct(sent: Submission) -> str:
    sent.project.correct_authors(sent.uploaded()[0])
    return sent.back.url()


@action
def _merge(sent: Submission) -> str:
    if not sent.ids("other"):
        raise InputError("Tick at least one author to merge.")
    merged = sent.project.merge_authors([sent.form.id("author"), *sent.ids("other")])
    return author_address(sent.form, merged)


@action
def _split(sent: Submission) -> str:
    if not sent.ids("paper"):
        raise InputError("Tick at least one paper to split off.")
    namesake = sent.project.split_author(sent.form.id("author"), sent.ids("paper"))
    return author_address(sent.form, namesake)
