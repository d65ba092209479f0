"""Choosing an export by name, and refusing a wrong request before any work is done."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import fill
from typing import IO, Any

from bibclust.errors import InputError

Writer = Callable[[Any, IO[bytes]], object]


@dataclass(frozen=True)
class Kind:
    """Exports that share their formats, such as the tables."""

    title: str
    purpose: str
    builders: Mapping[str, Callable[..., Any]]
    """By name. Each takes a project, and its keywords are the options."""
    writers: Mapping[str, Writer]
    """By the ending of a file's name."""

    def builder(self, what: str, options: Mapping[str, Any]) -> Callable[[Any], Any]:
        """What builds the export from a project. An option that is None is left out."""
        if what not in self.builders:
            raise _unknown(what, [self])
        build = self.builders[what]
        given = {name: value for name, value in options.items() if value is not None}
        _check_options(what, build, given)
        return lambda project: build(project, **given)

    def writer(self, file_name: str) -> Writer | None:
        ending = next(filter(file_name.lower().endswith, self.writers), "")
        return self.writers.get(ending)


def choose(kinds: Sequence[Kind], what: str, file_name: str) -> tuple[Kind, Writer]:
    kind = next((kind for kind in kinds if what in kind.builders), None)
    if kind is None:
        raise _unknown(what, kinds)
    if writer := kind.writer(file_name):
        return kind, writer
    others = [other for other in kinds if other.writer(file_name)]
    raise InputError(
        f"Cannot write {what} as {file_name}: the name must end in {', '.join(kind.writers)}."
        + (f"\nThat ending is for these:\n{listing(others)}" if others else "")
    )


def listing(kinds: Sequence[Kind]) -> str:
    """Every name, under its kind and formats."""
    indent: dict[str, Any] = dict.fromkeys(["initial_indent", "subsequent_indent"], "  ")
    return "\n".join(
        f"{kind.title} ({', '.join(kind.writers)}):\n"
        + fill(", ".join(kind.builders), 100, break_on_hyphens=False, **indent)
        for kind in kinds
    )


def _unknown(what: str, kinds: Sequence[Kind]) -> InputError:
    near = get_close_matches(what.lower(), [name for kind in kinds for name in kind.builders], 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    return InputError(f"There is no {what!r} to export.{hint} Choose from:\n{listing(kinds)}")


def _check_options(what: str, build: Callable[..., Any], given: Mapping[str, Any]) -> None:
    _, *taken = inspect.signature(build).parameters.values()
    names = [option.name for option in taken]
    for name in given:
        if name not in names:
            raise InputError(f"{_flag(name)} does not apply to {what}. Leave it out.")
    for option in taken:
        if option.default is option.empty and option.name not in given:
            raise InputError(f"{what} needs {_flag(option.name)}.")


def _flag(name: str) -> str:
    """An option as the command line spells it, and as Python does if that is another word."""
    flag = "--" + name.removesuffix("_id").replace("_", "-")
    return f"{flag} ({name} in Python)" if name.endswith("_id") else flag
