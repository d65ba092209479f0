"""Fitting a table to a declared schema, and working out a column."""

from collections.abc import Mapping
from typing import TypeAlias

import polars as pl

Schema: TypeAlias = Mapping[str, pl.DataType | type[pl.DataType]]

ID = pl.UInt32
"""The type of every document, author and cluster id."""


def conform(table: pl.DataFrame | None, schema: Schema) -> pl.DataFrame:
    """Exactly the schema's columns, in its order and types. A column not given is null."""
    if table is None or not table.width:
        return pl.DataFrame(schema=schema)
    if list(table.schema.items()) == list(schema.items()):
        return table
    return table.with_columns(
        (pl.col(name) if name in table.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in schema.items()
    ).select(list(schema))


def on_all_cores(table: pl.DataFrame, column: pl.Expr) -> pl.Series:
    """`table.select(column)`, which would work through a long table on one core."""
    return table.lazy().select(column).collect(engine="streaming").to_series()
