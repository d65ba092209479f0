"""All that a project can export, with the formats of each."""

import inspect
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import polars as pl

from bibclust.dashboard import figures
from bibclust.export import bibliography, images, networks, report, tables, vosviewer
from bibclust.export.catalogue import Kind
from bibclust.project import export_networks, export_report, export_tables

if TYPE_CHECKING:
    from bibclust.project import Project


@dataclass(frozen=True)
class _Drawing:
    """One of the dashboard's figures, whose module is not loaded until it is chosen."""

    name: str

    @property
    def __signature__(self) -> inspect.Signature:
        module, function = figures.FIGURES[self.name].split(".")
        return inspect.signature(getattr(import_module(f"{figures.__name__}.{module}"), function))

    def __call__(self, project: "Project", **options: Any) -> Any:
        return figures.figure(project, self.name, **options)


def _bibliography(project: "Project", cluster_id: int | None = None) -> pl.DataFrame:
    return bibliography.entries(project.corpus, export_tables.records_of(project, cluster_id))


TABLES = Kind(
    "Tables", export_tables.TABLES, {f".{name}": write for name, write in tables.WRITERS.items()}
)
NETWORKS = Kind(
    "Networks",
    export_networks.NETWORKS,
    {
        ".graphml": networks.write_graphml,
        ".gexf": networks.write_gexf,
        ".net": networks.write_pajek,
        ".json": vosviewer.write_json,
        "map.txt": vosviewer.write_map,
        "network.txt": vosviewer.write_network,
    },
)
FIGURES = Kind(
    "Figures",
    {f"{name}-figure": _Drawing(name) for name in figures.FIGURES},
    {f".{name}": partial(images.write_image, name) for name in ("svg", "png")},
)
KINDS = (
    TABLES,
    NETWORKS,
    Kind(
        "Papers for a reference manager",
        {"bibliography": _bibliography},
        {".ris": bibliography.write_ris, ".bib": bibliography.write_bibtex},
    ),
    Kind("The report", {"report": export_report.report}, {".html": report.write_report}),
    Kind(
        "The group workbook",
        {"workbook": lambda project, name=None: project.workbook_bytes(name)},
        {".xlsx": lambda content, stream: stream.write(content)},
    ),
    FIGURES,
)
