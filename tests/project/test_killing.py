import random
import subprocess
import sys
import time

import pytest

import bibclust
from support.tables import two_topics, write_records

WRITER = """
import sys, bibclust, bibclust.progress
first, more, folder = sys.argv[1:]
with bibclust.progress.listening(lambda stage, _: stage == "Saving" and print(flush=True)):
    while True:
        bibclust.run(first, folder, overwrite=True).add(more)
"""


@pytest.mark.parametrize("saves", [1, 2], ids=["run --overwrite", "add"])
def test_a_job_killed_while_it_saves_leaves_the_old_state_or_the_new(tmp_path, saves):
    first, folder = two_topics(tmp_path / "first.csv"), tmp_path / "project"
    more = write_records(tmp_path / "more.csv", ("g5", "Blue glass beads", None, "g1"))
    bibclust.run([first, more], folder)
    delays = random.Random(saves)
    for _ in range(2):
        command = [sys.executable, "-c", WRITER, first, more, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
            assert all(writer.stdout.readline() for _ in range(saves))
            time.sleep(delays.uniform(0, 0.04))
            writer.kill()
        project = bibclust.load(folder)
        project.store.snapshot.under("")  # every table can be read
        state = (
            project.info()["records"],
            project.citations.height,
            project.children()["size"].sum(),
        )
        assert state in [(8, 22, 8), (9, 23, 9)]
    project.recluster()  # the dead writer's lock is no obstacle
