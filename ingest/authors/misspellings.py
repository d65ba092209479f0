"""Pairs of names that only evidence can join: swapped, left out or mistyped."""

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from bibclust.names.columns import word
from bibclust.names.keys import paired

_MISTYPED_FORMS = 4  # of the names that have a word, so many are paired with its misprint


def misspelt_pairs(keys: pl.DataFrame, common: list[str]) -> pl.DataFrame:
    """The `left` and `right` rows of match keys, both ways round. `common` are surnames."""
    names = keys.with_row_index("right")
    head, first, second = pl.col("head"), pl.col("first"), word(pl.col("given"), 1)
    longer = names.filter(pl.col("middles") > 0)
    readings = pl.concat(
        [
            names.select(left="right", key=paired(first, head)),
            longer.select(left="right", key=paired(second, head)),
            longer.select(left="right", key=paired(head, second)),
        ]
    )
    spelt = names.select("right", key=paired(head, first)).filter(names["first_length"] > 1)
    misspelt = readings.join(spelt, on="key", how="semi", maintain_order="left")
    misspelt = misspelt.unique("key", keep="first").join(spelt, on="key").drop("key")
    misspelt = pl.concat([misspelt, _mistyped(names, common)])
    return pl.concat([misspelt, misspelt.select(left="right", right="left")])


def _mistyped(names: pl.DataFrame, common: list[str]) -> pl.DataFrame:
    """Neighbours in the alphabet that share one part, and differ by a letter inside the other.

    A last vowel does not count (Daniel and Daniela), and nor do common surnames, whose bearers
    are often colleagues with similar names.
    """
    names = names.select("right", "head", "first", "whole").filter(
        names["first_length"] > 2, ~pl.col("head").is_in(common)
    )
    found = []
    for same, other in [("head", "first"), ("first", "whole")]:
        # Sorting by both ends of the word leaves few strangers between a name and its misprint.
        text, last = pl.col(other), pl.col(other).str.tail(1)
        vowel = pl.when(last.is_in(list("aeiouy"))).then(last).otherwise(pl.lit(""))
        ends = paired(pl.col(same), text.str.head(1)) ^ vowel.hash(2)
        near = names.filter(text.str.len_chars() > 5).select("right", word=text, ends=ends)
        forms = near.filter(pl.col("ends").is_duplicated()).group_by("ends", "word")
        near = forms.agg(pl.col("right").head(_MISTYPED_FORMS)).sort("ends", "word")
        near = near.with_columns(left=pl.col("right").shift(), before=pl.col("word").shift())
        near = near.filter(pl.col("ends") == pl.col("ends").shift())
        distances = cpdist(near["word"].to_list(), near["before"].to_list(), scorer=OSA.distance)
        found.append(near.filter(distances == 1).select("left", "right"))
    return pl.concat(found).explode("left").explode("right").drop_nulls()
