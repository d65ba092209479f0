"""What a page is drawn from: the project, and the address, which holds all of the page's state."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit

import polars as pl

from bibclust.dashboard.workspace import Workspace
from bibclust.errors import InputError
from bibclust.project import Project


def address(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


@dataclass(frozen=True)
class View:
    workspace: Workspace
    path: str
    query: dict[str, str]
    downloads: dict[str, Callable[[], pl.DataFrame]] = field(default_factory=dict)
    """The page's tables in full, by name. Drawing the page fills it."""

    @classmethod
    def of(cls, workspace: Workspace, url: str) -> Self:
        parts = urlsplit(url)
        return cls(workspace, parts.path.rstrip("/") or "/", dict(parse_qsl(parts.query)))

    @cached_property
    def project(self) -> Project:
        project = self.workspace.current()
        if project is None:
            raise InputError("No project is open. Import records or open a project first.")
        return project

    def url(self, **changes: object) -> str:
        """This page's address with some values changed. None removes one."""
        return address(self.path, **self.query | changes)

    def text(self, name: str) -> str:
        return self.query.get(name, "").strip()

    def number(self, name: str, title: str | None = None) -> int | None:
        """A count or an id. `title` is that of the box in which it was typed."""
        text = self.text(name)
        if text and not (text.isdecimal() and len(text) < 10):
            raise InputError(f"“{title or name}” must be a whole number, not “{text[:40]}”.")
        return int(text) if text else None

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
        self.project.check_level(level)
        return level
