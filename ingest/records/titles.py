"""How two titles differ: by a typing error, by their wording, or in what tells two works apart."""

import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import cpdist

from bibclust.ingest.match_keys import ROMAN, plain_words


class Titles(IntEnum):
    EQUAL = 0
    ALIKE = 1  # but for typing errors, small words or a missing subtitle
    EXTENDED = 2  # one has further words, another order, or what may be a typing error
    REWORDED = 3
    UNRELATED = 4
    NOTICE = 5  # one is a correction, comment or reply to the other
    NUMBERED = 6  # parts I and II, vitamins D and K, the surveys of 2010 and 2011


class _Change(NamedTuple):
    """Words of one title, and those in their place in another."""

    old: list[str]
    new: list[str]
    is_at_edge: bool


RELATED = 0.6
"""The similarity from which two titles are compared word by word."""

LONG_TITLE = 25
"""Bytes from which a title is unlikely to recur by chance."""

_SUBTITLE_WORDS = 12  # the most that a subtitle usually has
_SMALL_WORDS = {"a", "an", "the", "of", "and", "in", "on", "for", "to", "s", "part", "pt"}
_COUNTING = [
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "一 二 三 四 五 六 七 八 九 十",
]
_GREEK = {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(945, 970)}
_NOTICES = {
    "erratum": "erratum errata corrigendum corrigenda correction corrections",
    "reply": "reply replies response rejoinder",
    "comment": "comment comments commentary discussion",
    "addendum": "addendum addenda",
    "retraction": "retraction",
}
_SPELLINGS = {
    **{word: str(number) for words in _COUNTING for number, word in enumerate(words.split(), 1)},
    **{numeral.lower(): str(number) for numeral, number in ROMAN.items()},
    **{word: notice for notice, words in _NOTICES.items() for word in words.split()},
    **_GREEK,
    "lambda": "lamda",  # as Unicode spells it
}
_LETTERS = {*"abcdefghijklmnopqrstuvwxyz上中下", *_GREEK.values()}
# A number without its ordinal ending, a Chinese or Japanese character, or a run of letters.
_WORD = re.compile(r"(\d+)(?:(?:st|nd|rd|th)\b)?|([\u3040-\u9fff]|[^\d \u3040-\u9fff]+)")

_ENGLISH = r"\b(?:the|of|and|for|with|on|from|to)\b"
_NOT_ENGLISH = (
    r"\b(?:de|del|la|las|los|el|en|y|le|les|des|du|et|der|die|das|und|von|im|zur|di|il|della|da"
    r"|do|dos|em|het|van|och|og|dan|ve|na|w|z)\b"
)


def comparable(title: pl.Expr) -> dict[str, pl.Expr]:
    """A title's plain words, and what else its comparison needs."""
    # Scopus follows a title with its translation, and WoS marks retractions and corrections.
    remarks = r"(?i)^retracted(?: article)?: |;? \[[^\[\]]{20,}\]$| \(retracted article\..*"
    bare = title.str.replace_all(remarks, "").str.replace(r"(?i)^re: ", "reply: ")
    bare = bare.str.replace(r"(?i)\(vol \w+, .*\)$", "erratum")
    return {"title": plain_words(bare.str.head(400)), "written": bare}


def is_foreign(title: pl.Expr, written: pl.Expr) -> pl.Expr:
    """Whether a title is evidently not English, or is in the brackets of PubMed's translations."""
    has_signs = title.str.contains(_NOT_ENGLISH) | written.str.contains(r"[\p{L}--\p{ASCII}]")
    return has_signs & ~title.str.contains(_ENGLISH) | written.str.contains(r"^\[.*\]\.?$")


def similarity(one: pl.Series, other: pl.Series) -> pl.Series:
    """From 0 to 1, or null if either text is missing."""
    rows = (one != other).arg_true()
    scores = cpdist(one[rows].to_list(), other[rows].to_list(), scorer=Indel.normalized_similarity)
    return (one == other).cast(pl.Float64).scatter(rows, pl.Series(scores, dtype=pl.Float64))


def compared(pairs: pl.DataFrame) -> pl.Series:
    """How `title` and `title_right` differ, given their `similarity`; null if one is missing."""
    one, other = pl.col("title"), pl.col("title_right")
    is_related = (pl.col("similarity") >= RELATED) | _is_within(one, other) | _is_within(other, one)
    # Long series, whose titles differ in digits alone, are spared the slow comparison.
    is_series = one.str.replace_all("[0-9]", "0") == other.str.replace_all("[0-9]", "0")
    evident = (
        pl.when(one == other)
        .then(int(Titles.EQUAL))
        .when(is_series)
        .then(int(Titles.NUMBERED))
        .when(~is_related)
        .then(int(Titles.UNRELATED))
    )
    kinds = pairs.select(evident).to_series()
    rows = (kinds.is_null() & pairs["similarity"].is_not_null()).arg_true()
    is_longer = one.str.len_bytes() > other.str.len_bytes()
    longer = pl.when(is_longer).then("written").otherwise("written_right")
    parts = {
        "main": plain_words(longer.str.replace(r"(?:[:.?;(—–]| -).*", "")),
        "last": plain_words(longer.str.replace(r"^.*?(?::| [—–-]) ", "")),
    }
    texts = pairs[rows].select(one, other, **parts).fill_null("").rows()
    found = {text: int(_difference(*text)) for text in set(texts)}
    return kinds.scatter(rows, pl.Series([found[text] for text in texts], dtype=kinds.dtype))


def _is_within(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return whole.str.starts_with(part) | whole.str.ends_with(part)


def _difference(one: str, other: str, *parts: str) -> Titles:
    """`parts` are the longer title without its subtitle, and without a heading in front."""
    short, long = sorted([one, other], key=len)
    changes = _changes(short, long)
    if not changes:
        return Titles.ALIKE
    lost = Counter(word for change in changes for word in _telling(change.old))
    gained = Counter(word for change in changes for word in _telling(change.new))
    lost, gained = lost - gained, gained - lost
    has_other_numbers = any(map(str.isdigit, lost)) and any(map(str.isdigit, gained))
    if has_other_numbers or any(map(_swaps_labels, changes)):
        return Titles.NUMBERED
    at_edges = [words for old, new, is_at_edge in changes if is_at_edge for words in (old, new)]
    openings = set(map(_opening, at_edges)) & {*lost, *gained}
    if openings & _NOTICES.keys():
        return Titles.NOTICE
    rest = long.removeprefix(short) if long.startswith(short) else ""
    if any(map(_is_label, openings)) or " part " in rest:
        # One of a series, unless a footnote has run into the title.
        return Titles.EXTENDED if gained.total() > _SUBTITLE_WORDS else Titles.REWORDED
    is_part = any(not _changes(short, part) for part in parts)
    is_long = len(short.encode()) >= LONG_TITLE
    if (is_long and (is_part or rest.count(" ") > 2)) or (is_part and short.count(" ") >= 2):
        return Titles.ALIKE
    is_swap = lost and gained and not rest and not _may_be_mistyped(*map("".join, (lost, gained)))
    return Titles.REWORDED if is_swap else Titles.EXTENDED


def _changes(one: str, other: str) -> list[_Change]:
    if one.replace(" ", "") == other.replace(" ", ""):
        return []
    old, new = _words(one), _words(other)
    return [
        _Change(old[start:end], new[new_start:new_end], start == 0 or end == len(old))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal" and not _is_respelled(old[start:end], new[new_start:new_end])
    ]


def _swaps_labels(change: _Change) -> bool:
    old, new, _ = change
    return bool(old and new) and any(_are_rival_labels(old[end], new[end]) for end in (0, -1))


def _words(title: str) -> list[str]:
    found = (digits or letters for digits, letters in _WORD.findall(title))
    return [_SPELLINGS.get(word, word) for word in found]


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in _SMALL_WORDS]


def _opening(words: list[str]) -> str:
    """The word that says what an addition is, as in "Author's reply to"."""
    return next((w for w in _telling(words) if not w.startswith(("author", "publisher"))), "")


def _is_label(word: str) -> bool:
    return word.isdigit() or word in _LETTERS


def _are_rival_labels(one: str, other: str) -> bool:
    """Against a number, "a" is the article."""
    is_article = "a" in (one, other) and (one.isdigit() or other.isdigit())
    return _is_label(one) and _is_label(other) and not is_article


def _is_respelled(old: list[str], new: list[str]) -> bool:
    """Whether some words stand for others but for spaces, small words or one typing error."""
    if "".join(old) == "".join(new):
        return True
    if len(old) == len(new) == 1 and _are_rival_labels(old[0], new[0]):
        years = sorted([old[0], new[0]], key=len)  # as in 1990-95
        return list(map(len, years)) == [2, 4] and years[1].endswith(years[0])
    old, new = _telling(old), _telling(new)
    if any(map(_is_label, old + new)):
        return old == new
    if len(old) == len(new) and all(map(_is_mistyped, old, new)):
        return True
    return _is_mistyped("".join(old), "".join(new))


def _is_mistyped(one: str, other: str) -> bool:
    """Words that differ at the start are others: micro and macro, typical and atypical."""
    one, other = (word.replace("ph", "f") for word in (one, other))
    is_replacement = len(one) == len(other) and sorted(one) != sorted(other)
    start, least = (2, 5) if is_replacement else (1, 4)
    is_close = one[:start] == other[:start] and OSA.distance(one, other) == 1
    return one == other or (is_close and one.isascii() and max(len(one), len(other)) >= least)


def _may_be_mistyped(one: str, other: str) -> bool:
    """A looser test, for titles that an id or their pages vouch for."""
    length = min(len(one), len(other))
    edits = 2 if length >= 9 and one[:5] == other[:5] else 1
    return length >= 4 and OSA.distance(one, other) <= edits
