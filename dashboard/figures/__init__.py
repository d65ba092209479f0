"""Plotly figures of a project, by name. Nothing here imports Dash."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bibclust.errors import InputError

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from bibclust.project import Project

FIGURES = {
    "years": "time.papers_per_year",
    "tree": "tree.cluster_tiles",
    "map": "paper_map.paper_map",
    "trends": "time.cluster_streams",
    "growth": "time.growth_bars",
    "cluster-years": "time.cluster_per_year",
    "cluster-network": "networks.citation_network",
    "coauthors": "networks.coauthor_network",
    "taxonomy": "taxonomy.taxonomy_map",
    "coverage": "taxonomy_charts.coverage_chart",
    "areas": "taxonomy_charts.growth_chart",
    "groups": "groups.intervals",
    "group-topics": "groups.topics",
    "group-years": "groups.over_time",
    "group-links": "groups.links",
}
"""The function behind each name, in a module of this package. Its keywords are the options.

Those of a taxonomy or of groups take the `name` of a mapping or comparison, or use the latest.
"""


def figure(project: "Project", kind: str, /, **options: Any) -> "Figure":
    """One of `FIGURES`, such as `figure(project, "map", colour="year")`."""
    if kind not in FIGURES:
        raise InputError(f"There is no figure {kind!r}. Choose from {', '.join(FIGURES)}.")
    module, function = FIGURES[kind].split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)(project, **options)
