"""`bibclust run` and `bibclust recluster`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import bibclust
from bibclust.cli.arguments import InputPaths, ProjectPath, Scheduler, given, with_settings
from bibclust.cli.info import say_outcome
from bibclust.cli.map import say_mapping
from bibclust.cli.terminal import progress_bars, say

_MAPPED_AT_ONCE = 100_000  # records; a larger project is placed on a taxonomy on first use


@with_settings
def run(
    inputs: InputPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The folder to create.")
    ],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the project in that folder.")
    ] = False,
    scheduler: Scheduler = None,
    **settings: Any,
) -> None:
    """Read exports and make a labelled, multilevel map of them."""
    with progress_bars():
        project = bibclust.run(
            inputs, output, overwrite=overwrite, scheduler=scheduler, **given(settings)
        )
        is_quick = project.tree.depth and project.corpus.record_count <= _MAPPED_AT_ONCE
        mapping = project.map() if is_quick else None
    if mapping is not None:
        say_mapping(mapping)
        say()
    say_outcome(project)


@with_settings
def recluster(path: ProjectPath, scheduler: Scheduler = None, **settings: Any) -> None:
    """Cluster a project again, without its input files.

    Settings that are not given stay as they were. Your names, pins and corrections are kept.
    """
    project = bibclust.load(path)
    with progress_bars():
        project.recluster(scheduler=scheduler, **given(settings))
    say_outcome(project)
