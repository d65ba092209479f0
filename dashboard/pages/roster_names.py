"""Which author each name of a roster is, and settling those that could be several."""

from dash import html

from bibclust.analyses.groups.result import Comparison
from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, tick
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, badge, box, card, counted, link, year_span

_MOST_CANDIDATES = 20


def draw(view: View, comparison: Comparison) -> list[Node]:
    """The name that the address asks for, or else the first ambiguous one, above all names."""
    matches = comparison.matches
    asked = matches.filter(name=view.text("name"), group=view.text("group"))
    person = asked if asked.height else matches.filter(status="ambiguous")

    def change(row: Row) -> Node:
        return link("Review", view.url(name=row["name"], group=row["group"]))

    columns = [
        Column("name", "Name"),
        Column("group", "Group"),
        Column("status", "Status", lambda row: badge(row["status"])),
        Column("how", "How"),
        Column("review", "", change),
    ]
    rows = matches.sort(
        matches["status"] != "ambiguous", matches["status"] != "absent", maintain_order=True
    )
    return [
        _question(view, comparison, person.row(0, named=True)) if person.height else None,
        card("All names of the roster", table(view, "names", rows, columns, find="name")),
    ]


def _question(view: View, comparison: Comparison, person: Row) -> Node:
    name, group = person["name"], person["group"]
    candidates = comparison.candidates.filter(name=name, group=group).unique(
        "author_id", maintain_order=True
    )
    choices = [_choice(row) for row in candidates.head(_MOST_CANDIDATES).iter_rows(named=True)]
    if not choices:
        authors = view.project.corpus.authors[person["author_ids"]]
        choices = [
            tick(_profile(*pair), "author", pair[0], True)
            for pair in authors["author_id", "name"].rows()
        ]
    buttons = box(
        "tools",
        button("Save the choice"),
        button("Match automatically", "", name="withdraw", value="on"),
    )
    form = action_form(
        view,
        "settle",
        html.Fieldset(choices),
        buttons,
        name=name,
        group=group,
        comparison=comparison.name,
        people=view.workspace.people_edition,
    )
    hint = "Tick each author who is this person. Tick none if the person has no paper here."
    return card(f"Who is {name} ({group})?", form, hint=hint, style="question")


def _choice(row: Row) -> Node:
    about = [
        counted(row["papers"], "paper"),
        year_span(row["first_year"], row["last_year"]),
        row["institution"],
        row["title"] and f"“{row['title']}”",
    ]
    name = _profile(row["author_id"], row["author"])
    return tick(name, "author", row["author_id"], row["is_taken"], " · ".join(filter(None, about)))


def _profile(author_id: int, name: str) -> Node:
    return html.Span(
        [html.Strong(name), " ", link("profile", address("/authors", author=author_id))]
    )


def settle(sent: Submission) -> str:
    form = sent.form
    authors = None if form.text("withdraw") else sent.ids("author")
    sent.project.settle(
        form.text("name"), authors, group=form.text("group"), comparison=form.text("comparison")
    )
    return sent.back.url(name=None, group=None)
