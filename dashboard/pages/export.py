"""Downloading what `bibclust export` writes, for the whole project or for one cluster."""

from dash import html

from bibclust.dashboard.forms import button, field, query_form
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, box, card, heading, link
from bibclust.errors import InputError
from bibclust.export.catalogue import Kind
from bibclust.project.export_kinds import KINDS


def draw(view: View) -> Node:
    cluster_id = view.number("cluster")
    if cluster_id is None:
        scope, back = "The whole project", link(view.workspace.name, "/overview")
    else:
        label = view.project.cluster(cluster_id)["label"]
        scope, back = "This cluster", link(label, address("/clusters", cluster=cluster_id))
    lead = f"{scope}, for a spreadsheet, another tool or a reader who has no bibclust."
    # Pictures are saved from the charts themselves, which needs no extra package.
    cards = [_kind(kind, cluster_id) for kind in KINDS if ".png" not in kind.writers]
    return [heading("Export", lead, trail=[back]), box("columns ragged", *cards)]


def file(view: View) -> tuple[bytes, str]:
    """What one of the page's forms asks for, and its name."""
    what, name = view.text("what"), view.text("what") + view.text("ending")
    options = {"cluster_id": view.number("cluster"), "top": view.number("top")}
    return view.project.export_bytes(what, name, **options), name


def _kind(kind: Kind, cluster_id: int | None) -> Node:
    names = [name for name in kind.builders if _takes(kind, name, cluster_id=cluster_id)]
    if not names:
        return None
    can_limit = any(_takes(kind, name, cluster_id=cluster_id, top=1) for name in names)
    endings = {end if end.startswith(".") else f"-{end}": end for end in kind.writers}
    form = query_form(
        "/file",
        {"cluster": cluster_id},
        field(
            "What", "what", options={name: name.replace("-", " ").capitalize() for name in names}
        ),
        field("Format", "ending", options=endings),
        field("Only the top", "top", placeholder="all", size=7) if can_limit else None,
        button("Download"),
        html.P(className="problem", role="alert"),
    )
    return card(kind.title, form)


def _takes(kind: Kind, name: str, **options: int | None) -> bool:
    try:
        kind.builder(name, options)
    except InputError:
        return False
    return True
