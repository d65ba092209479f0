"""The reduced forms in which titles, sources, names and page numbers are compared."""

import polars as pl

from bibclust import names
from bibclust.text import fold

_PARTICLES = (
    "van|von|de|den|der|del|della|di|da|do|dos|das|du|la|le|el|al|ter|ten|st|mc|mac|o|d|ben|bin"
)
ROMAN = {
    tens + units: 10 * ten + unit
    for ten, tens in enumerate(["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"])
    for unit, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
    if ten or unit
}
_NOBODY = "^(?:anon|anonymous|no author(?: name available)?|unknown)$"


def plain_words(text: pl.Expr) -> pl.Expr:
    """Folded words with one space between them; null if there is none."""
    has_accents = text.str.len_bytes() > text.str.len_chars()
    folded = pl.coalesce(fold(pl.when(has_accents).then(text)), text.str.to_lowercase())
    bare = folded.str.replace_all(r"</?[a-z]{1,6}>|&amp;|['’`]", "")
    # Most gaps are one space already, and leaving those alone halves the time.
    gap = r"[^\p{L}\p{N} ][^\p{L}\p{N}]*| [^\p{L}\p{N}]+"
    return bare.str.replace_all(gap, " ").str.strip_chars(" ").replace("", None)


def name_words(name: pl.Expr) -> pl.Expr:
    """A name that is written surname first, with particles joined on: "vandenbussche j"."""
    particles = rf"^({_PARTICLES}) (?:({_PARTICLES}) )?([a-z]{{3}})"
    words = plain_words(name).str.replace(particles, "${1}${2}${3}")
    # "Boerger" is "Börger", but "Xue" is not "Xu".
    plain = words.str.replace("([aou])e([b-df-hj-np-tv-z])", "${1}${2}")
    return plain.str.replace(_NOBODY, "").replace("", None)


def surname_first(written: pl.Series) -> pl.Series:
    """Names with the surname in front. Those with a comma have it there already."""
    rows = (~written.str.contains(",", literal=True)).arg_true()
    if rows.is_empty():
        return written
    turned = names.parse(written[rows]).select(pl.format("{}, {}", "surname", "given"))
    return written.clone().scatter(rows, turned.to_series())


def first_word(words: pl.Expr) -> pl.Expr:
    return words.str.splitn(" ", 2).struct.field("field_0")


def number(text: pl.Expr) -> pl.Expr:
    """The first number in a volume or issue, which may be written "12A", "Suppl 12" or "12-13"."""
    return text.str.extract("[1-9][0-9]{0,8}", 0).cast(pl.Int32)


def volume_number(text: pl.Expr) -> pl.Expr:
    """Where proceedings have no volume, Scopus makes one up, such as "2021-April"."""
    stated = pl.when(~text.str.contains("^[0-9]{4}-[A-Z]")).then(number(text))
    return stated.fill_null(text.replace_strict(ROMAN, default=None, return_dtype=pl.Int32))


def page_number(text: pl.Expr) -> pl.Expr:
    """The digits of a page or article number, since databases differ on "e123" and "S12"."""
    return number(text.str.replace_all("[-–].*|[^0-9]+", "").str.tail(9))
