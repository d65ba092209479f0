"""The clustering settings as fields of a form, made from the same list as the command's options."""

from typing import Any, Literal, get_args, get_origin

from dash import html

from bibclust.cluster.settings import METHOD_OPTIONS, Option, Settings, all_options
from bibclust.dashboard.components.forms import field, tick
from bibclust.dashboard.components.widgets import Node, box
from bibclust.dashboard.view import View
from bibclust.errors import InputError

_METHODS = {
    "leiden": ("Leiden (recommended)", "The best clusters, at any size of collection."),
    "single-pass": ("Single pass", "Salton and Bergmark's balanced tree of 1976."),
    "cliques": ("Cliques", "Osteen's overlapping clusters of 1972."),
}
_TITLES = {"sizes": "Cluster sizes", "text": "Use the text", "absorb": "Absorb single citations"}


def settings_fields(settings: Settings | None = None) -> Node:
    values = (settings or Settings()).keywords()
    methods = [
        tick(title, "method", method, method == values["method"], hint, "radio")
        for method, (title, hint) in _METHODS.items()
    ]
    fields: dict[str | None, list[Node]] = {owner: [] for owner in (None, *METHOD_OPTIONS)}
    for option in all_options():
        if option.name != "method":
            fields[option.method].append(_field(option, values.get(option.name, option.default)))
    groups = [box(f"fields for-{owner or 'all'}", *own) for owner, own in fields.items()]
    return box("stack", html.Fieldset([html.Legend("Method"), *methods]), *groups)


def read_settings(form: View) -> dict[str, Any]:
    """The keywords for `Project.run`. An empty box stands for the default."""
    method = form.choice("method", _METHODS)
    own = (option for option in all_options() if option.method in (None, method))
    return {option.name: _value(option, form.text(option.name)) for option in own}


def _title(option: Option) -> str:
    return _TITLES.get(option.name, option.name.replace("_", " ").capitalize())


def _field(option: Option, value: Any) -> Node:
    hint = option.help.replace("--sizes", "the cluster sizes")
    if option.type is bool:
        return tick(_title(option), option.name, "on", value, hint)
    if get_origin(option.type) is Literal:
        choices = {choice: choice for choice in get_args(option.type)}
        return field(_title(option), option.name, value, hint, options=choices)
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else value
    return field(_title(option), option.name, text, hint, placeholder="automatic")


def _value(option: Option, text: str) -> Any:
    if option.type is bool:
        return bool(text)
    kinds = get_args(option.type) or (option.type,)
    kind = float if float in kinds else int if int in kinds else str
    try:
        return kind(text.replace(",", ".") if kind is float else text) if text else option.default
    except ValueError:
        number = "a number" if kind is float else "a whole number"
        raise InputError(f"{_title(option)} must be {number}, not “{text}”.") from None
