"""Projects for the benchmarks, each built once and kept in the work folder."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import bibclust
from benchmarks.harness import work_folder
from benchmarks.labelled import inputs
from bibclust.datasets.demo import demo_files
from bibclust.datasets.synthetic import generate
from bibclust.project.store import is_project

_REAL = {
    "archaeology": "WoS archaeology",
    "cacm": "CACM",
    "cora": "Cora hierarchical",
    "social": "WoS social networks",
    "vis": "VIS",
}


def project(name):
    """The folder of the project "demo", "million" (synthetic), or one of the real collections."""
    folder = work_folder() / "projects" / name
    if not is_project(folder):
        if name == "million":
            bibclust.Project.from_corpus(generate(1_000_000).corpus(), folder)
        else:
            bibclust.run(demo_files() if name == "demo" else inputs(_REAL[name]), folder)
    return folder


@contextmanager
def scratch_copy(name):
    """A copy of `project(name)` that may be changed."""
    with TemporaryDirectory(dir=work_folder()) as folder:
        yield shutil.copytree(project(name), Path(folder, name))
