"""Tables as CSV, Parquet, JSON and xlsx. Text stays text in each of them."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO

import polars as pl
import polars.selectors as cs

from bibclust.errors import InputError
from bibclust.export.output import replacing

_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write in the format that the file's extension names."""
    write = _writer(path.suffix)
    with replacing(path) as draft, draft.open("wb") as stream:
        write(table, stream)


def check_table_name(path: Path) -> None:
    """Refuse, before any work is done, a name that `write_table` would refuse."""
    _writer(path.suffix)


def table_bytes(table: pl.DataFrame, extension: str) -> bytes:
    """What `write_table` would write to a file with this extension."""
    stream = BytesIO()
    _writer(extension)(table, stream)
    return stream.getvalue()


def _writer(extension: str) -> Callable[[pl.DataFrame, IO[bytes]], None]:
    try:
        return WRITERS[extension.lower().lstrip(".")]
    except KeyError:
        known = ", ".join(f".{name}" for name in WRITERS)
        raise InputError(f"The name of a table's file must end in one of {known}.") from None


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    lists = cs.list().cast(pl.List(pl.String)).list.join("; ")
    return table.with_columns(lists, (cs.categorical() | cs.enum()).cast(pl.String))


def _write_csv(table: pl.DataFrame, stream: IO[bytes]) -> None:
    """A spreadsheet runs a cell that starts like a formula, quoted or not, unless a ' leads it."""
    table = _flat(table).with_columns(cs.string().str.replace(_FORMULA, "'$1"))
    table.columns = pl.Series(table.columns, dtype=pl.String).str.replace(_FORMULA, "'$1").to_list()
    table.write_csv(stream, include_bom=True)  # without the mark, Excel garbles accents


def _write_xlsx(table: pl.DataFrame, stream: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with Workbook(stream, options | {"constant_memory": True}) as book:
        for start in range(0, max(table.height, 1), _SHEET_ROWS):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            # `write` takes "{=…}" for an array formula, whatever the options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
            for number, row in enumerate(_flat(table.slice(start, _SHEET_ROWS)).iter_rows(), 1):
                sheet.write_row(number, 0, row)


WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    "csv": _write_csv,
    "parquet": lambda table, stream: table.write_parquet(stream),
    "json": lambda table, stream: table.write_json(stream),
    "xlsx": _write_xlsx,
}
