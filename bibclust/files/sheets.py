"""Spreadsheets and Parquet files as grids of text."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import reduce

import polars as pl

from bibclust.errors import InputError, LimitError
from bibclust.files import limits
from bibclust.files.cells import whole_number
from bibclust.files.opening import ZIP_FAULTS, File

_EXCEL_COLUMNS = 16_384


@contextmanager
def _refusing_damage(file: File, kind: str, *faults: type[BaseException]) -> Iterator[None]:
    caught: tuple[type[BaseException], ...]
    caught = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, *faults)
    try:
        yield
    except caught as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{file.name} cannot be read as {kind} ({reason}). Save or export it again."
        ) from None


def sheets_of(file: File) -> dict[str, pl.DataFrame]:
    """Each visible sheet's cells as text, by name. Row i of a grid is row i + 1 of the sheet."""
    import fastexcel

    with _refusing_damage(file, "a spreadsheet", fastexcel.FastExcelError, *ZIP_FAULTS):
        if file.data.startswith(b"PK"):
            _check_extent(file)
        book = fastexcel.read_excel(file.data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        return {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}


def _check_extent(file: File) -> None:
    """One stray cell in a far corner makes a small xlsx file into a vast grid."""
    book = zipfile.ZipFile(io.BytesIO(file.data))
    for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, book.namelist()):
        xml = book.read(name)
        rows = max(map(int, re.findall(rb'<row r="([0-9]{1,9})"', xml)), default=0)
        if rows * _EXCEL_COLUMNS <= limits.SHEET_CELLS:
            continue
        letters = set(re.findall(rb'<c r="([A-Z]{1,3})', xml)) or {b"A"}
        columns = max(reduce(lambda n, letter: 26 * n + letter - 64, last, 0) for last in letters)
        if rows * columns > limits.SHEET_CELLS:
            raise LimitError(
                f"{file.name} has a sheet of {rows:,} rows by {columns:,} columns, past the limit "
                f"of {limits.SHEET_CELLS:,} cells. Delete the stray cells, or save it as CSV."
            )


def parquet_of(file: File, wanted: Collection[str] | None = None) -> pl.DataFrame:
    """The file's columns, or those of them that are `wanted`."""
    columns = [name for name in parquet_schema(file) if wanted is None or name in wanted]
    with _refusing_damage(file, "Parquet"):
        if pl.scan_parquet(file.data).select(pl.len()).collect().item() > limits.PARQUET_ROWS:
            raise LimitError(f"{file.name} has more than {limits.PARQUET_ROWS:,} rows. Split it.")
        return pl.read_parquet(file.data, columns=columns)


def parquet_schema(file: File) -> pl.Schema:
    with _refusing_damage(file, "Parquet"):
        return pl.Schema(pl.read_parquet_schema(file.data))


def as_text(table: pl.DataFrame) -> pl.DataFrame:
    """The columns that a cell could hold, as text. Lists are joined by semicolons."""
    columns = []
    for name, dtype in table.schema.items():
        inner = dtype.inner if isinstance(dtype, pl.List) else dtype
        if inner.is_nested() or inner in (pl.Binary, pl.Duration):
            continue
        column = pl.nth(table.get_column_index(name))
        if isinstance(dtype, pl.List):
            columns.append(column.cast(pl.List(pl.String)).list.join("; "))
        else:
            text = column.cast(pl.String)
            columns.append(whole_number(text) if dtype.is_float() else text)
    return table.select(columns)
