"""Reading the names in references, and folding the forms of one name together."""

import polars as pl

from bibclust.ingest.authors.disambiguation import Bylines
from bibclust.ingest.interning import intern
from bibclust.names import parse
from bibclust.names.columns import by_distinct
from bibclust.names.keys import given_keys, match_keys, paired
from bibclust.names.parsing import PARTICLE


def labelled(works: pl.DataFrame, bylines: Bylines) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The works that name somebody, with one `label_id` for the forms of one name.

    A form that leaves something out takes it from the fuller forms, if those agree. The second
    table has the match keys of each `label_id`.
    """
    spelling, spellings = intern(works["name"])
    keys = match_keys(parse(_surname_first(spellings, bylines)))
    parts = by_distinct(keys["given"], _given_parts).with_columns(keys["whole"])
    stem = paired(pl.col("whole"), pl.col("initial"))
    parts = _filled(parts, "middle", stem)
    parts = _filled(parts, "full", stem ^ pl.col("middle").hash(2))
    first = pl.coalesce("full", "initial")
    parts = parts.select(
        "whole", given=pl.concat_str(first, "middle", separator=" ", ignore_nulls=True)
    )
    label_ids, labels = intern(parts["whole"] + ", " + parts["given"])
    rows = pl.Series(label_ids).arg_unique()
    names = by_distinct(parts["given"].gather(rows), given_keys).with_columns(
        *keys.select("whole", "core", "head")[rows], suffix=pl.lit(None, pl.String)
    )
    works = works.with_columns(label_id=pl.Series(label_ids[spelling], dtype=pl.UInt32))
    return works.filter(labels.is_not_null().gather(works["label_id"])), names


def _given_parts(rows: pl.DataFrame) -> pl.DataFrame:
    """The first name's `initial`, that name if it is `full`, and the `middle` initials."""
    first, others = pl.col("given").str.splitn(" ", 2).struct, pl.col("others")
    return rows.select(first.rename_fields(["first", "others"]).struct.unnest()).select(
        initial=pl.col("first").str.head(1),
        full=pl.when(pl.col("first").str.len_chars() > 1).then("first"),
        middle=others.str.replace_all(r"([^ ])[^ ]+", "$1"),
    )


def _filled(parts: pl.DataFrame, column: str, within: pl.Expr) -> pl.DataFrame:
    """Fill in `column` where the rows that are alike `within` have just one value."""
    parts = parts.with_columns(group=within)
    sole = parts.select("group", column).drop_nulls().unique().unique("group", keep="none")
    found = parts.select("group").join(sole, on="group", how="left", maintain_order="left")
    return parts.with_columns(pl.col(column).fill_null(found[column]))


def _surname_first(spellings: pl.Series, bylines: Bylines) -> pl.Series:
    """Put a comma into "Hodder Ian" and "Binford Lewis R.", as references write them.

    The records' bylines show which words are surnames and which are given names. Where they show
    nothing, a name follows the majority.
    """
    shape = rf"^((?:(?i:{PARTICLE}) )*[^ ,.]*\p{{Ll}}) (\p{{Lu}}\p{{Ll}}+\b)([^,]*)$"
    rows = spellings.str.contains(shape).arg_true()
    parts = spellings.gather(rows).str.extract_groups(shape).struct.unnest()
    names = bylines.names.select("surname", first=pl.col("given").str.splitn(" ", 2).struct[0])

    def givenness(column: str) -> pl.Expr:
        word = pl.col(column).str.to_lowercase()
        as_given, as_surname = (word.is_in(names[part].implode()) for part in ("first", "surname"))
        return as_given.cast(int) - as_surname.cast(int)

    lean = givenness("2") - givenness("1")
    has_initials = pl.col("3").str.contains(r"\p{Lu}\.?$")
    is_turned = (
        pl.when(has_initials).then(givenness("2") > 0).otherwise(2 * lean + lean.sum().sign() >= 0)
    )
    turned = parts.with_columns(row=rows).filter(is_turned)
    return spellings.clone().scatter(turned["row"], turned["1"] + ", " + turned["2"] + turned["3"])
