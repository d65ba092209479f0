"""A long table as a plain workbook.

XlsxWriter makes the workbook and its header rows. The other rows are formed a column at a time and
put into its sheets, which is many times quicker than handing it each cell.
"""

import re
from collections.abc import Iterator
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


def write_xlsx(table: pl.DataFrame, stream: IO[bytes]) -> None:
    """Write a table without lists. Rows past a sheet's limit go on in further sheets."""
    for lengths in table.select(cs.string().str.len_chars()):
        if (lengths > LONGEST_CELL).any():
            raise LimitError(
                f"A value of `{lengths.name}` is longer than the {LONGEST_CELL:,} characters that "
                "a cell of a workbook holds. Write .csv, .json or .parquet instead."
            )
    parts = list(table.iter_slices(SHEET_ROWS)) or [table]
    sheets = {f"xl/worksheets/sheet{number}.xml": part for number, part in enumerate(parts, 1)}
    with ZipFile(_headed(parts)) as book, ZipFile(stream, "w", ZIP_DEFLATED, True, 1) as filled:
        for name in book.namelist():
            rows = sheets.get(name, pl.DataFrame())
            is_huge = rows.estimated_size() + 80 * rows.height * rows.width > ZIP64_LIMIT / 2
            with filled.open(name, "w", force_zip64=is_huge) as member:
                member.writelines(_filled(book.read(name), rows))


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


def _filled(member: bytes, rows: pl.DataFrame) -> Iterator[bytes]:
    if rows.is_empty():
        yield member
        return
    extent = f'<dimension ref="{xl_range(0, 0, rows.height, rows.width - 1)}"/>'.encode()
    head, end, tail = re.sub(rb"<dimension [^>]*>", extent, member).partition(b"</sheetData>")
    yield head
    columns = {name: xl_col_to_name(index) for index, name in enumerate(rows.columns)}
    cells = [_cell(columns[name], dtype) for name, dtype in rows.schema.items()]
    row = pl.concat_str(pl.format('<row r="{}">', "row"), *cells, ignore_nulls=True) + "</row>"
    numbered = rows.rename(columns).with_row_index("row", 2).cast({"row": pl.String})
    for some in numbered.iter_slices(_ROWS_AT_ONCE):
        yield some.select(row.str.join("").cast(pl.Binary)).item()
    yield end + tail


def _cell(letter: str, dtype: pl.DataType) -> pl.Expr:
    """Null where the value is. Text is typed as text, so that none of it is run as a formula."""
    value, start = pl.col(letter), f'<c r="{letter}{{}}"'
    if dtype == pl.Boolean:
        return pl.format(start + ' t="b"><v>{}</v></c>', "row", value.cast(pl.UInt8))
    if dtype.is_numeric():
        return pl.format(start + "><v>{}</v></c>", "row", pl.when(value.is_finite()).then(value))
    text = value.cast(pl.String).str.replace_all("_x[0-9A-Fa-f]{4}_", "_x005F${0}")
    inline = ' t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>'
    return pl.format(start + inline, "row", no_markup(text.str.replace_many(_ESCAPES)))
