"""The charts of the group workbook. They refer to its cells, so they can be restyled and pasted."""

from itertools import product
from typing import Any

from bibclust.analyses.groups.glossary import COLUMNS
from bibclust.analyses.groups.worksheet import ACCENT, INK, MUTED, RULE, Block, Sheet

# Paul Tol's muted scheme, which colour-blind readers can tell apart.
COLOURS = [
    "#332288",
    "#CC6677",
    "#44AA99",
    "#DDCC77",
    "#88CCEE",
    "#882255",
    "#117733",
    "#AA4499",
    "#999933",
]

_COLUMNS = 20
_COLUMN_PIXELS, _ROW_PIXELS, _ROWS_ON_A_PAGE = 64, 20, 50
_BAR, _OTHER = "#7FA9D1", "#B8BFC7"
_FONT = {"size": 9, "color": INK}


def lay_out(sheet: Sheet, narrow: list[Any], wide: list[Any], groups: int) -> None:
    """Rows of two narrow charts or one wide, tall enough to name every group, whole on a page."""
    height = max(19, 9 + groups * 6 // 5)
    rows = [narrow[start : start + 2] for start in range(0, len(narrow), 2)]
    for row in rows + [[chart] for chart in wide]:
        span = _COLUMNS // len(row)
        for index, chart in enumerate(row):
            chart.set_size({"width": span * _COLUMN_PIXELS - 8, "height": height * _ROW_PIXELS - 8})
            sheet.cells.insert_chart(sheet.row, index * span, chart)
        sheet.row += height
    step = height * max(1, _ROWS_ON_A_PAGE // height)
    sheet.cells.set_h_pagebreaks(list(range(step, sheet.row, step)))


def bars(book: Any, block: Block, column: str, title: str, whiskers: Block | None = None) -> Any:
    """One bar a group. `whiskers` has the distances to the ends of its interval."""
    series: dict[str, Any] = {
        "categories": block.cells("group"),
        "values": block.cells(column),
        "fill": {"color": _BAR},
        "gap": 50,
    }
    axis: dict[str, Any] = {"num_format": "0%"} if COLUMNS[column].kind == "share" else {}
    if whiskers is None:
        series["data_labels"] = {"value": True, "font": _FONT}
    else:
        # LibreOffice draws whiskers only from cells.
        series["x_error_bars"] = {
            "type": "custom",
            "minus_values": whiskers.formula(f"{column}_below"),
            "plus_values": whiskers.formula(f"{column}_above"),
            "line": {"color": ACCENT, "width": 1.25},
        }
        ends = block.table[column].fill_null(0) + whiskers.table[f"{column}_above"].fill_null(0)
        axis["max"] = 1.05 * ends.to_numpy().max() or None  # LibreOffice would cut them off
    chart = _chart(book, {"type": "bar"}, title, axis)
    chart.add_series(series)
    chart.set_legend({"none": True})
    return chart


def stacked(book: Any, block: Block, title: str) -> Any:
    """One bar a group, divided among the block's other columns. The tenth is the rest, in grey."""
    chart = _chart(book, {"type": "bar", "subtype": "percent_stacked"}, title, {"num_format": "0%"})
    for series, colour in zip(_series(block), [*COLOURS, _OTHER], strict=False):
        chart.add_series(series | {"fill": {"color": colour}, "gap": 50})
    return chart


def lines(book: Any, block: Block, title: str) -> Any:
    """One line a column, as far as they can be told apart."""
    looks, columns = list(product(["solid", "square_dot"], COLOURS)), _series(block)
    title += f" (the first {len(looks)} groups)" if len(columns) > len(looks) else ""
    chart = _chart(book, {"type": "line"}, title, {})
    for series, (dash, colour) in zip(columns, looks, strict=False):
        chart.add_series(series | {"line": {"color": colour, "width": 1.75, "dash_type": dash}})
    return chart


def _series(block: Block) -> list[dict[str, Any]]:
    first, *others = block.table.columns
    return [
        {"name": block.header(index), "categories": block.cells(first), "values": block.cells(name)}
        for index, name in enumerate(others, 1)
    ]


def _chart(book: Any, kind: dict[str, str], title: str, axis: dict[str, Any]) -> Any:
    chart = book.add_chart(kind)
    is_bar = kind["type"] == "bar"
    grid = {"visible": True, "line": {"color": RULE}}
    values = {"num_font": _FONT, "major_gridlines": grid, "line": {"none": True}, "min": 0}
    values |= axis
    categories = {"num_font": _FONT, "line": {"color": MUTED}}
    if is_bar:
        chart.set_y_axis(categories | {"reverse": True, "interval_unit": 1})
        chart.set_x_axis(values | {"label_position": "high"})
    else:
        chart.set_x_axis(categories)
        chart.set_y_axis(values)
    chart.set_title({"name": title, "name_font": {"size": 11, "color": INK}})
    chart.set_legend({"position": "right", "font": _FONT})
    chart.set_chartarea({"border": {"color": RULE}})
    return chart
