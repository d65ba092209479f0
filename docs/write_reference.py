"""Writes reference.md from the commands and the analyses: `python docs/write_reference.py`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from typer.main import get_command

from bibclust.analyses import registry
from bibclust.analyses.analysis import Output
from bibclust.cli import app

PAGE = Path(__file__).with_name("reference.md")

_INTRODUCTION = """\
<!-- Written by write_reference.py. -->
# Commands, tables and columns

A mistake exits with a non-zero status and a message that names the file, the place and the remedy.
Progress goes to standard error, so `--json` output can be piped.
`bibclust --version` gives the version.

## Commands
"""
_OUTPUTS = """\
## What can be exported

`bibclust export PROJECT WHAT -o FILE` writes any of these, in [the format](exports.md) that the
file's name ends in. Each also takes `--where`. Level 0 is the finest; an option that shows no
default covers all levels or clusters, or the latest mapping or comparison.
"""
_PYTHON_ONLY = {"window", "doc_id", "titles", "height"}


def text() -> str:
    lines = [_INTRODUCTION, *_commands(), _OUTPUTS]
    for analysis in map(registry.analysis, registry.NAMES):
        if analysis.outputs:
            lines += [
                f"### {analysis.title}\n",
                "| WHAT | Is | Options | Columns |",
                "|---" * 4 + "|",
            ]
            lines += [*map(_output, analysis.outputs), ""]
    return "\n".join(lines)


def _commands() -> Iterator[str]:
    said: dict[tuple[str, str], str] = {}
    for name, command in get_command(app).commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        usage = " ".join([name, *(p.metavar or p.name.upper() for p in arguments)])
        yield f"### `{usage}`\n\n{' '.join(command.help.split(chr(8))[0].split())}\n"
        options = [p for p in command.params if p.param_type_name == "option"]
        new = [p for p in options if said.setdefault((p.name, p.help), name) == name]
        if repeated := [f"`{p.opts[0]}`" for p in options if p not in new]:
            yield f"As above: {', '.join(repeated)}.\n"
        if new:
            yield from ["| Option | Meaning |", "|---|---|", *map(_option, new), ""]


def _option(option: Any) -> str:
    flags = ", ".join(f"`{flag}`" for flag in option.opts + option.secondary_opts)
    choices = get_args(option.type_descriptor.annotation)
    parts = [option.help, f"One of {', '.join(choices)}." if choices[1:] else ""]
    parts.append(f"Default: {option.default}." if option.default else "")
    return f"| {flags} | {' '.join(filter(None, parts))} |"


def _output(output: Output) -> str:
    options = []
    for name, option in output.options.items():
        flag = f"`{registry.flag(name)}`"
        if option.default is option.empty:
            options.append(f"needs {flag}")
        elif name not in _PYTHON_ONLY:
            has_default = option.default is not None and option.default is not False
            options.append(f"{flag} ({option.default})" if has_default else flag)
    columns = f"`{', '.join(output.columns.split())}`" if output.columns else ""
    return f"| `{output.name}` | {output.reading} | {', '.join(options)} | {columns} |"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
