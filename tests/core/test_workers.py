"""A real scheduler and worker processes, all on this machine's loopback address."""

import os
import socket
import subprocess
import sys

import polars as pl
import pytest
from distributed import LocalCluster, SchedulerPlugin
from typer.testing import CliRunner

import bibclust
from bibclust.cli import app
from bibclust.cluster import neighbours
from bibclust.errors import InputError
from support.openalex import work, write_part

_WORKER = """
import asyncio, sys
from distributed import Worker
import bibclust.cluster.neighbours, bibclust.ingest.openalex.scanning, bibclust.ingest.readers

async def main():
    options = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0", nthreads=1)
    async with Worker(sys.argv[1], name=sys.argv[2], **options) as worker:
        await worker.finished()

asyncio.run(main())
"""


class Cluster(SchedulerPlugin):
    """Two worker processes. Notes which of them finish parts, and kills one when told to."""

    def __init__(self, local, folder):
        self.local, self.folder, self.address = local, folder, local.scheduler_address
        self.processes, self.finishers, self.killed = {}, [], []
        self.kill_after = None

    def fill(self):
        while len(self.processes) - len(self.killed) < 2:
            name = f"worker{len(self.processes)}"
            command = [sys.executable, "-c", _WORKER, self.address, name]
            self.processes[name] = subprocess.Popen(command, cwd=self.folder)
        self.local.wait_for_workers(2, timeout=120)
        self.finishers.clear()

    def transition(self, key, start, finish, *_, **__):
        if finish == "memory" and key.startswith("_apply"):
            task = self.local.scheduler.tasks[key]
            self.finishers.append(name := next(iter(task.who_has)).name)
            if len(self.finishers) == self.kill_after:
                self.kill_after = None
                self.killed.append(name)
                self.processes[name].kill()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **options) as local:
        cluster = Cluster(local, tmp_path_factory.mktemp("workers"))
        local.scheduler.add_plugin(cluster)
        yield cluster
        for process in cluster.processes.values():
            process.kill()
            process.wait()


@pytest.fixture
def cluster(running, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(neighbours, "_BLOCK", 40)
    for part in range(8):
        numbers = range(40 * part, 40 * part + 40)
        works = [work(n, [m for m in range(n % 5, n, 5) if m * n % 7 < 2][-6:]) for n in numbers]
        write_part(tmp_path / "works", "2026-01-01", works, part)
    running.fill()
    return running


def assert_same(one, other):
    assert one.store.snapshot.notes["parameters"] == other.store.snapshot.notes["parameters"]
    for name in ("documents", "citations", "authorships", "memberships", "labels"):
        assert one.store.snapshot.table(name).equals(other.store.snapshot.table(name)), name


def test_run_and_recluster_give_the_local_result(cluster, tmp_path):
    words = ["run", "works", "-o", "project", "--scheduler", cluster.address]
    CliRunner().invoke(app, words, catch_exceptions=False)
    assert len(set(cluster.finishers)) == 2
    assert_same(project := bibclust.load("project"), local := bibclust.run("works"))
    cluster.finishers.clear()
    project.recluster(seed=5, scheduler=cluster.address)
    local.recluster(seed=5)
    assert len(cluster.finishers) >= 8
    assert_same(project, local)
    assert "127.0.0.1" not in (tmp_path / "project" / "manifest.json").read_text()


@pytest.mark.parametrize("parts_done", [2, 9], ids=["reading", "searching"])
def test_a_worker_killed_mid_run_changes_nothing(cluster, parts_done):
    before, cluster.kill_after = len(cluster.killed), parts_done
    project = bibclust.run("works", scheduler=cluster.address)
    assert len(cluster.killed) == before + 1
    assert_same(project, bibclust.run("works"))


def test_the_snapshot_filter_outlives_a_worker(cluster):
    before, cluster.kill_after = len(cluster.killed), 2
    terms = {"filter": "publication_year:2005-2015", "institutions": "I1"}
    assert bibclust.snapshot("works", "there", scheduler=cluster.address, **terms).works == 176
    assert len(cluster.killed) == before + 1
    bibclust.snapshot("works", "here", **terms)
    assert pl.read_parquet("there/*").equals(pl.read_parquet("here/*"))


def test_a_workers_error_reads_as_it_does_locally(cluster, tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(InputError, match=r"empty\.txt is empty"):
        bibclust.run(["works", "empty.txt"], scheduler=cluster.address)


def test_an_address_without_a_scheduler(monkeypatch):
    monkeypatch.setattr("bibclust.core.dask_workers._PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            bibclust.run(os.devnull, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
