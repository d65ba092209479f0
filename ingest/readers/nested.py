"""Schemas of nested records, and fitting records to them."""

from collections.abc import Mapping
from typing import Any

import polars as pl


def schema_of(shape: Mapping[str, Any]) -> pl.Schema:
    """A schema from an outline: `str` is text, `[x]` a list of x, and a dict a struct."""
    return pl.Schema({name: _dtype(part) for name, part in shape.items()})


def _dtype(shape: Any) -> Any:
    if isinstance(shape, dict):
        return pl.Struct(schema_of(shape))
    if isinstance(shape, list):
        return pl.List(_dtype(shape[0]))
    return pl.String if shape is str else shape


def fitted(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """`line` and the schema's columns. What the table lacks is null, at any depth."""
    wanted = {"line": pl.UInt32(), **schema}
    return table.with_columns(
        _fit(pl.col(name), table.schema.get(name), dtype).alias(name)
        for name, dtype in wanted.items()
    ).select(list(wanted))


def _fit(value: pl.Expr, found: Any, wanted: Any) -> pl.Expr:
    if found == wanted:
        return value
    if isinstance(wanted, pl.Struct) and isinstance(found, pl.Struct):
        held = found.to_schema()
        fields = [
            _fit(value.struct[f.name], held.get(f.name), f.dtype).alias(f.name)
            for f in wanted.fields
        ]
        return pl.when(value.is_not_null()).then(pl.struct(fields))
    if isinstance(wanted, pl.List) and isinstance(found, pl.List):
        item = _fit(pl.element(), found.inner, wanted.inner)
        return value.list.eval(pl.when(pl.element().is_not_null()).then(item))
    if found == pl.String and wanted.is_nested():
        return value.str.json_decode(wanted)
    if isinstance(wanted, pl.Map) and isinstance(found, pl.Map):
        return value.cast(wanted, strict=False)
    if found is None or found.is_nested() or wanted.is_nested():
        return pl.lit(None, wanted)
    return value.cast(wanted, strict=False)
