"""`bibclust run` and `bibclust recluster`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import bibclust
from bibclust.cli.arguments import InputPaths, ProjectPath, Scheduler, given, with_settings
from bibclust.cli.info import say_outcome
from bibclust.cli.map import say_mapping
from bibclust.cli.terminal import progress_bars, say

_MAPPED_AT_ONCE = 100_000  # records; a larger project is placed on a taxonomy on first use
_AMPLE_MEMORY = 10**8  # bytes of input, up to which a third more memory matters less than time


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
    _keep_freed_memory(inputs)
    with progress_bars():
        project = bibclust.run(
            inputs, output, overwrite=overwrite, scheduler=scheduler, **given(settings)
        )
        is_quick = project.tree.depth and project.corpus.record_count <= _MAPPED_AT_ONCE
        mapping = project.mapping() if is_quick else None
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


def _keep_freed_memory(inputs: list[Path]) -> None:
    """polars returns it to the system at once, and the next stage has to ask for it again."""
    with suppress(OSError):  # reading will say what is wrong
        files = (file for path in inputs for file in (path, *path.rglob("*")))
        if sum(file.stat().st_size for file in files) < _AMPLE_MEMORY:
            os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:-1,muzzy_decay_ms:-1")
