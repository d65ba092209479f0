"""Correcting who is who: merging authors who are one person, and splitting one who is several."""

import polars as pl
from dash import html

from bibclust.analyses.authors.author_profile import AuthorProfile
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, drop_zone, search_box, tick
from bibclust.dashboard.listings import source_line
from bibclust.dashboard.tables import Column, Row, matching, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, box, card, counted, empty, link, note, year_span
from bibclust.errors import InputError
from bibclust.project.figures.style import surname

_MOST_NAMESAKES = 12
_MOST_PAPERS = 150


def draw(view: View, profile: AuthorProfile) -> list[Node]:
    spellings = "; ".join(
        f"{name} ({count})" for name, count in profile.spellings["name", "papers"].head(12).rows()
    )
    return [
        note(
            f"Written as {spellings}. Corrections are kept when you add records or cluster again."
        ),
        box("columns ragged", _merging(view, profile), _splitting(view, profile)),
    ]


def _form(view: View, action: str, profile: AuthorProfile, choices: list[Node], label: str) -> Node:
    fixed = {"author": profile.author_id, "people": view.workspace.people_edition}
    return action_form(
        view, action, html.Fieldset(choices, className="long"), button(label), **fixed
    )


def _merging(view: View, profile: AuthorProfile) -> Node:
    wanted = view.text("who") or surname(profile.name)
    others = view.project.authors.filter(
        matching("name", wanted), pl.col("author_id") != profile.author_id
    )
    others = others.sort("papers", descending=True, maintain_order=True).head(_MOST_NAMESAKES)
    choices = [_namesake(view, row) for row in others.iter_rows(named=True)]
    kept = {"author": profile.author_id, "tab": "correct"}
    return card(
        "The same person under another name",
        search_box("/authors", "who", wanted, "Find another author", kept),
        _form(view, "merge", profile, choices, "Merge")
        if choices
        else empty("No other author has that name"),
        hint="Tick the authors who are this person.",
    )


def _namesake(view: View, row: Row) -> Node:
    cluster = row["main_cluster_id"]
    about = [
        counted(row["papers"], "paper"),
        year_span(row["first_year"], row["last_year"]),
        None if cluster is None else view.project.cluster(cluster)["label"],
    ]
    name = html.Span(
        [row["name"], " ", link("profile", address("/authors", author=row["author_id"]))]
    )
    return tick(name, "other", row["author_id"], False, " · ".join(filter(None, about)))


def _splitting(view: View, profile: AuthorProfile) -> Node:
    title = "Papers by someone else"
    if profile.papers.height < 2:
        return card(title, empty("There is only one paper"))
    papers = profile.papers.filter(matching("name", view.text("paper.find")))
    papers = view.project.with_clusters(
        papers.sort("cluster_id", "year", "doc_id").head(_MOST_PAPERS)
    )
    choices = [
        tick(
            row["name"] or row["key"],
            "paper",
            row["doc_id"],
            False,
            source_line(row, row["year"], row["cluster"]),
        )
        for row in papers.iter_rows(named=True)
    ]
    kept = {"author": profile.author_id, "tab": "correct"}
    is_long = profile.papers.height > _MOST_PAPERS
    finder = (
        search_box("/authors", "paper.find", view.text("paper.find"), "Find a paper", kept)
        if is_long
        else None
    )
    hint = "Tick the papers of a namesake. They go to a new author."
    return card(title, finder, _form(view, "split", profile, choices, "Split off"), hint=hint)


def listing(view: View) -> Node:
    """All corrections so far, each with a way back."""

    def undo(row: Row) -> Node:
        fixed = {"number": row["number"], "people": view.workspace.people_edition}
        return action_form(view, "withdraw", button("Undo", "small"), **fixed)

    columns = [
        Column("name", "Name"),
        Column("same_as", "Is the same as"),
        Column("records", "On the papers", lambda row: "; ".join((row["records"] or [])[:5])),
        Column("problem", "Problem", is_optional=True),
        Column("undo", "", undo),
    ]
    rows = table(
        view, "corrections", view.project.author_corrections, columns, nothing="No corrections yet"
    )
    zone = drop_zone("Drop a file of corrections here", "A table of name, same_as and records.")
    return box(
        "columns uneven ragged",
        card("Your corrections", rows, hint="Merge or split people from their profiles."),
        card("Many at once", action_form(view, "correct", zone, button("Apply them"))),
    )


def withdraw(sent: Submission) -> str:
    sent.project.withdraw_author_correction(sent.id("number"))
    return sent.back.url()


def correct(sent: Submission) -> str:
    sent.project.correct_authors(sent.uploaded()[0])
    return sent.back.url()


def merge(sent: Submission) -> str:
    if not sent.ids("other"):
        raise InputError("Tick at least one author to merge.")
    return address(
        "/authors", author=sent.project.merge_authors([sent.id("author"), *sent.ids("other")])
    )


def split(sent: Submission) -> str:
    if not sent.ids("paper"):
        raise InputError("Tick at least one paper to split off.")
    return address(
        "/authors", author=sent.project.split_author(sent.id("author"), sent.ids("paper"))
    )
