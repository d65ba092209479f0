"""A project: a collection, its analysis and the user's corrections. This is the Python API."""

from pathlib import Path

from bibclust.core.corpus import SCHEMAS, Corpus
from bibclust.project import format_1_people
from bibclust.project.base import ANALYSIS
from bibclust.project.building import Building, Location
from bibclust.project.exploring import Exploring
from bibclust.project.exporting import Exporting
from bibclust.project.grouping import Grouping, settlements_table
from bibclust.project.growing import Growing
from bibclust.project.mapping import Mapping
from bibclust.project.people import People, put_people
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
    if "authors" in store and "merged_people" not in store:
        _upgrade_people(store)
    store.require(
        [*ANALYSIS, "absorbed", "labels"], ["files", "account", "parameters", "records_clustered"]
    )
    return Project(store)


def _upgrade_people(store: Store) -> None:
    with store.change() as change:
        old = store.tables()
        corpus = Corpus.of(**{name: old[name] for name in SCHEMAS if name in old})
        put_people(change, *format_1_people.people(corpus, old.get("author_corrections")))
        lists = {name: old[name] for name in old if name.startswith(("roster/", "population/"))}
        lists = {name: format_1_people.roster(corpus, rows) for name, rows in lists.items()}
        change.tables |= lists | dict.fromkeys(["author_corrections", "settled_names"])
        if "settled_names" in old:
            found = format_1_people.settlements(corpus, old["settled_names"], list(lists.values()))
            change.tables["settlements"] = settlements_table(found)
