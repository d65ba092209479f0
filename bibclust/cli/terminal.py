"""Printing. Text from records is never read as markup, and cannot send codes to the terminal."""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bibclust.progress import COMPILING, listening

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPE_WIDTH = 200


def say(text: str = "", *, bold: bool = False) -> None:
    _console().print(_plain(text), style="bold" if bold else None, soft_wrap=True)


def complain(text: str) -> None:
    sys.stderr.write(f"Error: {_plain(text)}\n")


def say_json(value: Any) -> None:
    sys.stdout.write(json.dumps(value, indent=1) + "\n")


def say_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, with numbers set right. One without rows is left out."""
    from rich import box
    from rich.table import Table

    if not (rows := list(rows)):
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, *cells in zip(header, *rows, strict=True):
        is_numeric = all(cell is None or isinstance(cell, int | float) for cell in cells)
        table.add_column(_plain(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    say(f"\n{title}", bold=True)
    _console().print(table)


def with_byline(title: str | None, work: dict[str, Any]) -> str:
    """`Title (Author 1976)`, as far as the parts are known."""
    byline = " ".join(str(part) for part in (work["first_author"], work["year"]) if part)
    return " ".join(part for part in (title, byline and f"({byline})") if part)


def command_line(*words: object) -> str:
    """A bibclust command, quoted so that it can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["bibclust", *map(str, words)])


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the library's progress on standard error: as bars on a terminal, else as lines."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    name = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(finished_text=" "), name, BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty())

    has_said_so = threading.Event()

    def finish_stage() -> None:
        if bars.tasks:
            bars.update(bars.tasks[-1].id, completed=1)

    def show(stage: str, done: float) -> None:
        if stage == COMPILING:
            if not has_said_so.is_set():
                has_said_so.set()
                bars.console.print(f"{stage}...")
            return
        if not bars.tasks or bars.tasks[-1].description != stage:
            finish_stage()
            bars.add_task(stage, total=1)
            if bars.disable:
                sys.stderr.write(f"{stage}...\n")
        bars.update(bars.tasks[-1].id, completed=min(done, 0.99))

    with bars, listening(show):
        yield
        finish_stage()


def _console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else _plain(str(value))


def _plain(text: str) -> str:
    return _CONTROL.sub(" ", text)
