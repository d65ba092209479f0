import errno
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from bibclust.core.cache import Cache
from bibclust.core.corpus import SCHEMAS
from bibclust.core.snapshot import Snapshot
from bibclust.errors import ProjectError
from bibclust.project.store import MANIFEST, Store, check_destination

opened = Store.open


def counted(snapshot):
    number = snapshot.notes["n"] + 1
    rows = pl.DataFrame({"n": [number] * 999})
    return snapshot.changed({"a": rows, "b": rows}, n=number), None


def count_up(store):
    store.update(counted)


def state(folder):
    snapshot = opened(folder).snapshot
    return snapshot.notes["n"], snapshot.table("a")["n"][0], snapshot.table("b")["n"][0]


@pytest.fixture
def folder(tmp_path):
    tables = *SCHEMAS, "clusters", "memberships", "absorbed", "labels"
    notes = "files", "account", "parameters", "records_clustered", "project_id", "tree_id"
    snapshot = Snapshot({}, dict.fromkeys(notes)).changed(
        dict.fromkeys(tables, pl.DataFrame()), n=0
    )
    store = Store(snapshot, Cache()).saved(tmp_path / "project [1]", overwrite=False)
    count_up(store)
    return store.folder


def test_a_change_replaces_its_tables_and_leaves_other_files_alone(folder):
    (folder / "notes.txt").write_text("mine")
    count_up(opened(folder))
    assert state(folder) == (2, 2, 2)
    assert len(list(folder.glob("[ab]-*.parquet"))) == len(list(folder.glob("*.json"))) == 2
    assert (folder / "notes.txt").read_text() == "mine"


def test_an_edit_that_fails_changes_nothing(folder):
    store = opened(folder)
    with pytest.raises(ZeroDivisionError):
        store.update(lambda snapshot: (counted(snapshot)[0], 1 / 0))
    assert store.snapshot.notes["n"] == 1
    assert state(folder) == (1, 1, 1)


@pytest.mark.parametrize("writes_that_fit", [0, 1, 2])
def test_a_full_disk_leaves_the_old_state(folder, monkeypatch, writes_that_fit):
    room, before = iter(range(writes_that_fit)), set(folder.iterdir())

    def flush(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", flush)
    with pytest.raises(ProjectError, match="No space left"):
        count_up(opened(folder))
    assert state(folder) == (1, 1, 1)
    assert set(folder.iterdir()) == before


def test_writers_with_their_own_view_lose_no_update(folder):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, [opened(folder) for _ in range(12)]))
    assert state(folder) == (13, 13, 13)


def test_a_killed_writer_leaves_a_whole_state(folder):
    script = (
        "import pathlib, runpy, sys; test = runpy.run_path(sys.argv[1]);"
        "store = test['opened'](pathlib.Path(sys.argv[2]))\n"
        "while True: test['count_up'](store); print(flush=True)"
    )
    delays, last = random.Random(0), 1
    for _ in range(4):
        command = [sys.executable, "-c", script, __file__, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(delays.uniform(0, 0.05))
            writer.kill()
        note, a, b = state(folder)
        assert last < note == a == b
        last = note


def test_a_reader_that_was_overtaken_is_told(folder):
    reader = opened(folder)
    count_up(opened(folder))
    with pytest.raises(ProjectError, match="changed by another program"):
        reader.snapshot.table("a")


def test_damage_and_newer_formats_are_named(folder):
    next(folder.glob("a-*")).write_bytes(b"PAR1")
    with pytest.raises(ProjectError, match=r"damaged: a-.* is missing or unreadable"):
        opened(folder).snapshot.table("a")
    manifest = json.loads((folder / MANIFEST).read_text())
    for text, message in [
        (json.dumps(manifest | {"format_version": 3}), "Upgrade bibclust"),
        (
            json.dumps(manifest | {"tables": manifest["tables"] | {"a": "../elsewhere.parquet"}}),
            "damaged",
        ),
        ("{", "damaged"),
    ]:
        (folder / MANIFEST).write_text(text)
        with pytest.raises(ProjectError, match=message):
            opened(folder)


def test_only_a_project_may_be_overwritten_and_only_on_request(folder, tmp_path):
    check_destination(folder, overwrite=True)
    with pytest.raises(ProjectError, match="--overwrite"):
        check_destination(folder, overwrite=False)
    (tmp_path / MANIFEST).write_text('{"name": "a web app"}')
    for other in tmp_path, tmp_path / MANIFEST:
        with pytest.raises(ProjectError, match="not a bibclust project"):
            check_destination(other, overwrite=True)


def test_an_older_manifest_cannot_lead_to_the_loss_of_newer_work(folder):
    older = (folder / MANIFEST).read_bytes()
    count_up(opened(folder))
    (folder / MANIFEST).write_bytes(older)
    before = set(folder.iterdir())
    with pytest.raises(ProjectError, match="does not know of") as refusal:
        count_up(opened(folder))
    assert set(folder.iterdir()) == before
    copy = re.search(r"copy (\S+) over", str(refusal.value))[1]
    with pytest.raises(ProjectError, match=f"Copy {copy} over"):
        state(folder)
    shutil.copy(folder / copy, folder / MANIFEST)
    count_up(opened(folder))
    assert state(folder) == (3, 3, 3)


def test_a_colleagues_tables_that_arrive_before_their_manifest_stay(folder):
    early = folder / f"decisions-{'0' * 32}.parquet"
    early.write_bytes(b"on its way")
    count_up(opened(folder))
    assert early.exists()


def test_a_folder_without_its_manifest_is_not_wiped_and_can_be_restored(folder):
    (folder / MANIFEST).unlink()
    with pytest.raises(ProjectError, match=r"is lost.*--overwrite"):
        check_destination(folder, overwrite=False)
    with pytest.raises(ProjectError, match="is lost") as refusal:
        opened(folder)
    shutil.copy(folder / re.search(r"manifest-\w+\.json", str(refusal.value))[0], folder / MANIFEST)
    assert state(folder) == (1, 1, 1)


def test_what_a_crash_leaves_of_an_overwritten_project_is_no_obstacle(folder, monkeypatch):
    monkeypatch.setattr("bibclust.project.store._clear", lambda *_: None)
    opened(folder).saved(folder, overwrite=True)
    monkeypatch.undo()
    count_up(opened(folder))
    assert state(folder) == (2, 2, 2)
    assert len(list(folder.glob("manifest-*"))) == 1
