"""Tables that are filtered, sorted and paged on the server, and download in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import polars as pl
from dash import html

from bibclust.dashboard.forms import search_box
from bibclust.dashboard.view import View, address
from bibclust.dashboard.widgets import Node, attributes, box, empty, link

Row: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    title: str
    draw: Callable[[Row], Node] | None = None
    format: str | None = None
    """Of a number; by default with thousands separators, or two decimals."""
    bar: bool = False
    """Whether a bar shows the number against the column's highest."""
    meaning: str | None = None
    is_optional: bool = False
    """Whether it is left out of a table in which it is all zero or unknown."""


def table(
    view: View,
    name: str,
    rows: pl.DataFrame,
    columns: Sequence[Column],
    *,
    length: int = 15,
    find: str | None = None,
    nothing: str = "Nothing to list",
    widen: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
) -> Node:
    """One page of `rows`, as the address asks in `name.sort`, `name.find` and `name.page`.

    `find` is the column that the reader may filter. `widen` adds columns that would be costly to
    add to all rows; they cannot be sorted.
    """
    if rows.is_empty():
        return empty(nothing)
    columns = [column for column in columns if not column.is_optional or rows[column.name].max()]
    wanted = view.text(f"{name}.find")
    finder = _finder(view, name, wanted) if find and (wanted or rows.height > length) else None
    if find and wanted:
        rows = rows.filter(matching(find, wanted))
    order = _order(rows, view.text(f"{name}.sort"))
    view.downloads[name] = lambda: widen(rows[order(rows.height)])
    pages = max(1, -(-rows.height // length))
    page = min(max(view.number(f"{name}.page") or 1, 1), pages)
    shown = widen(rows[order(page * length).slice((page - 1) * length)])
    highest = {column.name: rows[column.name].max() for column in columns if column.bar}
    head = html.Tr([_title(view, name, column, shown, rows) for column in columns])
    body = [
        html.Tr([_cell(column, row, shown, highest.get(column.name)) for column in columns])
        for row in shown.iter_rows(named=True)
    ]
    grid = box("scroll", html.Table([html.Thead(head), html.Tbody(body)]))
    foot = box("card-foot", _pager(view, name, page, length, rows.height), downloads(view, name))
    parts = [finder, grid, foot] if body else [finder, empty(f"Nothing matches “{wanted}”")]
    return html.Div(parts, className="table", **attributes(data_table=name))


def matching(column: str, words: str) -> pl.Expr:
    """Whether the column holds each of the words, in any order and letter case."""
    patterns = ("(?i)" + pl.escape_regex(word) for word in words[:200].replace(",", " ").split())
    return pl.all_horizontal(True, *map(pl.col(column).str.contains, patterns))


def downloads(view: View, name: str) -> Node:
    links = [
        html.A(
            label,
            href=address(f"/download/{name}.{extension}", page=view.url()),
            download="",
            title=f"Download the whole table for {label}",
        )
        for extension, label in (("csv", "CSV"), ("xlsx", "Excel"))
    ]
    return box("downloads", *links)


def _order(rows: pl.DataFrame, sort: str) -> Callable[[int], pl.Series]:
    """A function that gives the positions of the first so many rows."""
    name, is_falling = sort.removeprefix("-"), sort.startswith("-")
    if name not in rows.columns or rows[name].dtype.is_nested():
        return lambda count: pl.int_range(min(count, rows.height), eager=True)
    key = rows[name].str.to_lowercase() if rows[name].dtype == pl.String else rows[name]
    keys = key.to_frame("key").with_row_index("place").lazy()
    ranked = keys.sort("key", "place", descending=[is_falling, False], nulls_last=True)
    return lambda count: ranked.head(count).collect()["place"]


def _finder(view: View, name: str, wanted: str) -> Node:
    kept = {k: v for k, v in view.query.items() if k not in (f"{name}.find", f"{name}.page")}
    return search_box(view.path, f"{name}.find", wanted, "Filter this list", kept)


def _title(view: View, name: str, column: Column, shown: pl.DataFrame, rows: pl.DataFrame) -> Node:
    is_number = column.name in shown.columns and shown[column.name].dtype.is_numeric()
    style = "number" if is_number and not column.draw else None
    if column.name not in rows.columns:
        return html.Th(column.title, className=style, title=column.meaning, scope="col")
    sort, rising, falling = view.text(f"{name}.sort"), column.name, f"-{column.name}"
    first, second = (falling, rising) if is_number else (rising, falling)
    href = view.url(**{f"{name}.sort": second if sort == first else first, f"{name}.page": None})
    state = attributes(aria_sort={rising: "ascending", falling: "descending"}.get(sort))
    return html.Th(
        link(column.title, href), className=style, title=column.meaning, scope="col", **state
    )


def _cell(column: Column, row: Row, shown: pl.DataFrame, highest: Any) -> Node:
    if column.draw:
        return html.Td(column.draw(row))
    value, kind = row[column.name], shown[column.name].dtype
    if not kind.is_numeric():
        return html.Td(value)
    pattern = column.format or (",d" if kind.is_integer() else ",.2f")
    text = "–" if value is None else format(value, pattern)
    if highest:
        return html.Td(
            text, className="number bar", style={"--part": f"{(value or 0) / highest:.3f}"}
        )
    return html.Td(text, className="number")


def _pager(view: View, name: str, page: int, length: int, count: int) -> Node:
    def step(text: str, target: int) -> Node:
        if 0 <= (target - 1) * length < count:
            return link(text, view.url(**{f"{name}.page": target}), "button small")
        return html.Span(text, className="button small off")

    if count <= length:
        return None
    span = html.Span(f"{(page - 1) * length + 1:,}–{min(page * length, count):,} of {count:,}")
    return box("pager", step("Previous", page - 1), step("Next", page + 1), span)
