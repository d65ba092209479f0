"""Tables. They are filtered, sorted and paged on the server, and the grid gets one page of rows.

The grid's infinite row model is not used: its rows are all of one height, which cuts titles short.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import polars as pl
from dash import html
from dash_ag_grid import AgGrid

from bibclust.dashboard.components.downloads import download_form, source
from bibclust.dashboard.components.forms import search_box
from bibclust.dashboard.components.widgets import Node, box, card, empty, link
from bibclust.dashboard.view import View
from bibclust.errors import InputError
from bibclust.export.tables import table_bytes

Row: TypeAlias = dict[str, Any]

# The functions that these name are in assets/tables.js.
_DRAW_CELL = {"function": "drawCell(params)"}
_EVERY_COLUMN = {
    "cellDataType": False,
    "comparator": {"function": "keepOrder"},
    "suppressKeyboardEvent": {"function": "true"},
    "suppressHeaderKeyboardEvent": {"function": "params.event.key === 'Tab'"},
    "sortingOrder": ["asc", "desc"],
    "resizable": False,
    "wrapText": True,
    "wrapHeaderText": True,
    "autoHeaderHeight": True,
}
_EVERY_GRID: Any = {
    "domLayout": "autoHeight",
    "rowHeight": 37,
    "headerHeight": 34,
    "animateRows": False,
    "ensureDomOrder": True,
    "enableCellTextSelection": True,
    "suppressCellFocus": True,
    "suppressColumnMoveAnimation": True,
    "suppressColumnVirtualisation": True,
    "suppressMovableColumns": True,
    "suppressMultiSort": True,
}


@dataclass(frozen=True)
class Heading:
    """A column of a table, as it is shown."""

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


@dataclass(frozen=True)
class Listing:
    """A table in its card. The address holds its state in `name.sort`, `.find` and `.page`."""

    name: str
    title: str | None
    rows: pl.DataFrame
    columns: Sequence[Heading]
    hint: str | None = None
    tools: Node = None
    below: Node = None
    length: int = 15
    find: str | None = None
    """The column that the reader may filter."""
    nothing: str = "Nothing to list"
    widen: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows
    """Adds columns that would be costly to add to all rows. They cannot be sorted."""


def table(build: Callable[[View], Listing | None]) -> Callable[[View], Node]:
    """Makes a table's card of the function that lists it. Its download calls the same function."""

    def whole(view: View) -> tuple[bytes, str]:
        if (listing := build(view)) is None:
            raise InputError("This table is empty by now. Reload the page.")
        rows = _found(view, listing)
        rows = listing.widen(rows[_order(view, listing.name, rows, rows.height)])
        return table_bytes(rows, view.text("ending")), listing.name + view.text("ending")

    def draw(view: View) -> Node:
        if (listing := build(view)) is None:
            return None
        body = _page(view, listing, name) if listing.rows.height else [empty(listing.nothing)]
        return card(listing.title, *body, listing.below, hint=listing.hint, tools=listing.tools)

    name = source(f"{build.__module__}.{build.__name__}", whole)
    return draw


def table_buttons(view: View, source_name: str) -> Node:
    buttons = [
        html.Button(label, name="ending", value=end, title=f"Download the whole table for {label}")
        for end, label in ((".csv", "CSV"), (".xlsx", "Excel"))
    ]
    return download_form(view, source_name, *buttons, style="downloads")


def matching(column: str, words: str) -> pl.Expr:
    """Whether the column holds each of the words, in any order and letter case."""
    patterns = ("(?i)" + pl.escape_regex(word) for word in words[:200].replace(",", " ").split())
    return pl.all_horizontal(True, *map(pl.col(column).str.contains, patterns))


def _found(view: View, listing: Listing) -> pl.DataFrame:
    rows, wanted = listing.rows, view.text(f"{listing.name}.find")
    return rows.filter(matching(listing.find, wanted)) if listing.find and wanted else rows


def _order(view: View, name: str, rows: pl.DataFrame, count: int) -> pl.Series:
    """The positions of the first `count` rows."""
    sort = view.text(f"{name}.sort")
    key: pl.Series | None = rows.get_column(sort.removeprefix("-"), default=None)
    if key is None or key.dtype.is_nested():
        return pl.int_range(min(count, rows.height), eager=True)
    key = key.str.to_lowercase() if key.dtype == pl.String else key
    keys = key.to_frame("key").with_row_index("place").lazy()
    ranked = keys.sort("key", "place", descending=[sort.startswith("-"), False], nulls_last=True)
    return ranked.head(count).collect().get_column("place")


def _page(view: View, listing: Listing, source_name: str) -> list[Node]:
    name, length, rows = listing.name, listing.length, _found(view, listing)
    finder, wanted = None, view.text(f"{name}.find")
    if listing.find and (wanted or rows.height > length):
        finder = search_box(view, f"{name}.find", "Filter this list")
    if rows.is_empty():
        return [finder, empty(f"Nothing matches “{wanted}”")]
    page = min(view.number(f"{name}.page") or 1, -(-rows.height // length))
    shown = listing.widen(rows[_order(view, name, rows, page * length)[(page - 1) * length :]])
    pager = _pager(view, name, page, length, rows.height) if rows.height > length else None
    foot = box("card-foot", pager, table_buttons(view, source_name))
    return [finder, _grid(view, listing, rows, shown), foot]


def _grid(view: View, listing: Listing, rows: pl.DataFrame, shown: pl.DataFrame) -> Node:
    columns = [c for c in listing.columns if not c.is_optional or listing.rows[c.name].max()]
    cells = {column.name: _cells(column, rows, shown) for column in columns}
    sort = view.text(f"{listing.name}.sort")
    definitions = [
        {
            "field": column.name,
            "headerName": column.title,
            "headerTooltip": column.meaning,
            "cellRenderer": _DRAW_CELL if column.draw or column.bar else None,
            "sortable": column.name in rows.columns,
            "sort": {column.name: "asc", f"-{column.name}": "desc"}.get(sort),
            **_shape(column, shown),
        }
        for column in columns
    ]
    grid = AgGrid(
        id=f"{listing.name}-grid",
        rowData=[dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)],
        columnDefs=definitions,
        defaultColDef=_EVERY_COLUMN,
        dashGridOptions=_EVERY_GRID,
        eventListeners={"sortChanged": [f"sortOnServer(params, '{listing.name}')"]},
    )
    return box("grid", grid)


def _is_number(column: Heading, shown: pl.DataFrame) -> bool:
    return not column.draw and shown[column.name].dtype.is_numeric()


def _shape(column: Heading, shown: pl.DataFrame) -> dict[str, Any]:
    """Numbers are narrow, and texts share the rest of the width by their length."""
    if _is_number(column, shown):
        width = 140 if column.bar else 84
        order = ["desc", "asc"]
        return {"type": "rightAligned", "minWidth": width, "flex": 1, "sortingOrder": order}
    length = 30 if column.title else 0
    if shown.schema.get(column.name) in (pl.String, pl.Enum, pl.Categorical):
        length = max(len(text or "") for text in [column.title, *shown[column.name]])
    return {"autoHeight": True, "minWidth": min(104 + 2 * length, 190), "flex": min(length, 60) + 1}


def _cells(column: Heading, rows: pl.DataFrame, shown: pl.DataFrame) -> list[Node]:
    if column.draw:
        return [column.draw(row) for row in shown.iter_rows(named=True)]
    values = shown[column.name]
    if not _is_number(column, shown):
        return values.to_list()
    pattern = column.format or (",d" if values.dtype.is_integer() else ",.2f")
    texts = ["–" if value is None else format(value, pattern) for value in values]
    highest: Any = column.bar and rows[column.name].max()
    if not highest:
        return texts
    return [
        html.Span(text, className="bar", style={"--part": f"{(value or 0) / highest:.3f}"})
        for text, value in zip(texts, values, strict=True)
    ]


def _pager(view: View, name: str, page: int, length: int, count: int) -> Node:
    def step(text: str, target: int) -> Node:
        if 0 <= (target - 1) * length < count:
            return link(text, view.url(**{f"{name}.page": target}), "button small")
        return html.Span(text, className="button small off")

    span = html.Span(f"{(page - 1) * length + 1:,}–{min(page * length, count):,} of {count:,}")
    return box("pager", step("Previous", page - 1), step("Next", page + 1), span)
