"""`bibclust decisions`, and the notice of lapsed ones that follows each change."""

from typing import Annotated

import typer

import bibclust
from bibclust.cli.arguments import AsJson, ProjectPath
from bibclust.cli.terminal import command_line, say, say_json, say_table
from bibclust.errors import InputError


def decisions(
    path: ProjectPath,
    undo: Annotated[int | None, typer.Option(metavar="NUMBER", help="Take this one back.")] = None,
    put_back: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Put this one in force again.")
    ] = None,
    cluster: Annotated[
        int | None, typer.Option(help="With --put-back: the cluster for a lapsed name or pin.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List your names, pins, corrections and settled names, undo one, or put one back."""
    if undo is not None and put_back is not None:
        raise InputError("Give either --undo or --put-back, not both.")
    if cluster is not None and put_back is None:
        raise InputError("--cluster needs --put-back as well.")
    project = bibclust.load(path)
    if undo is not None:
        project.undo(undo)
    if put_back is not None:
        project.put_back(put_back, cluster)
    rows = project.decisions
    if as_json:
        say_json(rows.to_dicts())
    elif rows.is_empty():
        say("You have made no decisions in this project.")
    else:
        say_table("Decisions", [column.capitalize() for column in rows.columns], rows.rows())


def say_lapsed(project: "bibclust.Project") -> None:
    from bibclust.analyses.decision import rows

    if rows(project.study).is_empty():  # the usual case, in which no kind of decision is loaded
        return
    lapsed = project.decisions.filter(status="lapsed").drop("status")
    if lapsed.height:
        title = f"Decisions that could not be carried over, and are kept ({lapsed.height:,})"
        say_table(title, [column.capitalize() for column in lapsed.columns], lapsed.rows())
        command = command_line("decisions", project.path, "--put-back", "NUMBER", "--cluster", "ID")
        say(f"To put a name or pin back: {command}")
        say(f"To give one up: {command_line('decisions', project.path, '--undo', 'NUMBER')}")
