"""The reduced forms in which titles, sources, names and page numbers are compared."""

import polars as pl

from bibclust.text import fold

_PARTICLES = (
    "van|von|de|den|der|del|della|di|da|do|dos|das|du|la|le|el|al|ter|ten|st|mc|mac|o|d|ben|bin"
)
_NOBODY = ["", "anonymous", "anon", "no author name available", "no author", "unknown"]


def plain_words(text: pl.Expr) -> pl.Expr:
    """Folded words with one space between them; null if there is none."""
    spaced = fold(text).str.replace_all(r"</?[a-z]{1,6}>|&amp;|['’`]", "")
    # Most gaps are one space already, and leaving those alone halves the time.
    gap = r"[^\p{L}\p{N} ][^\p{L}\p{N}]*| [^\p{L}\p{N}]+"
    words = spaced.str.replace_all(gap, " ").str.strip_chars(" ")
    return pl.when(words != "").then(words)


def name_words(name: pl.Expr) -> pl.Expr:
    """A name that is written surname first, with particles joined on: "vandenbussche j"."""
    words = plain_words(name).str.replace(
        rf"^({_PARTICLES}) (?:({_PARTICLES}) )?([a-z]{{3}})", "${1}${2}${3}"
    )
    return pl.when(~words.is_in(_NOBODY)).then(words)


def surname_first(name: pl.Expr) -> pl.Expr:
    """Turn "Jan van den Berg" into "van den Berg, Jan", and leave "Berg, Jan" and "Berg J."."""
    is_in_order = name.str.contains(r",| (?:\p{Lu}{1,3}|(?:\p{Lu}\.[ -]?)+\p{Lu}?)$")
    turned = name.str.replace(rf"^(.+?) ((?:(?:{_PARTICLES}) )*[^ ]+)$", "${2}, ${1}")
    return pl.when(is_in_order).then(name).otherwise(turned)


def first_word(words: pl.Expr) -> pl.Expr:
    return words.str.splitn(" ", 2).struct.field("field_0")


def number(text: pl.Expr) -> pl.Expr:
    """The first number in a volume or page, since databases differ on "e123", "S12" and "12A"."""
    return text.str.extract("[1-9][0-9]{0,8}", 0).cast(pl.Int32)
