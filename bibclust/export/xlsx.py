"""Long tables in workbooks.

XlsxWriter makes the workbook and its header rows. The other rows are formed a column at a time and
put into its sheets, which is many times quicker than handing it each cell.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import IO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import polars as pl
import polars.selectors as cs
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range

from bibclust.errors import LimitError
from bibclust.export.text import no_markup

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
LONGEST_CELL = 32_767

_ROWS_AT_ONCE = 20_000
_WIDEST = 60
_ESCAPES = {chr(c): f"_x{c:04X}_" for c in [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]}


@dataclass(frozen=True)
class Rows:
    table: pl.DataFrame
    top: int
    """The sheet's row, from 0, at which they start."""
    is_styled: bool = False
    """Whether they take the formats of the row above, in which every cell has one."""


def write_xlsx(table: pl.DataFrame, stream: IO[bytes]) -> None:
    """Write a table without lists. Rows past a sheet's limit go on in further sheets."""
    for lengths in table.select(cs.string().str.len_chars()):
        if (lengths > LONGEST_CELL).any():
            raise LimitError(
                f"A value of `{lengths.name}` is longer than the {LONGEST_CELL:,} characters that "
                "a cell of a workbook holds. Write .csv, .json or .parquet instead."
            )
    parts = list(table.iter_slices(SHEET_ROWS)) or [table]
    fill(_headed(parts), {number: Rows(part, 1) for number, part in enumerate(parts)}, stream)


def fill(book: BytesIO, sheets: Mapping[int, Rows], stream: IO[bytes]) -> None:
    """Copy a workbook, with rows added at the end of some sheets, which are numbered from 0."""
    added = {f"xl/worksheets/sheet{number + 1}.xml": rows for number, rows in sheets.items()}
    with ZipFile(book) as source, ZipFile(stream, "w", ZIP_DEFLATED, True, 1) as filled:
        for name in source.namelist():
            rows = added.get(name, Rows(pl.DataFrame(), 0))
            size = rows.table.estimated_size() + 80 * rows.table.height * rows.table.width
            with filled.open(name, "w", force_zip64=size > ZIP64_LIMIT / 2) as member:
                member.writelines(_filled(source.read(name), rows))


def _headed(parts: list[pl.DataFrame]) -> BytesIO:
    stream = BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for part in parts:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, part.height, part.width - 1)
            for index, column in enumerate(part.head(200)):
                texts = [column.name, *(column.drop_nulls() if column.dtype == pl.String else [])]
                sheet.set_column(index, index, min(max(map(len, texts)) + 4, _WIDEST))
                sheet.write_string(0, index, column.name, bold)
    return stream


def _filled(member: bytes, rows: Rows) -> Iterator[bytes]:
    table = rows.table
    if table.is_empty():
        yield member
        return
    corners = xl_range(0, 0, rows.top + table.height - 1, table.width - 1)
    member = re.sub(rb"<dimension [^>]*>", f'<dimension ref="{corners}"/>'.encode(), member)
    head, end, tail = member.partition(b"</sheetData>")
    yield head
    letters = [xl_col_to_name(index) for index in range(table.width)]
    above = re.findall(rb'<c r="\w+" s="(\d+)"', head.rpartition(b"<row ")[2])
    styles = map(int, above) if rows.is_styled else [0] * table.width
    cells = [_cell(*column) for column in zip(letters, table.dtypes, styles, strict=True)]
    row = pl.concat_str(pl.format('<row r="{}">', "row"), *cells, ignore_nulls=True) + "</row>"
    lettered = table.rename(dict(zip(table.columns, letters, strict=True)))
    numbered = lettered.with_row_index("row", rows.top + 1).cast({"row": pl.String})
    for some in numbered.iter_slices(_ROWS_AT_ONCE):
        yield some.select(row.str.join("").cast(pl.Binary)).item()
    yield end + tail


def _cell(letter: str, dtype: pl.DataType, style: int) -> pl.Expr:
    if not style:
        return _value(letter, dtype, f'<c r="{letter}{{}}"')
    start = f'<c r="{letter}{{}}" s="{style}"'
    return _value(letter, dtype, start).fill_null(pl.format(start + "/>", "row"))


def _value(letter: str, dtype: pl.DataType, start: str) -> pl.Expr:
    """Null where the value is. Text is typed as text, so that none of it is run as a formula."""
    value = pl.col(letter)
    if dtype == pl.Boolean:
        return pl.format(start + ' t="b"><v>{}</v></c>', "row", value.cast(pl.UInt8))
    if dtype.is_numeric():
        return pl.format(start + "><v>{}</v></c>", "row", pl.when(value.is_finite()).then(value))
    text = value.cast(pl.String).str.replace_all("_x[0-9A-Fa-f]{4}_", "_x005F${0}")
    inline = ' t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>'
    return pl.format(start + inline, "row", no_markup(text.str.replace_many(_ESCAPES)))
