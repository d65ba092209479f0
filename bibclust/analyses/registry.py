"""Every analysis, and choosing one of their outputs by name before any work is done."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import Any

import msgspec
import polars as pl

from bibclust.analyses.analysis import FIGURE, FORMS, NETWORK, TABLE, Analysis, Form, Output, Writer
from bibclust.analyses.study import Study
from bibclust.errors import InputError
from bibclust.export.networks import graph
from bibclust.files.output import writing

Options = Mapping[str, Any]

NAMES = (
    "records",
    "layout",
    "clusters",
    "trends",
    "taxonomy",
    "overview",
    "authors",
    "groups",
    "networks",
    "decisions",
    "report",
)
"""Folders of this package whose `declaration.py` has an `ANALYSIS`, in the report's order."""


@cache
def analysis(name: str) -> Analysis:
    declared: Analysis = import_module(f"{__package__}.{name}.declaration").ANALYSIS
    return declared


def outputs(form: Form) -> list[Output]:
    return [output for name in NAMES for output in analysis(name).outputs if output.form is form]


def find(what: str, forms: Sequence[Form] = FORMS) -> Output:
    for name in sorted(NAMES, key=lambda name: name[:5] not in what):  # the likeliest load first
        for output in analysis(name).outputs:
            if output.name == what and output.form in forms:
                return output
    near = get_close_matches(what.lower(), [o.name for form in forms for o in outputs(form)], 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise InputError(f"There is no {what!r} to export.{hint} Choose from:\n{listing(forms)}")


def table(study: Study, what: str, options: Options) -> pl.DataFrame:
    rows: pl.DataFrame = _built(study, find(what, [TABLE]), options)
    return rows


def network(study: Study, kind: str, options: Options) -> Any:
    what = kind.removesuffix("-network").removesuffix("s") + "-network"
    return graph(_built(study, find(what, [NETWORK]), options))


def figure(study: Study, kind: str, options: Options) -> Any:
    return _built(study, find(kind.removesuffix("-figure") + "-figure", [FIGURE]), options)


def export(study: Study, what: str, path: Path, options: Options) -> None:
    output = find(what)
    write, content = _writer(output, path.name), _built(study, output, options)
    with writing(path) as stream:
        write(content, stream)


def export_bytes(study: Study, what: str, file_name: str, options: Options) -> bytes:
    output, stream = find(what), BytesIO()
    write = _writer(output, file_name)
    write(_built(study, output, options), stream)
    return stream.getvalue()


def typed(output: Output, texts: Mapping[str, str]) -> dict[str, Any]:
    """Options as they were typed, in the types that the output declares."""
    options: dict[str, Any] = dict(texts)
    for name in texts.keys() & output.options.keys():
        try:
            kind = output.options[name].annotation
            options[name] = msgspec.convert(texts[name], kind, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{_flag(name)} cannot be {texts[name]!r}.") from error
    return options


def listing(forms: Sequence[Form] = FORMS) -> str:
    """Every name, under its form and formats."""
    indent: dict[str, Any] = dict.fromkeys(["initial_indent", "subsequent_indent"], "  ")
    return "\n".join(
        f"{form.title} ({', '.join(form.writers)}):\n"
        + fill(", ".join(o.name for o in outputs(form)), 100, break_on_hyphens=False, **indent)
        for form in forms
    )


def flag(option: str) -> str:
    """An option as the command line spells it."""
    return "--" + option.removesuffix("_id").replace("_", "-")


def _writer(output: Output, file_name: str) -> Writer:
    if write := output.form.writer(file_name):
        return write
    others = [form for form in FORMS if form.writer(file_name)]
    raise InputError(
        f"Cannot write {output.name} as {file_name}: the name must end in "
        f"{', '.join(output.form.writers)}."
        + (f"\nThat ending is for these:\n{listing(others)}" if others else "")
    )


def _built(study: Study, output: Output, options: Options) -> Any:
    """An option that is None is left out."""
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := [name for name in given if name not in output.options]:
        raise InputError(f"{_flag(unknown[0])} does not apply to {output.name}. Leave it out.")
    for name, option in output.options.items():
        if option.default is option.empty and name not in given:
            raise InputError(f"{output.name} needs {_flag(name)}.")
    return output.build(study, **given)


def _flag(option: str) -> str:
    return f"{flag(option)} ({option} in Python)" if option.endswith("_id") else flag(option)
