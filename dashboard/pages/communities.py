"""Communities of authors, and the members of one."""

from bibclust.dashboard.listings import AUTHOR, CITED_HERE, main_cluster_column
from bibclust.dashboard.tables import Column, Row, table
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import Node, box, card, link

_HINTS = {
    "coauthorship": "People who write with each other more than with anyone else.",
    "citations": "People whose papers cite, and are cited by, the same works.",
}


def draw(view: View, relation: str) -> Node:
    project, chosen = view.project, view.number("community")
    found = project.author_communities("citations" if relation == "citations" else "coauthorship")

    def community(row: Row) -> Node:
        return link(row["label"], view.url(community=row["community_id"], **{"members.page": None}))

    columns = [
        Column("label", "Most published members", community),
        main_cluster_column(view),
        Column("size", "People"),
    ]
    rows = found.communities.filter(level=0).sort("size", descending=True, maintain_order=True)
    listing = table(
        view,
        "communities",
        rows,
        columns,
        find="label",
        nothing="Nothing ties one author to another",
    )
    members = None
    if chosen in found.communities["community_id"]:
        people = project.authors[found.members.filter(community_id=chosen)["author_id"]]
        people = people.sort("papers", descending=True, maintain_order=True)
        members = card(
            f"The community of {people['name'][0]}",
            table(view, "members", people, [AUTHOR, Column("papers", "Papers"), CITED_HERE]),
        )
    return box("stack", members, card("Communities", listing, hint=_HINTS[relation]))
