"""Downloading what `bibclust export` writes, for the whole project or for one cluster."""

from bibclust.analyses.analysis import FIGURE, FORMS, NETWORK, Form
from bibclust.analyses.registry import outputs
from bibclust.dashboard.components.downloads import download_form, source
from bibclust.dashboard.components.forms import button, field
from bibclust.dashboard.components.widgets import Node, box, card, heading, link
from bibclust.dashboard.view import View, address

_FORMATS = {
    ".csv": "CSV",
    ".parquet": "Parquet",
    ".json": "JSON",
    ".xlsx": "Excel",
    ".graphml": "GraphML",
    ".gexf": "Gephi (GEXF)",
    ".net": "Pajek",
    "map.txt": "VOSviewer map file",
    "network.txt": "VOSviewer network file",
    ".ris": "RIS",
    ".bib": "BibTeX",
}
_LINKS = {"citations": "Citations", "coupling": "Shared references", "cocitation": "Co-citation"}


def draw(view: View) -> Node:
    cluster_id = view.number("cluster")
    scope, trail = "The whole project", []
    if cluster_id is not None:
        label = view.project.cluster(cluster_id)["label"]
        scope, trail = "This cluster", [link(label, address("/clusters", cluster=cluster_id))]
    lead = f"{scope}, for a spreadsheet, another tool or a reader who has no bibclust."
    # Pictures are saved from the charts themselves, which needs no extra package.
    cards = [_kind(view, kind, cluster_id) for kind in FORMS if kind is not FIGURE]
    return [heading("Export", lead, trail=trail), box("columns", *cards)]


def _file(view: View) -> tuple[bytes, str]:
    """What a `download_form` asks for, and its name."""
    what, name = view.text("what"), view.text("what") + view.text("ending")
    options = {
        "cluster_id": view.number("cluster"),
        "top": view.number("top", "Only the top"),
        "name": view.text("name") or None,
        "by": view.text("by") or None if what == "document-network" else None,
    }
    return view.project.export_bytes(what, name, **options), name


EXPORT = source("export", _file)


def _kind(view: View, kind: Form, cluster_id: int | None) -> Node:
    offered = [o for o in outputs(kind) if cluster_id is None or "cluster_id" in o.options]
    if not offered:
        return None
    is_network = kind is NETWORK
    titles = _FORMATS | ({".json": "VOSviewer, one file"} if is_network else {})
    choices = {
        "what": {output.name: output.title for output in offered},
        "ending": {
            end if end[0] == "." else f"-{end}": titles.get(end, end) for end in kind.writers
        },
    }
    # A choice of one is no choice.
    counts = {"what": len(outputs(kind)), "ending": len(kind.writers)}
    kept = {name: next(iter(own)) for name, own in choices.items() if counts[name] == 1}
    fields = [
        field(label, name, options=choices[name])
        for name, label in (("what", "What"), ("ending", "Format"))
        if name not in kept
    ]
    if is_network:
        fields.append(box("for-documents", field("Linked by", "by", options=_LINKS)))
        fields.append(field("Only the top", "top", placeholder="all"))
    boxes = box("fields", *fields) if fields else None
    form = download_form(
        view, EXPORT, boxes, button("Download"), style="stack", kind=kind.title, **kept
    )
    return card(kind.title, form, hint=kind.purpose)
