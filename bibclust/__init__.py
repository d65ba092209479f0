"""Multilevel citation clustering, taxonomy maps and research-group analytics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bibclust.errors import BibclustError

if TYPE_CHECKING:
    from bibclust.project import Project, load, run
    from bibclust.project.fetching import fetch, fetch_topics, snapshot

__all__ = ["BibclustError", "Project", "fetch", "fetch_topics", "load", "run", "snapshot"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `bibclust --help` does not wait for polars.
    if name in ("fetch", "fetch_topics", "snapshot"):
        return getattr(import_module("bibclust.project.fetching"), name)
    if name in __all__:
        return getattr(import_module("bibclust.project"), name)
    raise AttributeError(f"module 'bibclust' has no attribute {name!r}")
