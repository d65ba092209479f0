"""`bibclust map` and `bibclust pin`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath
from bibclust.cli.decisions import say_lapsed
from bibclust.cli.terminal import command_line, progress_bars, say, say_json, say_table

if TYPE_CHECKING:
    from bibclust.analyses.taxonomy.result import TaxonomyMap
    from bibclust.project import Project

_ROWS = 15

Name = Annotated[str | None, typer.Option(help="The mapping's name, to keep several side by side.")]


def map(
    path: ProjectPath,
    taxonomy: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="A name from --list, or a SKOS file, table or outline. "
            "Default: the most informative one at hand.",
        ),
    ] = None,
    semantic: Annotated[
        bool, typer.Option("--semantic", help="Compare meanings too, with a small language model.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="That model's folder or Hugging Face name."),
    ] = None,
    name: Name = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Only list the mappings made and the taxonomies at hand.")
    ] = False,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only forget this mapping and its pins.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Place the clusters on a taxonomy."""
    project = bibclust.load(path)
    if remove is not None:
        project.remove_mapping(remove)
        say(f"Removed the mapping {remove}.")
    elif listing:
        _say_list(project, as_json)
    else:
        with progress_bars():
            mapping = project.map(taxonomy, semantic=semantic, name=name, model=model)
        if as_json:
            say_json(mapping.summary())
        else:
            say_mapping(mapping)
            _say_findings(mapping, path)
            say_lapsed(project)


def pin(
    path: ProjectPath,
    cluster: Annotated[int, typer.Argument(metavar="CLUSTER", help="The cluster's id.")],
    concept: Annotated[
        str | None,
        typer.Argument(metavar="[CONCEPT]", help="An id or label. Without it, nothing is changed."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The mapping. Default: the latest.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Withdraw the cluster's pin.")] = False,
) -> None:
    """Show why a cluster lies where it does in a taxonomy, or pin it to a concept."""
    project = bibclust.load(path)
    label = project.cluster(cluster)["label"]
    with progress_bars():
        if remove or concept is not None:
            project.pin(cluster, None if remove else concept, name)
        mapping = project.mapping(name)
    placement = mapping.placements.filter(cluster_id=cluster).row(0, named=True)
    status = "pinned" if placement["is_pinned"] else placement["status"]
    say(f"Cluster {cluster} ({label}) is {status} in {mapping.name}.", bold=True)
    grounds = mapping.explain(cluster)
    say_table("Concepts", ["Role", "Id", "Concept", "Score", "Evidence"], grounds.rows())


def say_mapping(mapping: "TaxonomyMap") -> None:
    """The taxonomy, why it was chosen, and how many of the finest clusters found a place."""
    summary = mapping.summary()
    say(f"Taxonomy: {mapping.title} ({mapping.name}). {mapping.reason or ''}".rstrip())
    if mapping.notice:
        say(mapping.notice)
    say(
        f"Finest clusters: {summary['placed']:,} placed, {summary['straddling']:,} straddling, "
        f"{summary['unplaced']:,} unplaced."
    )
    if summary["advice"]:
        say(summary["advice"])


def _say_findings(mapping: "TaxonomyMap", path: Path) -> None:
    import polars as pl

    areas = mapping.coverage().filter(pl.col("clusters") + pl.col("straddlers") > 0, depth=0)
    areas = areas.sort("records", descending=True, maintain_order=True)
    say_table(
        _heading("Areas", areas.height),
        ["Area", "Clusters", "Straddlers", "Records", "Share"],
        areas.select("label", "clusters", "straddlers", "records", "share").head(_ROWS).rows(),
    )
    straddlers = (
        mapping.straddlers()
        .group_by("cluster_id", "label", "size", maintain_order=True)
        .agg(pl.col("area_label").str.join(" + "))
    )
    header = ["Cluster", "Label", "Records", "Areas"]
    say_table(_heading("Straddlers", straddlers.height), header, straddlers.head(_ROWS).rows())
    if empty := mapping.summary()["empty_areas"]:
        say(f"\n{_heading('Empty areas', len(empty))}: {'; '.join(empty[:_ROWS])}")
    say(f"\nSee the picture: {command_line('serve', path)}")


def _heading(title: str, count: int) -> str:
    return f"{title} (the first {_ROWS} of {count:,})" if count > _ROWS else title


def _say_list(project: "Project", as_json: bool) -> None:
    with progress_bars():
        made = [project.mapping(name).summary() for name in project.mappings]
    if as_json:
        say_json({"mappings": made, "taxonomies": project.taxonomies})
        return
    columns = ["name", "title", "model", "placed", "straddling", "unplaced", "pins"]
    rows = [[summary[column] for column in columns] for summary in made]
    say_table("Mappings, the latest last", [column.title() for column in columns], rows)
    say_table("Taxonomies at hand", ["Name", "Title"], project.taxonomies.items())
