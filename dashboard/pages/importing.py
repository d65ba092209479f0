"""Making a project from exports, enlarging it, clustering it again, and opening another."""

from datetime import datetime
from pathlib import Path

from dash import html

from bibclust.dashboard.actions import Submission
from bibclust.dashboard.forms import action_form, button, drop_zone, field, more
from bibclust.dashboard.pages import import_report
from bibclust.dashboard.pages.settings_form import read_settings, settings_fields
from bibclust.dashboard.view import View
from bibclust.dashboard.widgets import Node, box, card, empty, facts, heading, switch
from bibclust.dashboard.workspace import demo_project
from bibclust.errors import InputError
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
    tabs = {"new": ("New project", _new), "open": ("Open a project", _open)}
    if view.workspace.project:
        tabs |= {
            "report": ("Import report", import_report.draw),
            "add": ("Add records", _add),
            "recluster": ("Cluster again", _recluster),
        }
    tab = view.choice("tab", tabs)
    lead = (
        "From the files that you exported to a map of the literature. No outside service is used."
    )
    return [
        heading("Import", lead),
        switch(view, "tab", {name: title for name, (title, _) in tabs.items()}, tab, "tabs"),
        *tabs[tab][1](view),
    ]


def _exports_zone() -> Node:
    return drop_zone("Drop your exports here, or click to choose them", _FORMATS, multiple=True)


def _name_field(view: View) -> Node:
    hint = f"It is saved under this name in {view.workspace.library}."
    return field("Name of the project", "name", hint=hint, placeholder="Collection", maxLength=80)


def _sources() -> Node:
    hint = "Include the references if you can: they give the best clusters."
    return card("Getting your exports", facts(_SOURCES), hint=hint)


def _new(view: View) -> list[Node]:
    choices = more("Method and cluster size", settings_fields())
    form = action_form(
        view, "import", _exports_zone(), _name_field(view), choices, button("Import and cluster")
    )
    trial = action_form(view, "demo", button("Open the demo", ""))
    demo = card("No files at hand?", trial, hint="Look around in 613 papers on bibliometrics.")
    return [box("columns uneven ragged", card(None, form), box("stack", _sources(), demo))]


def _add(view: View) -> list[Node]:
    hint = "New papers join the clusters that exist. Your names, pins and corrections stay."
    form = action_form(view, "add", _exports_zone(), button("Add to the project"))
    return [
        box(
            "columns uneven ragged",
            card(f"Add to {view.workspace.name}", form, hint=hint),
            _sources(),
        )
    ]


def _recluster(view: View) -> list[Node]:
    hint = "Your names and pins pass to the most similar new clusters."
    form = action_form(
        view, "recluster", settings_fields(view.project.settings), button("Cluster again")
    )
    return [card(f"Cluster {view.workspace.name} again", form, hint=hint)]


def _open(view: View) -> list[Node]:
    workspace = view.workspace
    entries = [_project_entry(view, folder) for folder in workspace.known_projects()]
    listing = box("list", *entries) if entries else empty("No projects yet")
    folder = field(
        "Folder", "folder", placeholder=str(workspace.library / "Collection"), required=True
    )
    elsewhere = card(
        "Open one from elsewhere", action_form(view, "open", folder, button("Open", ""))
    )
    unsaved = None
    if workspace.project:
        title, hint = ("Save a copy", "To try things out, or to change one that is read-only.")
        if workspace.project.path is None:
            title, hint = "Keep the demo", "Until it is saved, your changes end with bibclust."
        form = action_form(view, "save", _name_field(view), button("Save"))
        unsaved = card(title, form, hint=hint)
    own = card(
        "Your projects",
        listing,
        hint=f"Those in {workspace.library}, and those opened since the start.",
    )
    return [box("columns uneven ragged", own, box("stack", unsaved, elsewhere))]


def _project_entry(view: View, folder: Path) -> Node:
    changed = datetime.fromtimestamp(folder.stat().st_mtime)
    text = html.Div([html.H3(folder.name), html.Small(f"Changed {changed:%d %b %Y, %H:%M}")])
    return action_form(view, "open", box("entry", text, button("Open", "small")), folder=folder)


def _import(sent: Submission) -> str:
    workspace = sent.form.workspace
    with workspace.alone():
        folder = workspace.new_folder(sent.form.text("name"))
        Project.run(sent.uploaded(), folder, **read_settings(sent.form))
        workspace.open(folder)
    return _REPORT


def _open_demo(sent: Submission) -> str:
    with sent.form.workspace.alone():
        sent.form.workspace.project = demo_project()
    return "/overview"


def _add_records(sent: Submission) -> str:
    with sent.form.workspace.alone():
        addition = _own_copy(sent.project).add(sent.uploaded())
    return f"{_REPORT}&read={addition.records_read}&new={addition.new_records}"


def _cluster_again(sent: Submission) -> str:
    with sent.form.workspace.alone():
        _own_copy(sent.project).recluster(**read_settings(sent.form))
    return "/clusters"


def _own_copy(project: Project) -> Project:
    """A long change holds its store, so the pages go on reading through another."""
    return project if project.path is None else load(project.path)


def _open_project(sent: Submission) -> str:
    typed = sent.form.text("folder").strip('"')  # Windows copies a path with quotes
    if not typed:
        raise InputError("Name the project's folder.")
    sent.form.workspace.open(Path(typed).expanduser())
    return "/overview"


def _save(sent: Submission) -> str:
    folder = sent.form.workspace.new_folder(sent.form.text("name"))
    Project(sent.project.store).save(folder)
    sent.form.workspace.open(folder)
    return "/overview"


ACTIONS = {
    "import": _import,
    "demo": _open_demo,
    "add": _add_records,
    "recluster": _cluster_again,
    "open": _open_project,
    "save": _save,
}
