"""How an analysis declares what it gives.

`bibclust export`, the Export page, the manual's reference and the report all follow from these
declarations. What a result needs is declared on its function, with `derived` or `stored`.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from bibclust.analyses.study import Study
from bibclust.export import bibliography, images, networks, report, tables, vosviewer

Writer = Callable[[Any, IO[bytes]], object]


@dataclass(frozen=True, eq=False)
class Form:
    """What outputs have in common if they can be written in the same formats."""

    title: str
    purpose: str
    writers: Mapping[str, Writer]
    """By the ending of a file's name."""

    def writer(self, file_name: str) -> Writer | None:
        ending = next(filter(file_name.lower().endswith, self.writers), "")
        return self.writers.get(ending)


TABLE = Form(
    "Tables",
    "Every result in full, for a spreadsheet or a statistics program.",
    {f".{name}": write for name, write in tables.WRITERS.items()},
)
NETWORK = Form(
    "Networks",
    "Papers, clusters or authors with their links, for VOSviewer, Gephi or Pajek.",
    {
        ".graphml": networks.write_graphml,
        ".gexf": networks.write_gexf,
        ".net": networks.write_pajek,
        ".json": vosviewer.write_json,
        "map.txt": vosviewer.write_map,
        "network.txt": vosviewer.write_network,
    },
)
BIBLIOGRAPHY = Form(
    "Papers for a reference manager",
    "For Zotero, EndNote, Mendeley or LaTeX.",
    {".ris": bibliography.write_ris, ".bib": bibliography.write_bibtex},
)
WEB_PAGE = Form(
    "The report",
    "One web page with the main charts and tables. It opens offline.",
    {".html": report.write_report},
)
WORKBOOK = Form(
    "The group workbook",
    "The latest comparison of groups, with charts, for Excel.",
    {".xlsx": lambda content, stream: stream.write(content)},
)
FIGURE = Form(
    "Figures",
    "Charts as pictures.",
    {f".{name}": partial(images.write_image, name) for name in ("svg", "png")},
)
FORMS = TABLE, NETWORK, BIBLIOGRAPHY, WEB_PAGE, WORKBOOK, FIGURE


@dataclass(frozen=True)
class Output:
    form: Form
    name: str
    build: Callable[..., Any]
    """Takes a study. Its other parameters are the output's options."""
    title: str
    reading: str
    """A sentence on how to read it."""
    columns: str = ""
    """Those of a table, or the attributes of a network's nodes, with spaces between."""

    @property
    def options(self) -> dict[str, inspect.Parameter]:
        _, *options = inspect.signature(self.build).parameters.values()
        return {option.name: option for option in options}

    def chart(self, study: Study, remark: str = "", **options: Any) -> report.Html:
        """A figure as a part of the report."""
        caption = f"{self.reading} {remark}".rstrip()
        return report.chart(self.title, caption, self.build(study, **options))


@dataclass(frozen=True)
class Section:
    """An analysis's part of the report. Parts under one heading follow each other."""

    heading: str
    build: Callable[..., Iterable[report.Html]]
    """Takes a study, and those of the report's options that it names."""


@dataclass(frozen=True)
class Analysis:
    title: str
    outputs: Sequence[Output]
    section: Section | None = None
