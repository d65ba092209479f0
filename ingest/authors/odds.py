"""How strongly two compatible names suggest one person, before any other evidence.

The odds are the chance that any two bylines are by one person, over the chance that two people
would agree in what both names state. Frequencies come from the collection's own bylines.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
import polars as pl

from bibclust.core.arrays import packed
from bibclust.ingest.authors.misspellings import misspelt_pairs
from bibclust.ingest.interning import intern
from bibclust.names.keys import paired
from bibclust.names.matching import matching_keys

_LEAST_PEOPLE = 4000  # a small collection is drawn from a field of at least so many
_RARE_SURNAME, _RARE_GIVEN, _USUAL_GIVEN = 3e-5, 3e-4, 0.01
_INITIAL = 0.08  # the chance that two people share a first initial
_SAME_PERSON = 1.5
# What each feature of a pair adds to the log odds.
_MORE_SURNAMES, _MORE_GIVEN, _UNEQUAL, _RECUT, _NICKNAME = 5.5, 2.2, -2.5, -3.5, -2.0
_MISSPELT = -3.0  # the log odds of names that agree only if one of them was written wrongly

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
    misspelt = misspelt_pairs(keys, list(_COMMON)).with_columns(
        odds=pl.lit(_MISSPELT, pl.Float32), place=place
    )
    misspelt = misspelt.unique("place").sort("place")
    known, found = pairs["place"], misspelt["place"]
    is_new = known.search_sorted(found, "left") == known.search_sorted(found, "right")
    return pairs.merge_sorted(misspelt.filter(is_new), "place").drop("place")


def _doubts(pairs: pl.DataFrame, keys: pl.DataFrame) -> pl.Series:
    """What the `odds` of "Quill, E." with "Quill, Eva" lose to its rival "Quill, Egon"."""
    left, right, odds = (column.to_numpy() for column in pairs)
    lengths = keys["first_length"].clip(0, 2).cast(pl.Int8).to_numpy()
    rows = np.flatnonzero(lengths[left] * lengths[right] == 2)
    left, right, is_forward = left[rows], right[rows], lengths[left[rows]] == 1
    short, full = np.where(is_forward, left, right), np.where(is_forward, right, left)
    stems, _ = intern(keys["first"].str.head(3))
    rival, rivals = intern(pl.Series(packed(short, stems[full])))
    chances = np.zeros(len(rivals))
    np.maximum.at(chances, rival[is_forward], np.exp(odds[rows[is_forward]], dtype=np.float64))
    owners = rivals.to_numpy() >> 32
    doubts = np.zeros(pairs.height, np.float32)
    doubts[rows] = np.log1p(np.bincount(owners, chances)[owners] - chances)[rival]
    return pl.Series(doubts)
