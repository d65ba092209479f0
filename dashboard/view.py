"""What a page is drawn from: the project, and the address, which holds all of the page's state."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import call
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from bibclust.analyses.study import Needs, Study, derived
from bibclust.dashboard.workspace import Workspace
from bibclust.errors import InputError
from bibclust.project import Project

T = TypeVar("T")


def address(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


@derived(Needs.DECISIONS | Needs.SCOPE)
def _recent(_: Study) -> Callable[..., Any]:
    """Calls a function, and remembers its last few results until the project changes."""
    return lru_cache(8)(call)


@dataclass(frozen=True)
class View:
    workspace: Workspace
    path: str
    query: dict[str, str]
    edition: str | None = None
    """For an edit or a download: that of the project from which its page was drawn."""

    @classmethod
    def of(cls, workspace: Workspace, url: str) -> Self:
        parts = urlsplit(url)
        return cls(workspace, parts.path.rstrip("/") or "/", dict(parse_qsl(parts.query)))

    @cached_property
    def project(self) -> Project:
        """The open project. A page that has gone stale gets none."""
        project = self.workspace.current()
        if project is None:
            raise InputError("No project is open. Import records or open a project first.")
        if self.edition not in (None, project.edition):
            raise InputError(
                "The project changed after this page was drawn, so this might reach the wrong "
                "project, cluster or person. Nothing was done. Reload the page and try again."
            )
        return project

    @property
    def study(self) -> Study:
        return self.project.study

    def kept(self, build: Callable[..., T], *arguments: Any) -> T:
        """`build(project, *arguments)`. The last few are kept, as a reader pages through them."""
        result: T = _recent(self.study)(build, self.project, *arguments)
        return result

    def url(self, **changes: object) -> str:
        """This page's address with some values changed. None removes one."""
        return address(self.path, **self.query | changes)

    def having(self, **values: str) -> Self:
        """The same view with more values in its address, which its links and forms then keep."""
        return replace(self, query=self.query | values)

    def text(self, name: str) -> str:
        return self.query.get(name, "").strip()

    def number(self, name: str, title: str | None = None) -> int | None:
        """A count or an id. `title` is that of the box in which it was typed."""
        text = self.text(name)
        if text and not (text.isdecimal() and len(text) < 10):
            raise InputError(f"“{title or name}” must be a whole number, not “{text[:40]}”.")
        return int(text) if text else None

    def id(self, name: str) -> int:
        if (number := self.number(name)) is None:
            raise InputError(f"The address names no {name}.")
        return number

    def real(self, name: str) -> float | None:
        try:
            value = float(self.text(name))
        except ValueError:
            return None
        return value if math.isfinite(value) else None

    def choice(self, name: str, options: Iterable[str]) -> str:
        """One of `options`; the first unless the address names another."""
        options = list(options)
        return self.text(name) if self.text(name) in options else options[0]

    def level(self, default: int) -> int:
        level = self.number("level")
        level = default if level is None else level
        self.study.check_level(level)
        return level
