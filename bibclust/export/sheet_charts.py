"""The charts of the group workbook. They refer to its cells, so they can be restyled and pasted."""

from typing import Any

import polars as pl

from bibclust.export.sheet import ACCENT, INK, MUTED, RULE, Block, Sheet

# Paul Tol's muted scheme, which colour-blind readers can tell apart.
COLOURS = [
    "#332288",
    "#88CCEE",
    "#44AA99",
    "#117733",
    "#999933",
    "#DDCC77",
    "#CC6677",
    "#882255",
    "#AA4499",
]

_COLUMN_PIXELS, _ROW_PIXELS, _ROWS_ON_A_PAGE = 64, 20, 44
_BAR, _OTHER = "#7FA9D1", "#B8BFC7"
_FONT = {"size": 9, "color": INK}


def lay_out(sheet: Sheet, charts: list[Any], groups: int) -> None:
    """Two abreast, tall enough to name every group, and never cut by a page break."""
    rows = max(20, 9 + groups * 6 // 5)
    for index, chart in enumerate(charts):
        chart.set_size({"width": 10 * _COLUMN_PIXELS - 8, "height": rows * _ROW_PIXELS - 8})
        sheet.cells.insert_chart(index // 2 * rows, index % 2 * 10, chart)
    step = rows * max(1, _ROWS_ON_A_PAGE // rows)
    sheet.cells.set_h_pagebreaks(list(range(step, rows * ((len(charts) + 1) // 2), step)))


def bars(book: Any, block: Block, column: str, title: str, bounds: pl.DataFrame | None) -> Any:
    """One bar a group, with whiskers to the two columns of `bounds`."""
    values = block.table[column]
    series: dict[str, Any] = {
        "categories": block.cells("group"),
        "values": block.cells(column),
        "fill": {"color": _BAR},
        "gap": 50,
    }
    if bounds is None:
        series["data_labels"] = {"value": True, "font": _FONT}
    else:
        low, high = bounds
        series["y_error_bars"] = {
            "type": "custom",
            "minus_values": (values - low).fill_null(0).round(4).to_list(),
            "plus_values": (high - values).fill_null(0).round(4).to_list(),
            "line": {"color": ACCENT},
        }
    chart = _chart(book, {"type": "bar"}, title)
    chart.add_series(series)
    chart.set_legend({"none": True})
    return chart


def stacked(book: Any, block: Block, title: str) -> Any:
    """One bar a group, divided among the block's other columns."""
    chart = _chart(book, {"type": "bar", "subtype": "percent_stacked"}, title)
    for series, colour in _series(block):
        chart.add_series(series | {"fill": {"color": colour}, "gap": 50})
    return chart


def lines(book: Any, block: Block, title: str) -> Any:
    chart = _chart(book, {"type": "line"}, title)
    for series, colour in _series(block):
        chart.add_series(series | {"line": {"color": colour, "width": 1.75}})
    return chart


def _series(block: Block) -> list[tuple[dict[str, Any], str]]:
    """The columns after the first, as far as there are colours for them."""
    first, *others = block.table.columns
    return [
        (
            {
                "name": block.header(index),
                "categories": block.cells(first),
                "values": block.cells(column),
            },
            colour,
        )
        for index, (column, colour) in enumerate(zip(others, [*COLOURS, _OTHER], strict=False), 1)
    ]


def _chart(book: Any, kind: dict[str, str], title: str) -> Any:
    chart = book.add_chart(kind)
    is_bar = kind["type"] == "bar"
    grid = {"visible": True, "line": {"color": RULE}}
    values = {"num_font": _FONT, "major_gridlines": grid, "line": {"none": True}, "min": 0}
    categories = {"num_font": _FONT, "line": {"color": MUTED}}
    if is_bar:
        chart.set_y_axis(categories | {"reverse": True, "interval_unit": 1})
        chart.set_x_axis(values | {"label_position": "high"})
    else:
        chart.set_x_axis(categories)
        chart.set_y_axis(values)
    chart.set_title({"name": title, "name_font": {"size": 11, "color": INK}})
    chart.set_legend({"position": "bottom", "font": _FONT})
    chart.set_chartarea({"border": {"color": RULE}})
    return chart
