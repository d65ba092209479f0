"""Making a project from exports, enlarging it, clustering it again, and opening another."""

from datetime import datetime
from pathlib import Path

import polars as pl
from dash import html

from bibclust.dashboard.actions import Submission, action
from bibclust.dashboard.components.forms import action_form, button, drop_zone, field, more
from bibclust.dashboard.components.listings import dotted
from bibclust.dashboard.components.settings_form import read_settings, settings_fields
from bibclust.dashboard.components.tables import Heading, Listing, Row, table
from bibclust.dashboard.components.widgets import (
    Node,
    badge,
    box,
    card,
    empty,
    facts,
    figures,
    heading,
    link,
    notice,
    tabs,
)
from bibclust.dashboard.view import View, address
from bibclust.dashboard.workspace import demo_project
from bibclust.errors import InputError
from bibclust.ingest.account import FATES
from bibclust.project import Project, load

_FORMATS = "Any mix of formats and databases; duplicates are merged."
_SOURCES = {
    "Web of Science": "Export › Plain text file, with “Full Record and Cited References”.",
    "Scopus": "Export › CSV, with “References” ticked.",
    "OpenAlex": "Export › Spreadsheet (CSV), or JSON from its API.",
    "Others": "Dimensions, Lens, PubMed, RIS, BibTeX, or a table of your own.",
}
_REPORT = "/import?tab=report"


def draw(view: View) -> Node:
    options = {"new": ("New project", _starting), "open": ("Open a project", _opening)}
    if view.workspace.project:
        options |= {
            "report": ("Import report", _report),
            "add": ("Add records", _adding),
            "recluster": ("Cluster again", _reclustering),
        }
    lead = (
        "From the files that you exported to a map of the literature. No outside service is used."
    )
    return [heading("Import", lead), *tabs(view, options)]


def _exports_zone() -> Node:
    return drop_zone("Drop your exports here, or click to choose them", _FORMATS, multiple=True)


def _name_field(view: View) -> Node:
    hint = f"It is saved under this name in {view.workspace.library}."
    return field("Name of the project", "name", hint=hint, placeholder="Collection", maxLength=80)


def _sources() -> Node:
    hint = "Include the references if you can: they give the best clusters."
    return card("Getting your exports", facts(_SOURCES), hint=hint)


def _starting(view: View) -> Node:
    choices = more("Method and cluster size", settings_fields())
    form = action_form(
        view, _import, _exports_zone(), _name_field(view), choices, button("Import and cluster")
    )
    trial = action_form(view, _demo, button("Open the demo", ""))
    demo = card("No files at hand?", trial, hint="Look around in some 600 papers on bibliometrics.")
    return [box("columns uneven ragged", card(None, form), box("stack", _sources(), demo))]


def _adding(view: View) -> Node:
    hint = "New papers join the clusters that exist. Your names, pins and corrections stay."
    form = action_form(view, _add, _exports_zone(), button("Add to the project"))
    adding = card(f"Add to {view.workspace.name}", form, hint=hint)
    return box("columns uneven ragged", adding, _sources())


def _reclustering(view: View) -> Node:
    hint = "Your names and pins pass to the most similar new clusters."
    form = action_form(
        view, _recluster, settings_fields(view.project.settings), button("Cluster again")
    )
    return [card(f"Cluster {view.workspace.name} again", form, hint=hint)]


def _opening(view: View) -> Node:
    workspace = view.workspace
    entries = [_project_entry(view, folder) for folder in workspace.known_projects()]
    listing = box("list", *entries) if entries else empty("No projects yet")
    folder = field(
        "Folder", "folder", placeholder=str(workspace.library / "Collection"), required=True
    )
    elsewhere = card(
        "Open one from elsewhere", action_form(view, _open, folder, button("Open", ""))
    )
    unsaved = None
    if workspace.project:
        title, hint = ("Save a copy", "To try things out, or to change one that is read-only.")
        if workspace.project.path is None:
            title, hint = "Keep the demo", "Until it is saved, your changes end with bibclust."
        form = action_form(view, _save, _name_field(view), button("Save"))
        unsaved = card(title, form, hint=hint)
    hint = f"Those in {workspace.library}, and those opened since the start."
    own = card("Your projects", listing, hint=hint)
    return box("columns uneven ragged", own, box("stack", unsaved, elsewhere))


def _project_entry(view: View, folder: Path) -> Node:
    changed = datetime.fromtimestamp(folder.stat().st_mtime)
    text = html.Div([html.H3(folder.name), html.Small(f"Changed {changed:%d %b %Y, %H:%M}")])
    return action_form(view, _open, box("entry", text, button("Open", "small")), folder=folder)


def _report(view: View) -> Node:
    info, path = view.project.info(), view.project.path
    account = info["import"] or {}
    numbers = {
        "Records read": account.get("records_read"),
        "Duplicates merged": account.get("records_merged"),
        "Papers kept": info["records"],
        "With references": info["records_with_references"],
        "With an abstract": info["records_with_abstracts"],
        "In no cluster": info["unplaced"],
    }
    place = f"Saved in {path.resolve()}." if path else "The demo is not saved."
    if (read := view.number("read")) is not None:
        place = f"Records just read: {read:,}, of which new: {view.number('new') or 0:,}. {place}"
    onward = link("Explore the collection", "/overview", "button primary")
    parts = [
        card(view.workspace.name, hint=place, tools=onward),
        figures(numbers),
        *map(notice, info["advice"]),
    ]
    if not account:
        return parts
    outcomes = box("columns", _references(view), _levels(view))
    return [*parts, _remarks(view), _files(view), _duplicates(view), outcomes]


@table
def _files(view: View) -> Listing:
    info = view.project.info()
    merged = info["import"]["merged_by_file"]
    rows = [
        {
            "file": file["name"],
            "format": file["format"] or "passed over",
            "encoding": file.get("encoding") or "",
            "records": file["records"],
            "merged": merged.get(file["name"], 0),
            "references": file["references"],
        }
        for file in info["files"]
    ]
    files = pl.DataFrame(rows)
    columns = [Heading(n, n.capitalize(), is_optional=n == "encoding") for n in files.columns]
    return Listing("files", "Files", files, columns, length=10)


@table
def _duplicates(view: View) -> Listing | None:
    def place(row: Row, prefix: str = "") -> Node:
        key, file, line = (row[prefix + name] for name in ("key", "file", "line"))
        return html.Small(dotted(key, file, line and f"line {line:,}"))

    def record(row: Row) -> Node:
        name = link(row["title"] or row["key"], address("/paper", paper=row["doc_id"]), "title")
        return [name, place(row)]

    columns = [
        Heading("title", "Paper", record),
        Heading("other_title", "Other record", lambda r: [r["other_title"], place(r, "other_")]),
        Heading("status", "Status", lambda row: badge(row["status"])),
        Heading("reason", "Reason"),
    ]
    rows = view.project.corpus.duplicates
    rows = rows.sort(pl.col("status") != "suspected", maintain_order=True)
    if rows.is_empty():
        return None
    hint = "Records that were merged, and those that look alike but still count as two papers."
    return Listing("duplicates", "Duplicates", rows, columns, hint, length=10, find="title")


@table
def _remarks(view: View) -> Listing | None:
    files = view.project.info()["files"]
    rows = [(f["name"], p["line"], p["reason"]) for f in files for p in f["problems"]]
    rows += [(f["name"], None, advice) for f in files for advice in f["advice"]]
    schema = {"file": pl.String, "line": pl.Int64, "remark": pl.String}
    columns = [Heading(name, name.capitalize()) for name in schema]
    remarks = pl.DataFrame(rows, schema, orient="row")
    return Listing("remarks", "Problems and advice", remarks, columns, length=5) if rows else None


@table
def _references(view: View) -> Listing:
    account = view.project.info()["import"]
    rows = pl.DataFrame({"outcome": FATES.values(), "references": [account[k] for k in FATES]})
    columns = [Heading("outcome", "Outcome"), Heading("references", "References", bar=True)]
    hint = f"What became of the {account['references_read']:,} that were read."
    return Listing("references", "References", rows, columns, hint)


@table
def _levels(view: View) -> Listing:
    info = view.project.info()
    columns = [
        Heading("level", "Level", lambda row: row["level"] or "0 (finest)"),
        Heading("clusters", "Clusters"),
        Heading("typical_size", "Typical size", format=",.0f"),
        Heading("largest", "Largest"),
    ]
    hint = "Made by the method {method}, with seed {seed}.".format(**info["parameters"])
    return Listing("levels", "Clusters", pl.DataFrame(info["levels"]), columns, hint)


@action
def _import(sent: Submission) -> str:
    workspace = sent.form.workspace
    folder = workspace.new_folder(sent.form.text("name"))
    Project.run(sent.uploaded(), folder, **read_settings(sent.form))
    workspace.open(folder)
    return _REPORT


@action
def _demo(sent: Submission) -> str:
    sent.form.workspace.project = demo_project()
    return "/overview"


@action
def _add(sent: Submission) -> str:
    addition = _own_copy(sent.project).add(sent.uploaded())
    return f"{_REPORT}&read={addition.records_read}&new={addition.new_records}"


@action
def _recluster(sent: Submission) -> str:
    _own_copy(sent.project).recluster(**read_settings(sent.form))
    return "/clusters"


def _own_copy(project: Project) -> Project:
    """A long change holds its store, so the pages go on reading through another."""
    return project if project.path is None else load(project.path)


@action
def _open(sent: Submission) -> str:
    typed = sent.form.text("folder").strip('"')  # Windows copies a path with quotes
    if not typed:
        raise InputError("Name the project's folder.")
    sent.form.workspace.open(Path(typed).expanduser())
    return "/overview"


@action
def _save(sent: Submission) -> str:
    folder = sent.form.workspace.new_folder(sent.form.text("name"))
    Project.of(sent.project.study, folder)
    sent.form.workspace.open(folder)
    return "/overview"
