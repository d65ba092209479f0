"""Tables as CSV, Parquet, JSON and xlsx. Text stays text in each of them."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO, cast

import polars as pl
import polars.selectors as cs

from bibclust.errors import InputError
from bibclust.export.text import no_formula
from bibclust.export.xlsx import write_xlsx
from bibclust.files.output import writing
from bibclust.files.signatures import MARK


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write in the format that the file's extension names."""
    write = _writer(path.suffix)
    with writing(path) as stream:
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
    table = _flat(table).with_columns(no_formula(cs.string()))
    table.columns = pl.select(no_formula(pl.lit(pl.Series(table.columns)))).to_series().to_list()
    table.write_csv(stream, include_bom=True)  # without the mark, Excel garbles accents


def _write_xlsx(table: pl.DataFrame, stream: IO[bytes]) -> None:
    write_xlsx(_flat(table), stream)


WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    "csv": _write_csv,
    "parquet": lambda table, stream: table.write_parquet(stream, metadata={"source": MARK}),
    "json": lambda table, stream: table.write_json(cast(BytesIO, stream)),
    "xlsx": _write_xlsx,
}
