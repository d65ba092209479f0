"""How strongly two compatible names suggest one person, before any other evidence.

The odds are the chance that any two bylines are by one person, over the chance that two people
would agree in what both names state. Frequencies come from the collection's own bylines.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

_LEAST_PEOPLE = 4000  # a small collection is drawn from a field of at least so many
_RARE_SURNAME, _RARE_GIVEN, _USUAL_GIVEN = 3e-5, 3e-4, 0.01
_INITIAL = 0.08  # the chance that two people share a first initial
_SAME_PERSON = 1.5
# What each feature of a pair adds to the log odds.
_MORE_SURNAMES, _MORE_GIVEN, _UNEQUAL, _RECUT, _NICKNAME = 5.5, 2.2, -2.5, -3.5, -2.0
_SLIP = -3.0  # the log odds of names that agree only if one of them was written wrongly
_MISTYPED_FORMS = 4  # of the names that have a word, so many are paired with its misprint

_COMMON = {
    surname: float(line.split()[0])
    for line in files(__package__).joinpath("common_surnames.txt").read_text("utf-8").splitlines()
    for surname in line.split()[1:]
}


@dataclass(frozen=True)
class Frequencies:
    surnames: pl.DataFrame
    firsts: pl.DataFrame
    people: int

    @classmethod
    def of(cls, keys: pl.DataFrame) -> Self:
        """From the `match_keys` of distinct names. Forms of one name do not make it common."""
        first = pl.col("first")
        names = keys.select("first", "given", surname="head").with_columns(
            initial=first.str.head(1), is_full=first.str.len_chars() > 1
        )
        by_initial = names.group_by("surname", "initial").agg(
            full=first.filter("is_full").n_unique(), short=(~pl.col("is_full")).sum()
        )
        bearers = by_initial.group_by("surname").agg(
            bearers=pl.max_horizontal("full", pl.col("short") / 2, 1).sum()
        )
        firsts = names.filter("is_full").select("first", "surname").unique()
        shares = firsts.group_by("first").agg(
            first_share=(pl.len() - 1) / max(firsts.height, _LEAST_PEOPLE / 4)
        )
        return cls(bearers, shares, max(int(bearers["bearers"].sum()), _LEAST_PEOPLE))

    def log_odds(self, pairs: pl.DataFrame) -> pl.Series:
        """For each row of `names.matches`."""
        pairs = pairs.join(self.surnames, on="surname", how="left", maintain_order="left")
        pairs = pairs.join(self.firsts, on="first", how="left", maintain_order="left")
        surname = pl.max_horizontal(
            (pl.col("bearers").fill_null(1) - 1) / self.people + _RARE_SURNAME,
            pl.col("surname").replace_strict(_COMMON, default=0.0),
        )
        # A small collection cannot show that "Wei" and "John" are common beside such surnames.
        is_usual = pl.col("surname").is_in(list(_COMMON)) & (pl.col("first").str.len_chars() <= 4)
        least = pl.when(is_usual).then(_USUAL_GIVEN).otherwise(_RARE_GIVEN)
        is_initial = pl.col("first").str.contains(r"^\p{Ll}$")
        first = (
            pl.when(is_initial)
            .then(_INITIAL)
            .otherwise(pl.max_horizontal(pl.col("first_share") + _RARE_GIVEN, least))
        )
        odds = (
            (_SAME_PERSON / self.people / surname / first).log()
            + pl.col("more_surnames") * _MORE_SURNAMES
            + pl.col("more_given") * _MORE_GIVEN
            + (~pl.col("is_same")).cast(int) * _UNEQUAL
            + pl.col("is_recut").cast(int) * _RECUT
            + pl.col("is_nickname").cast(int) * _NICKNAME
        )
        return pairs.select(odds.cast(pl.Float32)).to_series()


def doubting_contested(pairs: pl.DataFrame, firsts: pl.Series) -> pl.DataFrame:
    """Lower the `odds` of "Quill, E." with "Quill, Eva" by those of its rival "Quill, Egon"."""
    lengths = firsts.str.len_chars()
    short, full = lengths.gather(pairs["left"]) == 1, lengths.gather(pairs["right"]) > 1
    expansions = pairs.with_columns(stem=firsts.gather(pairs["right"]).str.head(3))
    expansions = expansions.filter(short & full)
    chance = pl.col("odds").cast(pl.Float64).exp()
    rivals = expansions.group_by("left", "stem").agg(pl.col("odds").max()).sort("left", "stem")
    rivals = rivals.select("left", "stem", doubt=(chance.sum().over("left") - chance).log1p())
    doubts = expansions.join(rivals, on=["left", "stem"]).select("left", "right", "doubt")
    doubts = pl.concat([doubts, doubts.select(left="right", right="left", doubt="doubt")])
    doubt = pairs.join(doubts, on=["left", "right"], how="left", maintain_order="left")["doubt"]
    return pairs.with_columns(pl.col("odds") - doubt.fill_null(0).cast(pl.Float32))


def with_slips(pairs: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    """Add pairs that only evidence can join: names swapped, left out or mistyped."""
    names = keys.with_row_index("right").with_columns(
        second=pl.col("given").str.split_exact(" ", 1).struct[1]
    )
    spelt = names.filter(pl.col("first").str.len_chars() > 1).select("right", "head", "first")
    readings = pl.concat(
        [
            names.select(left="right", head="first", first="head"),
            names.select(left="right", head="second", first="head").drop_nulls(),
            names.select(left="right", head="head", first="second").drop_nulls(),
        ]
    )
    slips = readings.unique(["head", "first"], keep="first").join(spelt, on=["head", "first"])
    slips = pl.concat([slips.select("left", "right"), _mistyped(names)])
    slips = pl.concat([slips, slips.select(left="right", right="left")]).unique()
    slips = slips.join(pairs, on=["left", "right"], how="anti")
    return pairs.vstack(slips.with_columns(is_same=False, odds=pl.lit(_SLIP, pl.Float32)))


def _mistyped(names: pl.DataFrame) -> pl.DataFrame:
    """Neighbours in the alphabet that share one part, and differ by a letter inside the other.

    A last vowel does not count (Daniel and Daniela), and nor do common surnames, whose bearers
    are often colleagues with similar names.
    """
    names = names.filter(pl.col("first").str.len_chars() > 2, ~pl.col("head").is_in(list(_COMMON)))
    found = []
    for same, other in [("head", "first"), ("first", "whole")]:
        # Sorting by both ends of the word leaves few strangers between a name and its misprint.
        word, last = pl.col(other), pl.col(other).str.tail(1)
        vowel = pl.when(last.is_in(list("aeiouy"))).then(last)
        ends = pl.concat_str(same, word.str.head(1), vowel, ignore_nulls=True).hash()
        near = names.filter(word.str.len_chars() > 5).select("right", word=word, ends=ends)
        forms = near.filter(pl.col("ends").is_duplicated()).group_by("ends", "word")
        near = forms.agg(pl.col("right").head(_MISTYPED_FORMS)).sort("ends", "word")
        near = near.with_columns(left=pl.col("right").shift(), before=pl.col("word").shift())
        near = near.filter(pl.col("ends") == pl.col("ends").shift())
        distances = cpdist(near["word"].to_list(), near["before"].to_list(), scorer=OSA.distance)
        found.append(near.filter(distances == 1).select("left", "right"))
    return pl.concat(found).explode("left").explode("right").drop_nulls()
