"""A project: a collection, its analysis and the user's corrections. This is the Python API."""

from pathlib import Path

from bibclust.project.base import ANALYSIS
from bibclust.project.building import Building, Location
from bibclust.project.exploring import Exploring
from bibclust.project.exporting import Exporting
from bibclust.project.grouping import Grouping
from bibclust.project.growing import Growing
from bibclust.project.mapping import Mapping
from bibclust.project.people import People
from bibclust.project.reporting import Reporting
from bibclust.project.searching import Searching
from bibclust.project.statistics import Statistics
from bibclust.project.store import Store
from bibclust.project.viewing import Viewing

__all__ = ["Project", "load", "run"]


class Project(
    Exporting,
    Viewing,
    People,
    Growing,
    Building,
    Searching,
    Grouping,
    Statistics,
    Mapping,
    Reporting,
    Exploring,
):
    """What `run` makes and `load` opens. Each base class adds one feature."""


run = Project.run


def load(path: Location) -> Project:
    """Open a saved project. Its tables are read as they are needed."""
    store = Store(Path(path))
    store.refresh()
    store.require(
        [*ANALYSIS, "absorbed", "labels"], ["files", "account", "parameters", "records_clustered"]
    )
    return Project(store)
