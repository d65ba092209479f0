"""Writing formatted tables down a worksheet. Text is never taken for a formula or a link."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import polars as pl
from xlsxwriter.utility import xl_range_abs

from bibclust.analyses.groups.glossary import COLUMNS, GlossaryEntry
from bibclust.export.xlsx import Book, cut_to_cells

INK, MUTED, ACCENT, RULE = "#1F2933", "#5F6B7A", "#1F4E79", "#D9DEE4"

_NUMBER_FORMATS = {"count": "#,##0", "decimal": "#,##0.00", "share": "0.0%", "p": "0.0000"}
_NARROWEST, _WIDEST = 13, 60
_LINE_HEIGHT = 15


@dataclass(frozen=True)
class Block:
    """Where a table's cells are, for a chart to refer to."""

    sheet: str
    header_row: int
    table: pl.DataFrame

    def cells(self, column: str) -> list[Any]:
        index = self.table.get_column_index(column)
        return [self.sheet, self.header_row + 1, index, self.header_row + len(self.table), index]

    def formula(self, column: str) -> str:
        sheet, *corners = self.cells(column)
        return f"='{sheet}'!{xl_range_abs(*corners)}"

    def header(self, index: int) -> list[Any]:
        return [self.sheet, self.header_row, index]


class Sheet:
    def __init__(self, book: Book, name: str) -> None:
        self.book, self.cells = book, book.add_worksheet(name)
        self.row = 0
        self._widths: dict[int, int] = {}
        self.cells.hide_gridlines(2)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)
        self.cells.set_footer("&L&A&RPage &P of &N")

    def title(self, text: str, size: int = 12) -> None:
        style = self.book.add_format({"bold": True, "font_size": size, "font_color": ACCENT})
        self._text(0, text, style)
        self.row += 1

    def paragraph(self, text: str, columns: int, width: int) -> None:
        """Text wrapped over `columns`, which hold about `width` characters."""
        style = self.book.add_format({"font_color": MUTED, "text_wrap": True, "valign": "top"})
        self.cells.merge_range(self.row, 0, self.row, columns - 1, "", style)
        self._text(0, text, style)
        self.cells.set_row(self.row, _LINE_HEIGHT * (len(text) // width + 1))
        self.row += 1

    def table(self, table: pl.DataFrame, headings: list[str] | None = None, **style: Any) -> Block:
        """A table and a blank row. Without `headings`, those of the glossary and its formats."""
        block = Block(self.cells.name, self.row, _readable(table))
        self._body(block.table, self._start(block.table, headings, style))
        self.row += 1
        return block

    def listing(self, table: pl.DataFrame) -> None:
        """The sheet's last and long table, with filters and a header that stays in view."""
        header, table = self.row, _readable(table)
        formats = self._start(table, None, {})
        self.book.end_with(self.cells, self.row, table, formats)
        self.cells.autofilter(header, 0, header + table.height, table.width - 1)
        self.cells.freeze_panes(header + 1, 0)
        self.cells.repeat_rows(header)

    def shade(self, block: Block) -> None:
        """Colour the numbers after the first column by their size."""
        top, (height, width) = block.header_row, block.table.shape
        shading = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#9DC3E6"}
        if height and width > 1:
            self.cells.conditional_format(top + 1, 1, top + height, width - 1, shading)

    def _start(
        self, table: pl.DataFrame, headings: list[str] | None, style: dict[str, Any]
    ) -> list[Any]:
        """Write the header, and return the format of each column."""
        columns = [COLUMNS.get(name, GlossaryEntry(name, kind="count")) for name in table.columns]
        self._header(table, headings or [column.heading for column in columns])
        body = {"bottom": 1, "bottom_color": RULE, "valign": "top"} | style
        return [
            self.book.add_format(
                body | {"num_format": _NUMBER_FORMATS.get(column.kind, "0")}
                if dtype.is_numeric()
                else body | {"align": "left", "indent": int(index > 0)}
            )
            for index, (column, dtype) in enumerate(zip(columns, table.dtypes, strict=True))
        ]

    def _body(self, table: pl.DataFrame, styles: list[Any]) -> None:
        for values in table.iter_rows():
            for index, value in enumerate(values):
                if isinstance(value, str):
                    self._text(index, value, styles[index])
                elif value is None:
                    self.cells.write_blank(self.row, index, None, styles[index])
                else:
                    self.cells.write_number(self.row, index, value, styles[index])
            self.row += 1

    def _header(self, table: pl.DataFrame, headings: list[str]) -> None:
        look = {"bold": True, "font_color": "white", "bg_color": ACCENT, "text_wrap": True}
        lines = 1
        for index, (heading, column) in enumerate(zip(headings, table, strict=True)):
            is_number = column.dtype.is_numeric()
            place = {"align": "right"} if is_number else {"align": "left", "indent": int(index > 0)}
            self._text(index, heading, self.book.add_format(look | place | {"valign": "top"}))
            longest = (
                0 if is_number else column.str.len_chars().fill_null(0).to_numpy().max(initial=0)
            )
            words = max(map(len, heading.split()), default=0)
            width = min(
                max(_NARROWEST, longest + 3, words + 2, self._widths.get(index, 0)), _WIDEST
            )
            self._widths[index] = width
            self.cells.set_column(index, index, width)
            lines = max(lines, len(wrap(heading, width)))
        self.cells.set_row(self.row, _LINE_HEIGHT * lines + 4)
        self.row += 1

    def _text(self, column: int, text: str, style: Any) -> None:
        # XlsxWriter would pass "<r>…</r>" into the file as raw XML.
        self.cells.write_string(self.row, column, text + " " * text.endswith("</r>"), style)


def _readable(table: pl.DataFrame) -> pl.DataFrame:
    """Lists and truth values as words, and nothing that a cell cannot hold."""
    worded = table.with_columns(
        pl.selectors.list().cast(pl.List(pl.String)).list.join("; "),
        pl.selectors.boolean().replace_strict({True: "yes", False: "no"}, return_dtype=pl.String),
        pl.selectors.float().fill_nan(None),
    )
    return cut_to_cells(worded)
