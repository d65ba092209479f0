"""Finding the pairs of names that can mean one person, without trying all pairs."""

from importlib.resources import files

import numpy as np
import polars as pl

from bibclust.core.arrays import LOW, distinct, packed
from bibclust.names.columns import unspaced
from bibclust.names.comparing import agreeing
from bibclust.names.keys import match_keys, without_umlauts
from bibclust.names.parsing import UNSPACED

_MOST_FORMS = 64  # of one surname and first name, the shortest so many may abbreviate the others
_LONGEST_BEGINNING = 7
_SYLLABLE = "^(?:[zcs]h|[b-df-hj-np-tw-z])[aeiou]{1,3}(?:ng?)?$"
_NICKNAMES = [
    (short, line.split()[0])
    for line in files(__package__).joinpath("nicknames.txt").read_text("utf-8").splitlines()
    for short in line.split()[1:]
]


def matches(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """The pairs of parsed names that can mean one person, by row numbers `left` and `right`.

    Given names may be shortened or, after the first, left out. A surname may lack its particles or
    one of two parts, or be cut in the wrong place. A bare surname matches only itself.

    `is_same` marks names that differ at most in spacing and umlauts. What both names state is in
    the hashes `surname` (one word) and `first` (a name, or an initial if `is_initial`), that one's
    `first_length`, and the counts `more_surnames` and `more_given`. `is_reshaped` marks unequal
    surnames, `is_recut` those that also begin with different words, and `is_nickname` unequal
    first names. Pairs are in order.
    """
    keys = match_keys(left)
    return matching_keys(keys, keys if right is left else match_keys(right))


def matching_keys(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """`matches`, for names whose `match_keys` are at hand."""
    ours = _entries(left)
    if right is left:
        pairs = other_way = _candidates(ours, ours)
    else:
        theirs = _sharing_a_word(_entries(right), ours)
        ours = _sharing_a_word(ours, theirs)
        pairs, other_way = _candidates(ours, theirs), _candidates(theirs, ours)
    both = [packed(pairs["left"], pairs["right"]), packed(other_way["right"], other_way["left"])]
    found = distinct(np.concatenate(both))
    ends = pl.DataFrame({"left": found >> 32, "right": found & LOW}).cast(pl.UInt32)
    return agreeing(ends, left, right)


def _sharing_a_word(entries: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return entries.filter(pl.col("word").is_in(others["word"].implode()))


def _entries(names: pl.DataFrame) -> pl.DataFrame:
    """Each name under the hash of every `word` that may be its surname."""
    names = names.with_row_index("row").drop_nulls("whole")
    given, core, word = pl.col("given"), pl.col("core"), pl.col("word")
    # More letters than single initials would take mean a middle name that is spelt out.
    has_middle_name = given.str.len_bytes() > pl.col("first_length") + 2 * pl.col("middles")
    several = names.filter(given != "", (core != pl.col("whole")) | has_middle_name)
    words = pl.concat_list(core.str.split(" "), given.str.split(" ").list.slice(1))
    kept = "row", "first", "given", "middles"
    others = several.select(*kept, word=words).explode("word").filter(word.str.len_chars() > 1)
    entries = pl.concat([names.select(*kept, word="whole"), others]).with_columns(word.hash())
    # "Xiao-Ming" is also listed as "Xiaoming".
    hyphenated = entries.filter(pl.col("middles") > 0).filter(
        pl.col("first").str.contains(_SYLLABLE), given.str.contains(" ..")
    )
    return pl.concat([entries, hyphenated.with_columns(first=unspaced(given))]).drop("middles")


def _candidates(ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """Pairs with a surname word in common, where the left first name may stand for the right."""
    word, first = pl.col("word"), pl.col("first")
    forms = _short_forms(theirs["first"].unique(), ours["first"].unique()).select(pl.all().hash(1))
    ours = ours.select("word", "given", left="row", key=word ^ first.hash(1))
    surplus = _surplus(ours)
    shortened = theirs.select("word", first.hash(1), right="row").join(forms, on="first")
    found = shortened.select("right", key=word ^ pl.col("short")).join(
        ours.join(surplus, on=["left", "word"], how="anti").select("left", "key"), on="key"
    )
    equal = surplus.join(
        _sharing_a_word(theirs, surplus).rename({"row": "right"}), on=["word", "given"]
    )
    return pl.concat(part.select("left", "right") for part in (found, equal))


def _surplus(entries: pl.DataFrame) -> pl.DataFrame:
    """The entries past the `_MOST_FORMS` shortest of their `key`."""
    keys = np.sort(entries["key"].to_numpy())
    crowded = pl.Series(keys[_MOST_FORMS:][keys[_MOST_FORMS:] == keys[:-_MOST_FORMS]]).unique()
    length = pl.col("given").str.len_bytes().alias("length")
    place = pl.struct(length, "given").rank("dense").over("key")
    return entries.filter(pl.col("key").is_in(crowded.implode())).filter(place > _MOST_FORMS)


def _short_forms(firsts: pl.Series, shorts: pl.Series) -> pl.DataFrame:
    """Each `first` name with those of `shorts` that are itself, its beginning or a nickname."""
    first, short = pl.col("first"), pl.col("short")
    table, is_used = firsts.to_frame("first"), short.is_in(shorts.implode())
    lengths = range(1, _LONGEST_BEGINNING + 1)
    beginnings = pl.concat(table.with_columns(short=first.str.head(n)) for n in lengths)
    beginnings = beginnings.filter(short != first).filter(is_used)
    # "Jian" and "Daniel" are names of their own, and not short for "Jianbo" and "Daniela".
    rest = first.str.strip_prefix(short)
    is_own = short.str.contains(_SYLLABLE) & rest.str.contains(_SYLLABLE)
    is_own |= (short.str.len_chars() > 1) & rest.is_in(["a", "e"])
    is_own |= first.str.normalize("NFC").str.contains(UNSPACED)
    nicknames = pl.DataFrame(_NICKNAMES, schema=["short", "first"], orient="row")
    return pl.concat(
        [
            table.with_columns(short=first),
            beginnings.filter(~is_own),
            nicknames.select(without_umlauts(first), "short"),
        ]
    )
