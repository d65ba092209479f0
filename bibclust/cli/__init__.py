"""The command line. Each command imports what it needs only when it runs."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from bibclust.cli import (
    add,
    correct,
    decisions,
    export,
    fetch,
    groups,
    info,
    map,
    run,
    search,
    serve,
    show,
)
from bibclust.cli.terminal import complain, say
from bibclust.errors import BibclustError

app = typer.Typer(
    help="Map a literature from its citations: clusters, authors, taxonomies and research groups.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS: list[Callable[..., None]] = [
    serve.demo,
    serve.serve,
    run.run,
    add.add,
    run.recluster,
    info.info,
    show.show,
    search.search,
    show.rename,
    correct.correct,
    map.map,
    map.pin,
    groups.groups,
    groups.settle,
    decisions.decisions,
    export.export,
    fetch.fetch,
    fetch.snapshot,
]
for command in _COMMANDS:
    # An analysis may declare options of its own, which `export` passes on.
    is_open = command is export.export
    app.command(context_settings={"ignore_unknown_options": is_open, "allow_extra_args": is_open})(
        command
    )


def _say_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        say(f"bibclust {version('bibclust')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot take every title
    # numba and scipy make a million lasting objects, which the collector would go over many times.
    gc.set_threshold(50_000)
    # With fewer arenas, polars' threads reuse each other's freed memory.
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{max((os.cpu_count() or 1) // 2, 1)}")
    if "--semantic" not in sys.argv:  # nothing else needs BLAS, whose idle threads take a core
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="bibclust")
    except BibclustError as error:
        complain(str(error))
        sys.exit(1)
    except MemoryError:
        complain("Out of memory. Close other programs, or use a smaller collection.")
        sys.exit(1)
    finally:
        gc.freeze()
