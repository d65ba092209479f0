"""The project that is open, the folder that holds the user's others, and the work under way."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from bibclust.datasets.demo import demo_files
from bibclust.progress import listening
from bibclust.project import Project, load
from bibclust.project.store import is_project

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


def default_library() -> Path:
    return Path.home() / "bibclust projects"


def demo_project() -> Project:
    """Held in memory. Its records share one OpenAlex topic, so a finer taxonomy is shown."""
    project = Project.run(demo_files())
    project.map("science-studies")
    return project


def safe_name(name: str) -> str:
    """One file name that is valid on every system and leads out of no folder."""
    name = re.sub(r'[<>:"|?*\x00-\x1f\x7f]', "_", re.split(r"[/\\]", name)[-1])
    name = name.encode()[-180:].decode(errors="ignore").strip(" .")
    return f"_{name}" if not name or _RESERVED.match(name) else name


def unused_path(folder: Path, pattern: str, name: str) -> Path:
    """`name` in `folder`, or if that is taken, numbered by `pattern`."""
    paths = (folder / (pattern.format(name=name, n=n) if n > 1 else name) for n in count(1))
    return next(path for path in paths if not path.exists())


class Workspace:
    """What all tabs share."""

    def __init__(self, project: Project | None, library: Path) -> None:
        self.library = library
        self.project = project
        self._opened = [project.path.resolve()] if project and project.path else []
        self._stages: dict[int, tuple[str, float]] = {}

    @property
    def name(self) -> str | None:
        if self.project is None:
            return None
        return self.project.path.resolve().name if self.project.path else "Demo"

    @property
    def edition(self) -> str:
        return self.project.edition if self.project else ""

    def current(self) -> Project | None:
        """The open project, with what other tabs and programs have written to it."""
        project = self.project
        if project is not None:
            project.refresh()
        return project

    def open(self, folder: Path) -> None:
        self.project = load(folder)
        self._opened.append(folder.resolve())

    def known_projects(self) -> list[Path]:
        """Those in the library and those opened since the start, last changed first."""
        folders = set(self._opened)
        with suppress(OSError):
            folders.update(folder.resolve() for folder in self.library.iterdir())
        found = filter(is_project, folders)
        return sorted(found, key=lambda folder: folder.stat().st_mtime, reverse=True)

    def new_folder(self, name: str) -> Path:
        """A place in the library that nothing holds yet."""
        name = safe_name(re.sub(r"[/\\]", "-", name.strip()) or "Collection")
        return unused_path(self.library, "{name} {n}", name)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Let `stage` report what this thread announces."""
        thread = threading.get_ident()
        try:
            with listening(lambda *stage: self._stages.__setitem__(thread, stage)):
                yield
        finally:
            self._stages.pop(thread, None)

    def stage(self) -> tuple[str | None, float]:
        """The stage of the longest-running work, and the share of it that is done."""
        return next(iter(self._stages.copy().values()), (None, 0.0))
