"""The map, and the places on it."""

from collections.abc import Iterator

import polars as pl

from bibclust.analyses.analysis import FIGURE, TABLE, Analysis, Output, Section
from bibclust.analyses.clusters.hierarchy import with_clusters
from bibclust.analyses.layout import figures, places
from bibclust.analyses.study import Study
from bibclust.export.report import Html


def _layout(study: Study) -> pl.DataFrame:
    return with_clusters(study, places.points(study).hstack(study.records["key", "title"]))


def _cluster_layout(study: Study, level: int | None = None) -> pl.DataFrame:
    return study.at_level(places.cluster_places(study), level)


def _section(study: Study) -> Iterator[Html]:
    if study.tree.depth:
        yield MAP.chart(study)


MAP = Output(
    FIGURE,
    "map-figure",
    figures.paper_map,
    "The map",
    "Related papers lie close together. Colours are clusters; the axes have no meaning.",
)
ANALYSIS = Analysis(
    "The map",
    [
        Output(
            TABLE,
            "layout",
            _layout,
            "Papers on the map",
            "A row for each record, with its place from -1 to 1.",
            "doc_id x y key title cluster_id cluster",
        ),
        Output(
            TABLE,
            "cluster-layout",
            _cluster_layout,
            "Clusters on the map",
            "A row for each cluster, with its middle.",
            "cluster_id parent_id level size label x y",
        ),
        MAP,
    ],
    Section("Topics", _section),
)
