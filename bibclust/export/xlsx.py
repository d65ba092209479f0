"""Tables in Excel workbooks."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import fromstring
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import polars as pl
import polars.selectors as cs
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from bibclust.export.text import no_markup
from bibclust.files.signatures import MARK

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
LONGEST_CELL = 32_767

_CUT = " … [cut short: a cell holds no more]"
_ROWS_AT_ONCE = 20_000
_WIDEST = 60
_ESCAPES = {chr(c): f"_x{c:04X}_" for c in [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]}


class Book(Workbook):  # type: ignore[misc]
    """XlsxWriter's workbook, with a quick way to end a sheet with a long table.

    XlsxWriter takes a cell at a time, which is nine times slower: it would add 4 seconds to the
    comparison of 20 groups, and a minute to a million papers. So it writes only a last row of
    zeros, and `save` puts the table's rows in that row's place.
    """

    def __init__(self) -> None:
        self._draft = BytesIO()
        self._long: dict[str, tuple[pl.DataFrame, int]] = {}
        super().__init__(self._draft, {"in_memory": True})
        self.set_properties({"comments": MARK})

    def end_with(self, sheet: Any, top: int, table: pl.DataFrame, formats: Sequence[Any]) -> None:
        """Fill a sheet from row `top` on, with a format or None for each column."""
        if table.height:
            for index, style in enumerate(formats):
                sheet.write_number(top + table.height - 1, index, 0, style)
            self._long[f"xl/worksheets/sheet{sheet.index + 1}.xml"] = table, top

    def save(self, stream: IO[bytes]) -> None:
        self.close()
        with ZipFile(self._draft) as draft, ZipFile(stream, "w", ZIP_DEFLATED, True, 1) as book:
            for name in draft.namelist():
                if name not in self._long:
                    book.writestr(name, draft.read(name))
                    continue
                table, top = self._long[name]
                size = table.estimated_size() + 80 * table.height * table.width
                with book.open(name, "w", force_zip64=size > ZIP64_LIMIT / 2) as member:
                    member.writelines(_filled(draft.read(name), table, top))


def write_xlsx(table: pl.DataFrame, stream: IO[bytes]) -> None:
    """Write a table without lists. Rows past a sheet's limit go on in further sheets."""
    book, table = Book(), cut_to_cells(table)
    bold = book.add_format({"bold": True})
    for part in list(table.iter_slices(SHEET_ROWS)) or [table]:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, part.height, part.width - 1)
        for index, column in enumerate(part.head(200)):
            texts = [column.name, *(column.drop_nulls() if column.dtype == pl.String else [])]
            sheet.set_column(index, index, min(max(map(len, texts)) + 4, _WIDEST))
            sheet.write_string(0, index, column.name, bold)
        book.end_with(sheet, 1, part, [None] * part.width)
    book.save(stream)


def cut_to_cells(table: pl.DataFrame) -> pl.DataFrame:
    """Text that is too long for a cell, such as a byline of 3,000 authors, is visibly cut."""
    text = cs.string()
    fits = text.str.len_chars() <= LONGEST_CELL
    return table.with_columns(pl.when(fits).then(text).otherwise(text.str.head(32_000) + _CUT))


def _filled(sheet: bytes, table: pl.DataFrame, top: int) -> Iterator[bytes]:
    """A sheet's XML, with the table in place of its last row and in that row's formats."""
    start, end = sheet.rindex(b"<row "), sheet.index(b"</sheetData>")
    styles = [int(cell.get("s", 0)) for cell in fromstring(sheet[start:end])]
    letters = [xl_col_to_name(index) for index in range(table.width)]
    cells = [_cell(*column) for column in zip(letters, table.dtypes, styles, strict=True)]
    row = pl.concat_str(pl.format('<row r="{}">', "row"), *cells, ignore_nulls=True) + "</row>"
    lettered = table.rename(dict(zip(table.columns, letters, strict=True)))
    numbered = lettered.with_row_index("row", top + 1).cast({"row": pl.String})
    yield sheet[:start]
    for some in numbered.iter_slices(_ROWS_AT_ONCE):
        yield some.select(row.str.join("").cast(pl.Binary)).item()
    yield sheet[end:]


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
