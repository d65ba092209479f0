"""The tables and figures of a mapping. `name` picks it; the default is the latest."""

from collections.abc import Callable, Iterator

import polars as pl

from bibclust.analyses.analysis import FIGURE, TABLE, Analysis, Output, Section
from bibclust.analyses.clusters.hierarchy import finest_level
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy import charts, diagram, mappings
from bibclust.analyses.taxonomy.result import TaxonomyMap
from bibclust.export.report import Html, tag


def _candidates(study: Study, name: str | None = None, level: int | None = None) -> pl.DataFrame:
    return study.at_level(mappings.mapping(study, name).table, level)


def _placements(study: Study, name: str | None = None, level: int | None = None) -> pl.DataFrame:
    return study.at_level(mappings.mapping(study, name).placements, level)


def _concepts(study: Study, name: str | None = None) -> pl.DataFrame:
    return mappings.mapping(study, name).concepts


def _evidence(study: Study, name: str | None = None) -> pl.DataFrame:
    return mappings.mapping(study, name).evidence


def _counted(count: Callable[[TaxonomyMap, int], pl.DataFrame]) -> Callable[..., pl.DataFrame]:
    def table(study: Study, name: str | None = None, level: int = 0) -> pl.DataFrame:
        study.check_level(level)
        return count(mappings.mapping(study, name), level)

    return table


def _section(study: Study, mapping: str | None) -> Iterator[Html]:
    if not study.tree.depth:
        return
    facts = mappings.mapping(study, mapping).summary()
    yield tag(
        "p",
        f"The taxonomy is {facts['title']}. Of the finest clusters, {facts['placed']:,} are "
        f"placed, {facts['straddling']:,} straddle areas and {facts['unplaced']:,} are unplaced.",
    )
    if facts["advice"]:
        yield tag("p", facts["advice"])
    level = finest_level(study, diagram.MOST_DOTS)
    remark = f"The clusters are those of level {level}, since the finest are too many."
    yield DIAGRAM.chart(study, remark if level else "", name=mapping, level=level)
    yield COVERAGE.chart(study, name=mapping)


DIAGRAM = Output(
    FIGURE,
    "taxonomy-figure",
    diagram.taxonomy_map,
    "Clusters on the taxonomy",
    "A box is an area and a dot a cluster. Lines join the areas that a cluster straddles.",
)
COVERAGE = Output(
    FIGURE, "coverage-figure", charts.coverage_chart, "Coverage", "Papers in the largest areas."
)
ANALYSIS = Analysis(
    "Taxonomy",
    [
        Output(
            TABLE,
            "taxonomy",
            _candidates,
            "Candidate concepts",
            "A row for each cluster and candidate leaf. Rank 1 is best; `placed_node_id` may be a "
            "broader concept.",
            "cluster_id node_id node_label score rank status placed_node_id placed_label "
            "area_label is_pinned level",
        ),
        Output(
            TABLE,
            "taxonomy-placements",
            _placements,
            "Clusters on concepts",
            "A row for each cluster.",
            "cluster_id level size label status placed_node_id placed_label area_id area_label "
            "score is_pinned",
        ),
        Output(
            TABLE,
            "taxonomy-concepts",
            _concepts,
            "Concepts",
            "A row for each concept.",
            "node_id label description parent_ids synonyms codes parent_id area_id path depth "
            "is_leaf",
        ),
        Output(
            TABLE,
            "taxonomy-evidence",
            _evidence,
            "Evidence",
            "A row for each code or term that speaks for a cluster's concept.",
            "cluster_id node_id kind evidence weight",
        ),
        Output(
            TABLE,
            "taxonomy-coverage",
            _counted(TaxonomyMap.coverage),
            "Coverage",
            "A row for each concept, with what is placed at or below it.",
            "node_id label parent_id area_id depth is_leaf clusters straddlers records share",
        ),
        Output(
            TABLE,
            "taxonomy-gaps",
            _counted(TaxonomyMap.empty_areas),
            "Gaps",
            "A row for each broadest concept that no cluster reaches.",
            "node_id label parent_id area_id depth",
        ),
        Output(
            TABLE,
            "taxonomy-straddlers",
            _counted(TaxonomyMap.straddlers),
            "Straddlers",
            "A row for each straddling cluster and area.",
            "cluster_id label size node_id score area_id node_label area_label",
        ),
        Output(
            TABLE,
            "taxonomy-growth",
            _counted(TaxonomyMap.growth),
            "Areas by year",
            "A row for each area and year.",
            "node_id label year records share",
        ),
        Output(
            TABLE,
            "taxonomy-papers",
            _counted(TaxonomyMap.record_areas),
            "Papers in areas",
            "A row for each record, with the area of its cluster.",
            "doc_id cluster_id status area_id area_label node_id",
        ),
        DIAGRAM,
        COVERAGE,
        Output(
            FIGURE,
            "areas-figure",
            charts.growth_chart,
            "Areas over time",
            "A line for each of the largest areas, as high as its papers of that year.",
        ),
    ],
    Section("Taxonomy", _section),
)
