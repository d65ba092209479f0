"""Parquet files, as typed columns or as text."""

import io
from collections.abc import Collection

import polars as pl

from bibclust.files import limits
from bibclust.files.cells import whole_number
from bibclust.files.file import File
from bibclust.files.opening import refusing_damage

_FOOTER_FAULTS = (LookupError, TypeError, ValueError, NotImplementedError)


def schema_of(file: File) -> pl.Schema:
    with refusing_damage(file, "Parquet", *_FOOTER_FAULTS):
        return pl.Schema(pl.read_parquet_schema(file.data))


def columns_of(file: File, wanted: Collection[str] | None = None) -> pl.DataFrame:
    """The file's columns, or those of them that are `wanted`."""
    columns = [name for name in schema_of(file) if wanted is None or name in wanted]
    with refusing_damage(file, "Parquet", *_FOOTER_FAULTS):
        _check_size(file, columns)
        return pl.read_parquet(file.data, columns=columns)


def text_of(file: File) -> pl.DataFrame:
    """The columns that a cell could hold, as text. Lists are joined by semicolons."""
    columns, size = [], 0
    with refusing_damage(file, "Parquet"):
        for column in columns_of(file):
            is_list = isinstance(column.dtype, pl.List)
            inner = getattr(column.dtype, "inner", None) if is_list else column.dtype
            if inner is None or inner.is_nested() or inner in (pl.Binary, pl.Duration):
                continue
            text = column.cast(pl.List(pl.String) if is_list else pl.String)
            # A long text that many cells share is stored once, and so far held once.
            size += int((text.explode() if is_list else text).str.len_bytes().cast(pl.Int64).sum())
            limits.check_unpacked(file.name, size, len(file.data))
            if inner.is_float() and not is_list:
                text = pl.select(whole_number(pl.lit(text))).to_series()
            columns.append((text.list.join("; ") if is_list else text).alias(column.name))
    return pl.DataFrame(columns)


def _check_size(file: File, columns: list[str]) -> None:
    """By the sizes in the footer, which polars does not show."""
    import pyarrow.parquet  # takes 0.1 s, and few inputs are Parquet

    footer = pyarrow.parquet.read_metadata(io.BytesIO(file.data))
    groups = map(footer.row_group, range(footer.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    # A nested column's path goes on after its name.
    starts = tuple(f"{name}." for name in columns)
    chunks = [chunk for chunk in chunks if f"{chunk.path_in_schema}.".startswith(starts)]
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    limits.check_cells(file.name, sum(chunk.num_values for chunk in chunks), len(file.data))
    limits.check_unpacked(file.name, size, len(file.data))
