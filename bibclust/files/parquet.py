"""Parquet files, as typed columns or as text."""

import io
from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from bibclust.files import limits
from bibclust.files.cells import whole_number
from bibclust.files.file import File
from bibclust.files.opening import refusing_damage

_FOOTER_FAULTS = (LookupError, TypeError, ValueError, RecursionError)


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
    """By the sizes in the footer, which polars does not show. Thrift numbers its fields."""
    length = int.from_bytes(file.data[-8:-4], "little")
    footer = dict(_fields(io.BytesIO(file.data[-8 - length : -8])))
    chunks = [chunk[3] for row_group in footer[4] for chunk in row_group[1]]
    chunks = [chunk for chunk in chunks if chunk[3][0].decode() in columns]
    limits.check_cells(file.name, sum(chunk[5] for chunk in chunks), len(file.data))
    limits.check_unpacked(file.name, sum(chunk[6] for chunk in chunks), len(file.data))


def _fields(stream: io.BytesIO) -> Iterator[tuple[int, Any]]:
    """The number and value of each field of a struct in Thrift's compact protocol."""
    number = 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _unsigned(stream) // 2
        yield number, kind == 1 if kind in (1, 2) else _value(stream, kind)


def _value(stream: io.BytesIO, kind: int) -> Any:
    match kind:
        case 1 | 2 | 3:
            return stream.read(1)[0]
        case 4 | 5 | 6:
            return _unsigned(stream) // 2  # the lowest bit is the sign, and sizes have none
        case 7 | 8:
            return stream.read(8 if kind == 7 else _unsigned(stream) % 2**32)
        case 9 | 10:
            count, kind = divmod(stream.read(1)[0], 16)
            return [_value(stream, kind) for _ in range(count if count < 15 else _unsigned(stream))]
        case 12:
            return dict(_fields(stream))
    raise ValueError("its footer is damaged")


def _unsigned(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
