"""All that a project can export, with the formats of each."""

from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from bibclust.export import bibliography, images, networks, report, tables, vosviewer
from bibclust.export.catalogue import Kind
from bibclust.project import export_networks, export_report, export_tables
from bibclust.project.figures.catalogue import FIGURES as DRAWINGS

if TYPE_CHECKING:
    from bibclust.project import Project


def _bibliography(project: "Project", cluster_id: int | None = None) -> pl.DataFrame:
    return bibliography.entries(project.corpus, export_tables.records_of(project, cluster_id))


TABLES = Kind(
    "Tables",
    "Every result in full, for a spreadsheet or a statistics program.",
    export_tables.TABLES,
    {f".{name}": write for name, write in tables.WRITERS.items()},
)
NETWORKS = Kind(
    "Networks",
    "Papers, clusters or authors with their links, for VOSviewer, Gephi or Pajek.",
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
    "Charts as pictures.",
    {f"{name}-figure": draw for name, draw in DRAWINGS.items()},
    {f".{name}": partial(images.write_image, name) for name in ("svg", "png")},
)
KINDS = (
    TABLES,
    NETWORKS,
    Kind(
        "Papers for a reference manager",
        "For Zotero, EndNote, Mendeley or LaTeX.",
        {"bibliography": _bibliography},
        {".ris": bibliography.write_ris, ".bib": bibliography.write_bibtex},
    ),
    Kind(
        "The report",
        "One web page with the main charts and tables. It opens offline.",
        {"report": export_report.report},
        {".html": report.write_report},
    ),
    Kind(
        "The group workbook",
        "The latest comparison of groups, with charts, for Excel.",
        {"workbook": lambda project, name=None: project.workbook_bytes(name)},
        {".xlsx": lambda content, stream: stream.write(content)},
    ),
    FIGURES,
)
