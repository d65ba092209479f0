"""Every table of a project, by the name under which it is exported.

A function takes the project, and its keywords are the table's options.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import polars as pl

from bibclust.analyses.authors.communities import Relation

if TYPE_CHECKING:
    from bibclust.project import Project

Table = Callable[..., pl.DataFrame]


def _at_level(project: "Project", table: pl.DataFrame, level: int | None) -> pl.DataFrame:
    if level is None:
        return table
    project.check_level(level)
    return table.filter(level=level)


def records_of(project: "Project", cluster_id: int | None) -> pl.DataFrame:
    """The records of a cluster, or all of them."""
    if cluster_id is None:
        return project.corpus.records
    project.cluster(cluster_id)
    return project.corpus.records[project.tree.members(cluster_id)]


def _clusters(project: "Project", level: int | None = None) -> pl.DataFrame:
    clusters, typical = _at_level(project, project.clusters, level), project.representatives
    papers = project.corpus.documents[typical["doc_id"]].select(
        typical["cluster_id"],
        representative_id="doc_id",
        representative_key="key",
        representative_title="title",
    )
    return clusters.join(papers, on="cluster_id", how="left", maintain_order="left")


def _author_clusters(project: "Project", level: int = 0, cited_works: bool = False) -> pl.DataFrame:
    return project.author_clusters(level, cited_works=cited_works)


def _trends(project: "Project", level: int | None = None) -> pl.DataFrame:
    levels = range(max(project.tree.depth, 1)) if level is None else [level]
    return pl.concat(project.trends(one).clusters for one in levels)


def _papers(project: "Project", cluster_id: int | None = None) -> pl.DataFrame:
    records = records_of(project, cluster_id)
    bylines = project.authorships.group_by("doc_id").agg(authors="name")
    figures = project.paper_indicators[records["doc_id"]]
    described = records.join(bylines, on="doc_id", how="left", maintain_order="left").select(
        "doc_id", "key", "doi", "title", "authors", "year", "venue"
    )
    placed = project.with_clusters(described)
    return placed.hstack(figures.drop(placed.columns, strict=False))


def _layout(project: "Project") -> pl.DataFrame:
    return project.with_clusters(project.layout.hstack(project.corpus.records["key", "title"]))


def _cluster_years(project: "Project", level: int | None = None) -> pl.DataFrame:
    labels = _at_level(project, project.clusters, level)["cluster_id", "level", "label"]
    return project.cluster_years.join(labels, on="cluster_id", maintain_order="left")


def _communities(part: str) -> Table:
    def table(project: "Project", by: Relation = "coauthorship") -> Any:
        return getattr(project.author_communities(by), part)

    return table


def _of_corpus(name: str) -> Table:
    return lambda project: project.corpus.table(name)


def _of_levels(part: str) -> Table:
    def table(project: "Project", level: int | None = None) -> pl.DataFrame:
        return _at_level(project, getattr(project, part), level)

    return table


def _of_mapping(part: str) -> Table:
    def table(project: "Project", name: str | None = None) -> Any:
        return getattr(project.mapping(name), part)

    return table


def _of_mapping_levels(part: str) -> Table:
    def table(project: "Project", name: str | None = None, level: int | None = None) -> Any:
        return _at_level(project, getattr(project.mapping(name), part), level)

    return table


def _counted_on_mapping(method: str) -> Table:
    def table(project: "Project", name: str | None = None, level: int = 0) -> Any:
        project.check_level(level)
        return getattr(project.mapping(name), method)(level)

    return table


def _of_comparison(part: str) -> Table:
    def table(project: "Project", name: str | None = None) -> Any:
        return getattr(project.comparison(name), part)

    return table


def _of_groups_on_mapping(method: str) -> Table:
    def table(project: "Project", name: str | None = None, mapping: str | None = None) -> Any:
        return getattr(project, method)(name, mapping)

    return table


TABLES: dict[str, Table] = {
    "papers": _papers,
    "documents": lambda project: project.documents,
    "citations": lambda project: project.citations,
    "paper-indicators": lambda project: project.paper_indicators,
    "abstracts": _of_corpus("abstracts"),
    "keywords": _of_corpus("keywords"),
    "categories": _of_corpus("categories"),
    "affiliations": _of_corpus("affiliations"),
    "identifiers": _of_corpus("identifiers"),
    "outside-citations": _of_corpus("outside_citations"),
    "years": lambda project: project.overview.years,
    "clusters": _clusters,
    "memberships": _of_levels("memberships"),
    "cited-memberships": _of_levels("cited_memberships"),
    "unplaced": lambda project: project.unplaced,
    "layout": _layout,
    "cluster-layout": _of_levels("cluster_places"),
    "cluster-years": _cluster_years,
    "trends": _trends,
    "authorships": lambda project: project.authorships,
    "authors": lambda project: project.authors,
    "author-clusters": _author_clusters,
    "author-corrections": lambda project: project.author_corrections,
    "coauthorship": lambda project: project.coauthorship,
    "communities": _communities("communities"),
    "community-members": _communities("members"),
    "taxonomy": _of_mapping_levels("table"),
    "taxonomy-placements": _of_mapping_levels("placements"),
    "taxonomy-concepts": _of_mapping("concepts"),
    "taxonomy-evidence": _of_mapping("evidence"),
    "taxonomy-coverage": _counted_on_mapping("coverage"),
    "taxonomy-gaps": _counted_on_mapping("empty_areas"),
    "taxonomy-straddlers": _counted_on_mapping("straddlers"),
    "taxonomy-growth": _counted_on_mapping("growth"),
    "taxonomy-papers": _counted_on_mapping("record_areas"),
    "groups": _of_comparison("summary"),
    "group-tests": _of_comparison("tests"),
    "group-people": _of_comparison("people"),
    "group-papers": _of_comparison("papers"),
    "group-profiles": _of_comparison("profiles"),
    "group-areas": _of_groups_on_mapping("group_areas"),
    "group-concepts": _of_groups_on_mapping("group_concepts"),
    "group-trends": _of_comparison("trends"),
    "group-flows": _of_comparison("flows"),
    "group-matches": _of_comparison("matches"),
    "group-candidates": _of_comparison("candidates"),
    "group-spellings": _of_comparison("spellings"),
}
