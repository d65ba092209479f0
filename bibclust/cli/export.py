"""`bibclust export`."""

from pathlib import Path
from typing import Annotated

import typer

import bibclust
from bibclust.cli.arguments import ProjectPath, Where
from bibclust.cli.terminal import progress_bars, say
from bibclust.errors import InputError


def _list(wanted: bool) -> None:
    if wanted:
        from bibclust.analyses.registry import listing

        say(listing())
        raise typer.Exit


def export(
    context: typer.Context,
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
    measure: Annotated[
        str | None,
        typer.Option(
            help="mncs, top10_share or papers_per_person for groups-figure; "
            "citations or shared_papers for group-links-figure."
        ),
    ] = None,
    within: Annotated[
        str | None, typer.Option(help="For a figure of a taxonomy: only under this concept.")
    ] = None,
    where: Where = "",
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
    from bibclust.analyses import registry

    options = {
        "name": name,
        "mapping": mapping,
        "level": level,
        "cluster_id": cluster,
        "top": top,
        "cited_works": cited_works or None,
        "by": by,
        "author_id": author,
        "colour": colour,
        "measure": measure,
        "within": within,
    }
    options |= registry.typed(registry.find(what), _further_options(context.args))
    with progress_bars():
        project = bibclust.load(path).where(where)
        project.export(what, output, **options)
    counts = f"{project.study.records.height:,} of {project.corpus.record_count:,}" if where else ""
    say(f"Wrote {output}{counts and f', for {counts} records'}.")


def _further_options(words: list[str]) -> dict[str, str]:
    """Each `--option VALUE` or `--option=VALUE`. An option alone is a switch."""
    options: dict[str, str] = {}
    for previous, word in zip(["", *words], words, strict=False):
        if word.startswith("--"):
            name, _, value = word[2:].partition("=")
            options[name.replace("-", "_")] = value or "true"
        elif previous.startswith("--") and "=" not in previous:
            options[previous[2:].replace("-", "_")] = word
        else:
            raise InputError(f"{word!r} is not an option. Put a --where in quotation marks.")
    return options
