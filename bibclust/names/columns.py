"""Running slow text patterns on no more rows than need them."""

from collections.abc import Callable

import polars as pl

Change = Callable[[pl.DataFrame], pl.DataFrame]


def where(table: pl.DataFrame, condition: pl.Expr, change: Change) -> pl.DataFrame:
    """Change the text columns of only some rows; `when` would run the patterns on all of them."""
    rows = table.select(condition.arg_true()).to_series()
    if rows.is_empty():
        return table
    return table.with_columns(
        table[column.name].clone().scatter(rows, column)
        for column in change(table[rows])
        if column.dtype == pl.String
    )


def by_distinct(texts: pl.Series, change: Change) -> pl.DataFrame:
    """`change(texts.to_frame())`, which sees each different text once."""
    hashes = texts.hash().to_frame("hash")
    firsts = hashes["hash"].arg_unique()
    numbered = hashes[firsts].with_row_index("row")
    rows = hashes.join(numbered, on="hash", how="left", maintain_order="left")["row"]
    return change(texts.gather(firsts).to_frame())[rows]


def word(text: pl.Expr, index: int) -> pl.Expr:
    return text.str.split_exact(" ", index).struct[index]


def spaces(text: pl.Expr) -> pl.Expr:
    return text.str.count_matches(" ", literal=True)


def unspaced(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(" ", "", literal=True)
