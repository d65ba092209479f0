"""All that the user decided, with a way to undo each decision and to put it back."""

import polars as pl
from dash import html

from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.forms import action_form, button
from bibclust.dashboard.components.listings import SIZE, cluster_column
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    Node,
    badge,
    box,
    counted,
    heading,
    level_switch,
    link,
    notice,
)
from bibclust.dashboard.view import View, address
from bibclust.errors import InputError

_ON_CLUSTERS = ("name", "pin")


def draw(view: View) -> Node:
    lead = (
        "Your names, pins, corrections and settled names. They follow their papers when you add "
        "records or cluster again. One that cannot is kept here as lapsed."
    )
    return [heading("Decisions", lead), _clusters(view), listing(view)]


def lapsed_notice(view: View) -> Node:
    if not (count := view.project.decisions.filter(status="lapsed").height):
        return None
    text = f"{counted(count, 'decision')} of yours could not be carried over. "
    return notice([text, link("Review", "/decisions")])


@table
def listing(view: View) -> Listing:
    def status(row: Row) -> Node:
        return [badge(row["status"]), html.Small(row["reason"])]

    def remedies(row: Row) -> Node:
        act, label = (_put_back, "Put back") if row["status"] == "undone" else (_undo, "Undo")
        form = action_form(view, act, button(label, "small"), number=row["number"])
        is_movable = row["kind"] in _ON_CLUSTERS and row["status"] != "applied"
        move = link("Choose a cluster", address("/decisions", decision=row["number"]))
        return box("list", form, move if is_movable else None)

    columns = [
        Heading("subject", "About"),
        Heading("decision", "Decision"),
        Heading("kind", "Kind"),
        Heading("status", "Status", status),
        Heading("number", "Number", format="d"),
        Heading("remedies", "", remedies),
    ]
    rows = view.project.decisions.sort(pl.col("status") == "lapsed", "number", descending=True)
    rows = rows.filter(kind=view.text("kind")) if view.text("kind") else rows
    return Listing("decisions", None, rows, columns, find="subject", nothing="No decisions yet")


@table
def _clusters(view: View) -> Listing | None:
    """Where the name or pin that the address names could go."""
    if (number := view.number("decision")) is None:
        return None
    chosen = view.project.decisions.filter(pl.col("kind").is_in(_ON_CLUSTERS), number=number)
    if chosen.is_empty():
        raise InputError(f"There is no name or pin with the number {number}.")

    def choose(row: Row) -> Node:
        where = {"number": number, "cluster": row["cluster_id"]}
        return action_form(view, _put_back, button("Put it here", "small"), **where)

    level = view.level(view.project.tree.depth - 1)
    return Listing(
        "clusters",
        "Where does the {kind} “{decision}” belong?".format(**chosen.row(0, named=True)),
        view.project.clusters.filter(level=level).sort(
            "size", descending=True, maintain_order=True
        ),
        [cluster_column(view), SIZE, Heading("choose", "", choose)],
        f"It was on: {chosen['subject'][0]}",
        tools=level_switch(view, level),
        length=8,
        find="label",
    )


@action
def _undo(sent: Submission) -> str:
    sent.project.undo(sent.form.id("number"))
    return sent.back.url()


@action
def _put_back(sent: Submission) -> str:
    sent.project.put_back(sent.form.id("number"), sent.form.number("cluster"))
    return sent.back.url(decision=None)
