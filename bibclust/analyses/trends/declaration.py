"""The tables and figures on change over time."""

from collections.abc import Iterator

import polars as pl

from bibclust.analyses.analysis import FIGURE, TABLE, Analysis, Output, Section
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.study import Study
from bibclust.analyses.trends import figures, growth
from bibclust.export.report import Html


def _trends(study: Study, level: int | None = None) -> pl.DataFrame:
    levels = range(max(study.tree.depth, 1)) if level is None else [level]
    return pl.concat(growth.trends(study, one).clusters for one in levels)


def _cluster_years(study: Study, level: int | None = None) -> pl.DataFrame:
    labels = study.at_level(hierarchy.clusters(study), level)["cluster_id", "level", "label"]
    return growth.cluster_years(study).join(labels, on="cluster_id", maintain_order="left")


def _section(study: Study) -> Iterator[Html]:
    if growth.years(study).height > 1:
        yield YEARS.chart(study)
        if study.tree.depth:
            yield STREAMS.chart(study)
            yield GROWTH.chart(study)


YEARS = Output(
    FIGURE, "years-figure", figures.papers_per_year, "Papers per year", "By year of publication."
)
STREAMS = Output(
    FIGURE,
    "trends-figure",
    figures.cluster_streams,
    "Topics over time",
    "A band for each of the largest clusters, as thick as its papers of that year.",
)
GROWTH = Output(
    FIGURE,
    "growth-figure",
    figures.growth_bars,
    "Emerging and fading",
    "Each cluster's share of recent papers. Pale bars may be chance.",
)
ANALYSIS = Analysis(
    "Trends",
    [
        Output(TABLE, "years", growth.years, "Years", "A row for each year.", "year papers"),
        Output(
            TABLE,
            "cluster-years",
            _cluster_years,
            "Clusters by year",
            "A row for each cluster and year.",
            "cluster_id year papers level label",
        ),
        Output(
            TABLE,
            "trends",
            _trends,
            "Trends",
            "A row for each cluster that has dated records. `growth` is its share of recent "
            "records over the collection's.",
            "cluster_id parent_id level size label dated recent mean_year growth trend",
        ),
        YEARS,
        STREAMS,
        GROWTH,
        Output(
            FIGURE,
            "cluster-years-figure",
            figures.cluster_per_year,
            "A cluster's papers per year",
            "By year of publication.",
        ),
    ],
    Section("Trends", _section),
)
