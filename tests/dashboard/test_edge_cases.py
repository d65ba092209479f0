"""Every page and tab on the smallest and oddest collections, and on a read-only project."""

import io
import re

import pytest

import bibclust
from bibclust.analyses.layout.colourings import COLOURINGS
from bibclust.dashboard.pages.paper_map import contents
from bibclust.dashboard.view import View
from bibclust.dashboard.workspace import Workspace
from bibclust.project import store
from support.dashboard import crawl, drawn, failures, form_on, nodes, send, text_of
from support.edge_cases import CASES, ROSTER

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MESSAGES = {
    "no records": {"/overview": "no papers", "/map": "no records to map"},
    "one record": {"/clusters": "There are no clusters", "/taxonomy": "no clusters to place"},
    "no links": {"/clusters": "Unplaced records"},
    "a cycle": {"/trends": "at least two different years"},
    "no years": {"/trends": "at least two different years"},
    "no authors": {"/authors": "There are no authors"},
    "non-Latin text": {"/authors": "Анна Иванова", "/search?q=贸易": "玻璃珠的贸易研究"},
}


def check_every_page(workspace, word):
    found = crawl(workspace, word)
    assert failures(found) == {}
    for url, page in found.items():
        assert not re.search(r"\b(None|nan|NaN|inf|null)\b", text_of(page, " ")), url
        for card in nodes(page, "Section"):
            assert text_of(card).strip(), url
        for graph in nodes(page, "Graph"):
            figure = graph["figure"]
            assert url.startswith("/map") or figure["data"] or figure["layout"]["annotations"], url
    records = workspace.project.corpus.record_count
    for colour in COLOURINGS if records else ():
        figure, _ = contents(View.of(workspace, f"/map?colour={colour}"), 800, 600)
        assert sum(len(trace.x) for trace in figure.data[:2]) == records
    return found


@pytest.mark.parametrize("name", CASES)
def test_every_page_of_an_odd_collection(name, tmp_path):
    (tmp_path / "in.csv").write_text(CASES[name].text, encoding="utf-8")
    (tmp_path / "staff.csv").write_text(ROSTER, encoding="utf-8")
    workspace = Workspace(bibclust.run(tmp_path / "in.csv"), tmp_path)
    for url, message in MESSAGES.get(name, {}).items():
        assert message in text_of(drawn(workspace, url))
    workspace.project.groups(tmp_path / "staff.csv")
    assert "/groups?comparison=staff&tab=people" in check_every_page(workspace, CASES[name].word)


def test_every_page_of_overlapping_clusters(exports, tmp_path):
    project = bibclust.run(exports, method="cliques")
    assert not project.memberships["is_primary"].all()
    project.groups(by="institutions")
    found = check_every_page(Workspace(project, tmp_path), "glacier")
    assert "A paper may be in several" in text_of(found["/clusters"])


def test_a_read_only_project_is_shown_and_can_be_copied(workspace, client, monkeypatch):
    folder, acquire = workspace.project.path, store.FileLock.acquire

    def refuse(lock):  # file modes would not bind a superuser, nor anyone on Windows
        if lock.lock_file.startswith(str(folder)):
            raise PermissionError(13, "Permission denied")
        return acquire(lock)

    monkeypatch.setattr(store.FileLock, "acquire", refuse)
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    check_every_page(workspace, "glacier")
    edits = {
        "rename": ("/clusters?cluster=0", {"label": "Mine"}),
        "pin": ("/taxonomy?cluster=0", {"concept": ""}),
        "merge": ("/authors?author=0&tab=correct&who=e", {"other": 1}),
        "add": ("/import?tab=add", {"files": (io.BytesIO(b"title\nMore ice\n"), "more.csv")}),
        "groups": ("/groups", {"by": "countries"}),
    }
    for action, (url, values) in edits.items():
        error = send(client, action, **form_on(workspace, url, action) | values)["error"]
        assert "Permission denied. Nothing was changed." in error
        assert "save a copy" in error
    send(client, "save", **form_on(workspace, "/import?tab=open", "save") | {"name": "Copy"})
    send(client, "rename", **form_on(workspace, "/clusters?cluster=0", "rename") | {"label": "A"})
    assert bibclust.load(workspace.library / "Copy").cluster(0)["label"] == "A"
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before
