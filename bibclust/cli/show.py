"""`bibclust show` and `bibclust rename`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bibclust
from bibclust.cli.arguments import ProjectPath, Where
from bibclust.cli.decisions import say_lapsed
from bibclust.cli.terminal import say, say_table, with_byline

if TYPE_CHECKING:
    import polars as pl

    from bibclust.analyses.clusters.contents import ClusterReport

_TREE_LINES = 300


def show(
    path: ProjectPath,
    cluster: Annotated[int | None, typer.Argument(help="A cluster's number.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Rows in each list of a cluster's report.")] = 25,
    everything: Annotated[
        bool, typer.Option("--all", help="List every cluster or row, however many.")
    ] = False,
    where: Where = "",
) -> None:
    """Print the tree of clusters, or the report on one cluster."""
    project = bibclust.load(path).where(where)
    if cluster is None:
        _say_tree(project, everything)
        say_lapsed(project)
    else:
        _say_report(project.show(cluster), None if everything else top)


def rename(
    path: ProjectPath,
    cluster: Annotated[int, typer.Argument(help="The cluster's number.")],
    label: Annotated[str, typer.Argument(help="Leave it out to restore the automatic one.")] = "",
) -> None:
    """Give a cluster a label of your own."""
    project = bibclust.load(path)
    project.rename_cluster(cluster, label)
    say(f"Cluster {cluster} is now called: {project.cluster(cluster)['label']}")


def _say_tree(project: "bibclust.Project", everything: bool) -> None:
    from bibclust.analyses.clusters.hierarchy import unplaced

    clusters = project.clusters.sort("size", "cluster_id", descending=[True, False])
    levels, finest = clusters["level"], 0
    while (
        not everything
        and finest < project.tree.depth - 1
        and (levels >= finest).sum() > _TREE_LINES
    ):
        finest += 1
    children: dict[int | None, list[dict[str, Any]]] = {}
    for row in clusters.filter(levels >= finest).iter_rows(named=True):
        children.setdefault(row["parent_id"], []).append(row)

    def lines(parent: int | None, indent: str) -> Iterator[str]:
        for row in children.get(parent, []):
            yield f"{indent}[{row['cluster_id']}] {row['label']} ({row['size']:,})"
            yield from lines(row["cluster_id"], indent + "    ")

    if project.study.records.is_empty() and project.corpus.record_count:
        say("No record fits.")
    elif clusters.is_empty():
        say("No clusters: nothing relates these records to each other.")
    else:
        say("\n".join(lines(None, "")))
    if finest:
        say(f"\nLevels below {finest} are left out. Use --all, or give a cluster's number.")
    if count := unplaced(project.study).height:
        say(f"\nUnplaced records: {count:,}")


def _say_report(report: "ClusterReport", top: int | None) -> None:
    def section(title: str, table: "pl.DataFrame", columns: dict[str, str]) -> None:
        shown = table if top is None else table.head(top)
        count = f"{table.height:,}" if len(shown) == len(table) else f"{top} of {table.height:,}"
        rows = ([_value(row, name) for name in columns] for row in shown.iter_rows(named=True))
        say_table(f"{title} ({count})", list(columns.values()), rows)

    say(f"Cluster {report.cluster_id}: {report.label}", bold=True)
    absorbed = report.references["is_absorbed"].sum()
    say(f"Level {report.level}. Records: {report.size:,}. Absorbed cited works: {absorbed:,}.")
    if report.ancestors.height:
        above = report.ancestors.select("cluster_id", "label").iter_rows()
        say("Part of: " + " > ".join(f"[{number}] {label}" for number, label in above))
    say(f"Representative paper: {_value(report.representative, 'work')}")
    section(
        "Subclusters", report.children, {"cluster_id": "Cluster", "size": "Size", "label": "Label"}
    )
    section(
        "Records",
        report.papers,
        {"local_citations": "Cited", "absorbed": "Absorbed", "work": "Paper"},
    )
    section(
        "Most-cited references",
        report.references,
        {"citations": "Cited", "kind": "Kind", "work": "Work"},
    )
    section("Cited from outside by", report.citers, {"citations": "Citations", "work": "Paper"})
    section(
        "Authors of two or more items",
        report.authors,
        {"name": "Author", "records": "Records", "cited_works": "Cited works"},
    )


def _value(row: dict[str, Any], column: str) -> object:
    if column == "kind":
        return (
            "record"
            if row["is_record"]
            else "reference, absorbed"
            if row["is_absorbed"]
            else "reference"
        )
    if column != "work":
        return row[column]
    name = row["name"] or row["url"] or row["key"]
    return name if str(row["year"]) in name else with_byline(name, row)
