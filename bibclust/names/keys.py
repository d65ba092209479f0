"""Parsed names in the form in which they are compared."""

import polars as pl

from bibclust.names.columns import by_distinct, spaces, unspaced, where, word
from bibclust.names.parsing import PARTICLE


def match_keys(names: pl.DataFrame) -> pl.DataFrame:
    """The parts of parsed names, with "oe" as "o" and so on.

    `whole` is the surname without spaces, `core` its words without particles and `head` the first
    of those. The other columns are `suffix` and those of `given_keys`.
    """
    givens = by_distinct(names["given"], lambda rows: given_keys(_plain_given(rows)))
    surnames = names.select("given", whole="surname", core="surname", head="surname")
    surnames = where(surnames, pl.col("core").str.contains("[aou]e| "), _reduced)
    return pl.DataFrame([*givens, *surnames.drop("given"), names["suffix"]])


def given_keys(names: pl.DataFrame) -> pl.DataFrame:
    """All `given` names, the `first` of them with its `first_length`, and how many `middles`."""
    given, first = pl.col("given"), pl.col("first")
    return names.select(given, first=word(given, 0), middles=spaces(given)).with_columns(
        first_length=first.str.len_chars()
    )


def without_umlauts(text: pl.Expr) -> pl.Expr:
    # "Xue" and "Yue" are syllables of Chinese names, and no umlauts.
    return text.str.replace_all(r"(^[aou]|[^xyq][aou])e([a-z])", "$1$2")


def paired(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    """One number for two values. Joins on it are several times faster, and as safe as `intern`."""
    return one.hash() ^ other.hash(1)


def _plain_given(rows: pl.DataFrame) -> pl.DataFrame:
    given = without_umlauts(pl.col("given"))
    return rows.select(given.str.replace_all(r" (?:de|del|la|las|los|da|das|do|dos)\b", ""))


def _reduced(rows: pl.DataFrame) -> pl.DataFrame:
    core = pl.col("core")
    bare = core.str.replace_all(rf"\b(?:{PARTICLE} )+", "")
    return (
        rows.with_columns(without_umlauts(core))
        .select(whole=unspaced(core), core=pl.when(given="").then(core).otherwise(bare))
        .with_columns(head=word(core, 0))
    )
