"""The served dashboard, killed at random moments while it saves an edit."""

import random
import shutil
import threading
import time
from contextlib import suppress

import httpx
import pytest

import bibclust
from bibclust.dashboard.workspace import Workspace
from support.browser import serving
from support.dashboard import drawn, failures, form_on, send

MORE = b"title,year\nglacier melt ice again,2021\nglacier melt snow again,2022\n"
EDITS = {
    "rename": ("/clusters?cluster=0", {"label": "Mine"}),
    "pin": ("/taxonomy?cluster=0", {}),
    "merge": ("/authors?author=0&tab=correct&who=e", {"other": "1"}),
    "add": ("/import?tab=add", {}),
}


def state_of(folder):
    """Every table that is not derived."""
    tables = bibclust.load(folder).store.snapshot.under("")
    return {name: rows.rows() for name, rows in tables.items()}


def post(url, action, form):
    files = {"files": ("more.csv", MORE)} if action == "add" else None
    with suppress(httpx.TransportError):
        httpx.post(f"{url}do/{action}", data=form, files=files, trust_env=False, timeout=60)


@pytest.mark.parametrize("action", EDITS)
def test_a_killed_edit_leaves_the_old_state_or_the_new(action, workspace, client, tmp_path):
    page, values = EDITS[action]
    workspace.project.mapping()
    form = form_on(workspace, page, action) | values
    if action == "pin":
        form["concept"] = workspace.project.mapping().concepts["node_id"][0]
    folder = shutil.copytree(workspace.project.path, tmp_path / "killed")
    old, files = state_of(folder), set(folder.iterdir())
    (tmp_path / "more.csv").write_bytes(MORE)
    upload = {"files": (tmp_path / "more.csv").open("rb")} if action == "add" else {}
    assert "go" in send(client, action, **form, **upload)
    new = state_of(workspace.project.path)
    assert new != old

    form["edition"] = bibclust.load(folder).edition
    with serving("serve", folder) as (server, url):
        sender = threading.Thread(target=post, args=[url, action, form])
        sender.start()
        deadline = time.monotonic() + 120
        while not any(path.suffix == ".parquet" for path in set(folder.iterdir()) - files):
            assert time.monotonic() < deadline, "the edit was never written"
            time.sleep(0.0005)
        time.sleep(random.Random(action).uniform(0, 0.01))
        server.kill()
        sender.join()

    assert state_of(folder) in (old, new)
    reopened = Workspace(bibclust.load(folder), tmp_path)
    reopened.project.rename_cluster(1, "Still writable")
    assert failures({page: drawn(reopened, page)}) == {}
