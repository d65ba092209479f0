"""The tables and figures of a comparison. `name` picks it; the default is the latest."""

from collections.abc import Callable, Iterator

import polars as pl

from bibclust.analyses.analysis import FIGURE, TABLE, WORKBOOK, Analysis, Output, Section
from bibclust.analyses.clusters.hierarchy import main_level
from bibclust.analyses.groups import comparisons, figures
from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.analyses.groups.profiles import profile
from bibclust.analyses.groups.workbook import workbook_bytes
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy import mappings
from bibclust.export.report import Html, table, tag
from bibclust.progress import announce

_MOST_IN_REPORT = 50
_IN_REPORT = (
    "group persons papers_per_person distinct_papers h_index mncs mncs_low mncs_high top10_share"
)
_CITATIONS = (
    "local_citations global_citations h_index g_index global_h_index global_g_index "
    "papers_with_global_citations local_citations_without_self"
)


def _part(field: str) -> Callable[..., pl.DataFrame]:
    def part(study: Study, name: str | None = None) -> pl.DataFrame:
        rows: pl.DataFrame = getattr(comparisons.comparison(study, name), field)
        return rows

    return part


def _areas(study: Study, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
    areas = mappings.mapping(study, mapping).record_areas().select("doc_id", area="area_label")
    return profile(study, comparisons.comparison(study, name).papers, areas.drop_nulls(), "area")


def _concepts(study: Study, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
    placed = mappings.mapping(study, mapping)
    paths = placed.concepts.select(
        "node_id", concept=pl.col("path").list.reverse().list.join(" < ")
    )
    concepts = placed.record_areas().join(paths, on="node_id")
    return profile(study, comparisons.comparison(study, name).papers, concepts, "concept")


def _workbook(study: Study, name: str | None = None) -> bytes:
    parts = comparisons.comparison(study, name), _areas(study, name), _concepts(study, name)
    years = study.records["year"]
    span = f" from {years.min()!s} to {years.max()!s}" if years.count() else ""
    view = f" that fit {study.scope.description}" if study is not study.whole else ""
    about = (
        f"The collection has {study.records.height:,} records{span}{view}. Papers outside it are "
        f"not counted. The taxonomy is {mappings.mapping(study).title}."
    )
    announce("Writing the workbook")
    return workbook_bytes(*parts, about)


def _section(study: Study, name: str | None) -> Iterator[Html]:
    comparison = comparisons.comparison(study, name)
    summary = comparison.summary
    if summary.is_empty():
        return
    shown = summary.filter((pl.int_range(pl.len()) < _MOST_IN_REPORT) | pl.col("is_control"))
    rows = shown.select(_IN_REPORT.split()).with_columns(pl.col("top10_share") * 100)
    header = [
        COLUMNS[column].heading + " (%)" * (COLUMNS[column].kind == "share")
        for column in rows.columns
    ]
    caption = "MNCS is the mean normalised citation score, with its 95% interval."
    if shown.height < summary.height:
        caption += f" These are the first {shown.height} of {summary.height:,} groups."
    yield table(f"Comparison of {comparison.name}", caption, header, rows.rows())
    yield INTERVALS.chart(study, name=name)
    yield TOPICS.chart(study, name=name, level=main_level(study))
    yield from (tag("p", note, kind="note") for note in comparison.notes)


INTERVALS = Output(
    FIGURE,
    "groups-figure",
    figures.intervals,
    "Normalised impact",
    "A score of 1 is this collection's average. The lines are 95% intervals.",
)
TOPICS = Output(
    FIGURE,
    "group-topics-figure",
    figures.topics,
    "What the groups work on",
    "Papers in the clusters where the groups publish most, shaded by the group's share.",
)
ANALYSIS = Analysis(
    "Groups",
    [
        Output(
            TABLE,
            "groups",
            _part("summary"),
            "Groups",
            "A row for each group, with the control last.",
            "group is_control persons papers_per_person share_authors share_in_clusters "
            "persons_in_clusters share_uncited share_over_30 outside_known outside_source "
            f"ambiguous absent summed_papers fractional_papers distinct_papers {_CITATIONS} mncs "
            "mncs_low mncs_high top10_share top10_low top10_high papers_per_person_low "
            "papers_per_person_high",
        ),
        Output(
            TABLE,
            "group-tests",
            _part("tests"),
            "Tests",
            "A row for each group and measure tested against the control.",
            "group measure value control_value compared control_compared p_value p_adjusted",
        ),
        Output(
            TABLE,
            "group-people",
            _part("people"),
            "People",
            "A row for each person of a group.",
            f"group name status author_ids outside_citations outside_source papers {_CITATIONS} "
            "fractional_papers fractional_local_citations mncs top10_share fractional_mncs "
            "local_mncs local_top10_share cited_works in_author_cluster",
        ),
        Output(
            TABLE,
            "group-papers",
            _part("papers"),
            "The groups' papers",
            "A row for each distinct paper of a group.",
            "group doc_id fraction author_count local_citations local_citations_without_self "
            "global_citations ncs top10 reference_level reference_size local_ncs local_top10 key "
            "first_author year venue doi title url",
        ),
        Output(
            TABLE,
            "group-profiles",
            _part("profiles"),
            "Groups in clusters",
            "A row for each group and cluster.",
            "group cluster_id papers share specialisation level label",
        ),
        Output(
            TABLE,
            "group-areas",
            _areas,
            "Groups in areas",
            "A row for each group and area of a taxonomy. Papers go by their finest cluster.",
            "group area papers share specialisation",
        ),
        Output(
            TABLE,
            "group-concepts",
            _concepts,
            "Groups on concepts",
            "A row for each group and concept on which a finest cluster is placed.",
            "group concept papers share specialisation",
        ),
        Output(
            TABLE,
            "group-trends",
            _part("trends"),
            "Groups by year",
            "A row for each group and year.",
            "group year papers mncs",
        ),
        Output(
            TABLE,
            "group-flows",
            _part("flows"),
            "Links between groups",
            "A row for each ordered pair of groups.",
            "source target shared_papers citations",
        ),
        Output(
            TABLE,
            "group-matches",
            _part("matches"),
            "Name matches",
            "A row for each name of a roster.",
            "group name status author author_ids how details",
        ),
        Output(
            TABLE,
            "group-candidates",
            _part("candidates"),
            "Candidates",
            "A row for each author whom a roster's name may mean.",
            "group name status author_id is_taken author papers first_year last_year "
            "title institution details",
        ),
        Output(
            TABLE,
            "group-spellings",
            _part("spellings"),
            "Spellings of institutions",
            "A row for each spelling folded into an institution.",
            "group spelling papers",
        ),
        Output(WORKBOOK, "workbook", _workbook, "Workbook", "A comparison, with its charts."),
        INTERVALS,
        TOPICS,
        Output(
            FIGURE,
            "group-years-figure",
            figures.over_time,
            "Groups over time",
            "Each group's running total of papers.",
        ),
        Output(
            FIGURE,
            "group-links-figure",
            figures.links,
            "Links between groups",
            "The citations from the group of a row to that of a column, or their shared papers.",
        ),
    ],
    Section("Groups", _section),
)
