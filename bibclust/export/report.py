"""One HTML file with its styles, scripts and figures inside it.

Functions here take text and return `Html`. Whatever is not `Html` already is escaped.
"""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import IO

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

# The browser itself refuses any request. Plotly's WebGL needs `eval`.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)


class Html(str):
    """Markup, as opposed to text."""


@dataclass(frozen=True)
class Report:
    title: str
    lead: str
    numbers: Mapping[str, object]
    sections: Mapping[str, Sequence[Html]]
    """By heading. One with no content is left out."""


def tag(name: str, *content: object, **attributes: str) -> Html:
    """An element, with `kind` for its class."""
    named = {"class" if key == "kind" else key: value for key, value in attributes.items()}
    opening = name + "".join(f' {key}="{html.escape(value)}"' for key, value in named.items())
    return Html(f"<{opening}>{''.join(map(_markup, content))}</{name}>")


def chart(title: str, caption: str, figure: "go.Figure") -> Html:
    data = Html(figure.to_json().replace("<", r"\u003c"))
    drawn = tag("div", tag("script", data, type="application/json"), kind="chart")
    return tag("figure", tag("h3", title), tag("figcaption", caption), drawn)


def table(
    title: str, caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Html:
    """Nothing, if there are no rows. A column without a value is left out."""
    columns = [
        (heading, cells)
        for heading, *cells in zip(header, *rows, strict=True)
        if any(cell is not None for cell in cells)
    ]
    if not columns:
        return Html()
    kinds = ["text" if any(isinstance(c, str) for c in cells) else "number" for _, cells in columns]

    def row(name: str, cells: Iterable[object]) -> Html:
        return tag("tr", *(tag(name, c, kind=k) for c, k in zip(cells, kinds, strict=True)))

    headings, values = zip(*columns, strict=True)
    body = tag("tbody", *(row("td", cells) for cells in zip(*values, strict=True)))
    grid = tag("table", tag("thead", row("th", headings)), body)
    return tag("div", tag("h3", title), tag("p", caption, kind="note"), grid, kind="listing")


def write_report(report: Report, stream: IO[bytes]) -> None:
    sections = {heading: parts for heading, parts in report.sections.items() if any(parts)}
    anchors = {heading: heading.lower().replace(" ", "-") for heading in sections}
    numbers = [tag("div", tag("dt", k), tag("dd", v)) for k, v in report.numbers.items() if v]
    head = tag(
        "head",
        Html(
            f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<meta name="referrer" content="no-referrer"><link rel="icon" href="data:,">'
        ),
        tag("title", report.title),
        tag("style", _asset("report.css")),
    )
    body = tag(
        "body",
        tag("header", tag("h1", report.title), tag("p", report.lead), tag("dl", *numbers)),
        tag("nav", *(tag("a", heading, href=f"#{anchors[heading]}") for heading in sections)),
        tag("main", *(tag("section", tag("h2", h), *sections[h], id=anchors[h]) for h in sections)),
        tag("script", Html(get_plotlyjs())),
        tag("script", _asset("report.js")),
    )
    stream.write(f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n".encode())


def _markup(value: object) -> str:
    if isinstance(value, Html):
        return value
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "" if value is None else html.escape(str(value), quote=False)


def _asset(name: str) -> Html:
    return Html(files("bibclust.export").joinpath(name).read_text(encoding="utf-8"))
