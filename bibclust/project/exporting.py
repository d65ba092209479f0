"""A project's tables, networks, figures and reports, as objects and as files.

Options are those of `bibclust export`, with `cluster_id` and `author_id` for `--cluster` and
`--author`. One that does not apply is refused.
"""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import polars as pl

from bibclust.errors import InputError
from bibclust.export.catalogue import choose
from bibclust.files.output import writing
from bibclust.project.base import ProjectBase
from bibclust.project.building import Location
from bibclust.project.store import MANIFEST, is_project

if TYPE_CHECKING:
    from networkx import Graph
    from plotly.graph_objects import Figure


class Exporting(ProjectBase):
    def table(self, what: str, /, **options: Any) -> pl.DataFrame:
        """A table by the name under which it is exported, such as `table("clusters", level=0)`."""
        from bibclust.project.export_kinds import TABLES

        rows: pl.DataFrame = TABLES.builder(what, options)(self)
        return rows

    def network(self, kind: str, /, **options: Any) -> "Graph":
        """The "document", "cluster" or "author" network as a networkx graph, with ids as nodes."""
        from bibclust.export.networks import graph
        from bibclust.project.export_kinds import NETWORKS

        what = kind.removesuffix("-network").removesuffix("s") + "-network"
        return graph(NETWORKS.builder(what, options)(self))

    def figure(self, kind: str, /, **options: Any) -> "Figure":
        """A plotly figure by its name, such as `figure("map", colour="year")`."""
        from bibclust.project.export_kinds import FIGURES

        return FIGURES.builder(kind.removesuffix("-figure") + "-figure", options)(self)

    def export(self, what: str, path: Location, /, **options: Any) -> None:
        """Write a file, whole or not at all, in the format that the end of its name gives."""
        path = Path(path)
        write = self._exporter(what, path.name, options)
        if path.name.lower() == MANIFEST and is_project(path.parent):
            raise InputError(f"{path} is part of a project. Choose another name.")
        with writing(path) as stream:
            write(stream)

    def export_bytes(self, what: str, file_name: str, /, **options: Any) -> bytes:
        """What `export` would write to a file of that name."""
        stream = BytesIO()
        self._exporter(what, file_name, options)(stream)
        return stream.getvalue()

    def _exporter(
        self, what: str, file_name: str, options: dict[str, Any]
    ) -> Callable[[IO[bytes]], object]:
        from bibclust.project.export_kinds import KINDS

        kind, write = choose(KINDS, what, file_name)
        build = kind.builder(what, options)
        return lambda stream: write(build(self), stream)
