"""How strongly two compatible names suggest one person, before any other evidence.

The odds are the chance that any two bylines are by one person, over the chance that two people
would agree in what both names state. Frequencies come from the collection's own bylines.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from bibclust.ingest.interning import intern
from bibclust.names.columns import word
from bibclust.names.keys import paired
from bibclust.names.matching import matching_keys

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
    """The `share` of people who have each `surname` and each `first` name, by their hashes."""

    surnames: pl.DataFrame
    firsts: pl.DataFrame
    people: int

    @classmethod
    def of(cls, keys: pl.DataFrame) -> Self:
        """From the `match_keys` of distinct names. Forms of one name do not make it common."""
        head, first, is_full = pl.col("head"), pl.col("first"), pl.col("is_full")
        names = keys.select(
            surname=head.hash(),
            first=first.hash(),
            stem=paired(head, first.str.head(1)),
            is_full=pl.col("first_length") > 1,
        )
        names = names.filter(~is_full | paired(pl.col("surname"), first).is_first_distinct())
        stems = names.group_by("stem").agg(pl.col("surname").first(), pl.len(), is_full.sum())
        bearers = pl.max_horizontal(is_full, (pl.col("len") - is_full) / 2, 1)
        surnames = stems.with_columns(bearers=bearers).group_by("surname").agg(pl.sum("bearers"))
        people = max(int(surnames["bearers"].sum()), _LEAST_PEOPLE)
        spelt = names.select("first").filter(names["is_full"])
        return cls(
            surnames.select("surname", share=(pl.col("bearers") - 1) / people),
            spelt.group_by("first").agg(share=(pl.len() - 1) / max(len(spelt), _LEAST_PEOPLE / 4)),
            people,
        )

    def log_odds(self, pairs: pl.DataFrame) -> pl.Series:
        """For each row of `names.matches`."""

        def share(column: str, shares: pl.DataFrame) -> pl.Expr:
            return pl.col(column).replace_strict(shares[column], shares["share"], default=0.0)

        common = pl.DataFrame(
            {"surname": pl.Series(list(_COMMON)).hash(), "share": _COMMON.values()}
        )
        pairs = pairs.with_columns(
            surname=share("surname", self.surnames) + _RARE_SURNAME,
            known=share("surname", common),
            first=share("first", self.firsts) + _RARE_GIVEN,
        )
        # A small collection cannot show that "Wei" and "John" are common beside such surnames.
        is_usual = (pl.col("known") > 0) & (pl.col("first_length") <= 4)
        spelt = pl.max_horizontal("first", is_usual * _USUAL_GIVEN)
        first = pl.when("is_initial").then(_INITIAL).otherwise(spelt)
        odds = (
            (_SAME_PERSON / self.people / pl.max_horizontal("surname", "known") / first).log()
            + pl.col("more_surnames") * _MORE_SURNAMES
            + pl.col("more_given") * _MORE_GIVEN
            + ~pl.col("is_same") * _UNEQUAL
            + pl.col("is_recut") * _RECUT
            + pl.col("is_nickname") * _NICKNAME
        )
        return pairs.lazy().select(odds.cast(pl.Float32)).collect().to_series()


def pair_odds(keys: pl.DataFrame, frequencies: Frequencies) -> pl.DataFrame:
    """The `odds` of each `left` and `right` name that may be one person, in order."""
    pairs = matching_keys(keys, keys)
    pairs = pairs.select("left", "right", odds=frequencies.log_odds(pairs))
    place = pl.col("left").cast(pl.Int64) * 2**32 + pl.col("right")
    pairs = pairs.with_columns(pl.col("odds") - _doubts(pairs, keys), place=place)
    slips = _slips(keys).with_columns(odds=pl.lit(_SLIP, pl.Float32), place=place)
    slips = slips.unique("place").sort("place")
    known, found = pairs["place"], slips["place"]
    is_new = known.search_sorted(found, "left") == known.search_sorted(found, "right")
    return pairs.merge_sorted(slips.filter(is_new), "place").drop("place")


def _doubts(pairs: pl.DataFrame, keys: pl.DataFrame) -> pl.Series:
    """What the `odds` of "Quill, E." with "Quill, Eva" lose to its rival "Quill, Egon"."""
    left, right, odds = (column.to_numpy() for column in pairs)
    lengths = keys["first_length"].clip(0, 2).cast(pl.Int8).to_numpy()
    rows = np.flatnonzero(lengths[left] * lengths[right] == 2)
    left, right, is_forward = left[rows], right[rows], lengths[left[rows]] == 1
    short, full = np.where(is_forward, left, right), np.where(is_forward, right, left)
    stems, _ = intern(keys["first"].str.head(3))
    rival, rivals = intern(pl.Series(short.astype(np.int64) << 32 | stems[full]))
    chances = np.zeros(len(rivals))
    np.maximum.at(chances, rival[is_forward], np.exp(odds[rows[is_forward]], dtype=np.float64))
    owners = rivals.to_numpy() >> 32
    doubts = np.zeros(pairs.height, np.float32)
    doubts[rows] = np.log1p(np.bincount(owners, chances)[owners] - chances)[rival]
    return pl.Series(doubts)


def _slips(keys: pl.DataFrame) -> pl.DataFrame:
    """Pairs that only evidence can join: names swapped, left out or mistyped."""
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
    slips = readings.join(spelt, on="key", how="semi", maintain_order="left")
    slips = slips.unique("key", keep="first").join(spelt, on="key").drop("key")
    slips = pl.concat([slips, _mistyped(names)])
    return pl.concat([slips, slips.select(left="right", right="left")])


def _mistyped(names: pl.DataFrame) -> pl.DataFrame:
    """Neighbours in the alphabet that share one part, and differ by a letter inside the other.

    A last vowel does not count (Daniel and Daniela), and nor do common surnames, whose bearers
    are often colleagues with similar names.
    """
    names = names.select("right", "head", "first", "whole").filter(
        names["first_length"] > 2, ~pl.col("head").is_in(list(_COMMON))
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
