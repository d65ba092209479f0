"""`bibclust add`."""

from pathlib import Path
from typing import Annotated

import typer

import bibclust
from bibclust.cli.arguments import InputPaths, ProjectPath, check_apart
from bibclust.cli.info import say_outcome
from bibclust.cli.terminal import progress_bars, say, say_table

_ROWS = 15


def add(
    path: ProjectPath,
    inputs: InputPaths,
    overlap: Annotated[
        bool,
        typer.Option("--overlap", help="Also join each cluster that scores 0.8 of the best."),
    ] = False,
    rebuild: Annotated[
        bool,
        typer.Option("--rebuild", help="Derive a subtree again where two clusters score so alike."),
    ] = False,
    moves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write what went where to this table.")
    ] = None,
) -> None:
    """File new records into a project's tree. Cluster numbers and your decisions stay."""
    import polars as pl

    from bibclust.export.tables import check_table_name, write_table

    project = bibclust.load(path)
    if moves is not None:
        check_apart(moves, inputs)
        project.check_output(moves)
        check_table_name(moves)
    with progress_bars():
        added = project.add(inputs, overlap=overlap, rebuild=rebuild)
    moved = added.moves.filter(~pl.col("is_new")).height
    say(f"New records: {added.new_records:,}. Earlier records moved: {moved:,}.", bold=True)
    say(f"Records read: {added.records_read:,}. Absorbed items released: {added.released:,}.")
    say(f"New clusters: {len(added.new_clusters):,}. Subtrees rebuilt: {len(added.rebuilt):,}.")
    gains = added.moves.group_by("to_cluster_id", pl.col("label").fill_null("(unplaced)")).len()
    gains = gains.sort("len", "to_cluster_id", descending=[True, False])
    title = "Where they went" + (
        f" (the first {_ROWS} of {gains.height:,})" if gains.height > _ROWS else ""
    )
    say_table(title, ["Cluster", "Label", "Records"], gains.head(_ROWS).rows())
    say()
    say_outcome(project)
    if moves is not None:
        write_table(added.moves, moves)
