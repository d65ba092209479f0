"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from bibclust.cluster.settings import all_options
from bibclust.errors import InputError

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
InputPaths = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Files or folders, in any mix of formats.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for other programs.")]
Where = Annotated[
    str,
    typer.Option(
        metavar="FILTER",
        show_default=False,
        help='Only the records that fit, such as "year:2010- type:article,review -country:GB".',
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Share the work among a Dask scheduler's workers."),
]

Command = TypeVar("Command", bound=Callable[..., None])


def with_settings(command: Command) -> Command:
    """Give a command that takes `**settings` one option per setting, None when it is left out."""
    signature = inspect.signature(command)
    parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    for setting in all_options():
        kind: Any = str if setting.name == "sizes" else setting.type
        text = (f"[{setting.method}] " if setting.method else "") + setting.help
        if setting.default is not None:
            text += f" Default: {setting.default}."
        annotation = Annotated[kind | None, typer.Option(help=text, show_default=False)]
        parameters.append(
            inspect.Parameter(
                setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
        )
    vars(command)["__signature__"] = signature.replace(parameters=parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def check_apart(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is, or lies among, the inputs of the same command."""
    for given_path in filter(None, inputs):
        if output.is_file() and output.resolve().is_relative_to(given_path.resolve()):
            raise InputError(
                f"{output} is an input file, and is left as it is. Choose another name."
            )
