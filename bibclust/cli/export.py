"""`bibclust export`."""

from pathlib import Path
from typing import Annotated

import typer

import bibclust
from bibclust.cli.arguments import ProjectPath
from bibclust.cli.terminal import progress_bars, say


def _list(wanted: bool) -> None:
    if wanted:
        from bibclust.export.catalogue import listing
        from bibclust.project.export_kinds import KINDS

        say(listing(KINDS))
        raise typer.Exit


def export(
    path: ProjectPath,
    what: Annotated[str, typer.Argument(metavar="WHAT", help="See --list.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Its ending gives the format.")
    ],
    name: Annotated[
        str | None, typer.Option(help="Which mapping or comparison. Default: the latest.")
    ] = None,
    mapping: Annotated[
        str | None, typer.Option(help="Which mapping, where --name picks a comparison.")
    ] = None,
    level: Annotated[int | None, typer.Option(help="One level of clusters; 0 is finest.")] = None,
    cluster: Annotated[int | None, typer.Option(help="Only this cluster, by its id.")] = None,
    top: Annotated[
        int | None, typer.Option(help="Only so many of the most cited, largest or most published.")
    ] = None,
    cited_works: Annotated[
        bool, typer.Option("--cited-works", help="Count works that are only cited, too.")
    ] = False,
    by: Annotated[
        str | None,
        typer.Option(
            help="What links a document-network: citations (default), coupling or cocitation. "
            "For communities: coauthorship (default) or citations."
        ),
    ] = None,
    author: Annotated[int | None, typer.Option(help="For coauthors-figure: an author_id.")] = None,
    colour: Annotated[
        str | None, typer.Option(help="For map-figure: cluster, year, impact, area or group.")
    ] = None,
    measure: Annotated[str | None, typer.Option(help="What a figure of groups shows.")] = None,
    within: Annotated[
        str | None, typer.Option(help="For a figure of a taxonomy: only under this concept.")
    ] = None,
    _: Annotated[
        bool,
        typer.Option("--list", callback=_list, is_eager=True, help="List every WHAT and format."),
    ] = False,
) -> None:
    """Write a table, network, bibliography, report or figure.

    \b
    Tables (.csv, .xlsx, .parquet, .json): documents, citations, papers,
      clusters, memberships, authorships, authors, author-clusters,
      taxonomy, groups and more
    Networks (.graphml, .gexf, .net; for VOSviewer .json, map.txt, network.txt):
      document-network, cluster-network, author-network
    Others: bibliography (.ris, .bib), report (.html), workbook (.xlsx)
    Figures (.svg, .png): map-figure, taxonomy-figure and more
    """
    with progress_bars():
        bibclust.load(path).export(
            what,
            output,
            name=name,
            mapping=mapping,
            level=level,
            cluster_id=cluster,
            top=top,
            cited_works=cited_works or None,
            by=by,
            author_id=author,
            colour=colour,
            measure=measure,
            within=within,
        )
    say(f"Wrote {output}.")
