"""`bibclust correct`."""

from pathlib import Path
from typing import Annotated

import typer

import bibclust
from bibclust.cli.arguments import ProjectPath
from bibclust.cli.decisions import say_lapsed
from bibclust.cli.terminal import say, say_table
from bibclust.errors import InputError


def correct(
    path: ProjectPath,
    file: Annotated[
        Path | None,
        typer.Argument(help="A table with the columns name, and same_as or records."),
    ] = None,
    withdraw: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Take back this correction.")
    ] = None,
) -> None:
    """Merge and split authors by a file of corrections. Without a file, list the corrections."""
    if file is not None and withdraw is not None:
        raise InputError("Give either a file or --withdraw, not both.")
    project = bibclust.load(path)
    if withdraw is not None:
        project.withdraw_author_correction(withdraw)
    rows = project.author_corrections if file is None else project.correct_authors(file)
    idle = rows["problem"].count()
    say(f"Corrections in effect: {rows.height - idle:,}. Without effect: {idle:,}.", bold=True)
    say_table(
        "Corrections",
        ["Number", "Name", "Same as", "Records", "Problem"],
        rows.with_columns(rows["records"].list.join("; ")).rows(),
    )
    say_lapsed(project)
