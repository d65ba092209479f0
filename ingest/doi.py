"""DOIs as they are written, and the one form in which they are compared."""

import polars as pl

_ESCAPES = {
    "%2f": "/",
    "%28": "(",
    "%29": ")",
    "%3a": ":",
    "%3b": ";",
    "%3c": "<",
    "%3e": ">",
    "%5b": "[",
    "%5d": "]",
    "&lt;": "<",
    "&gt;": ">",
    "\\_": "_",
    "\u2010": "-",
    "\u2013": "-",
}
# A closing bracket belongs to the DOI only if the DOI opened it.
_DOI = r"(10\.[0-9]{4,9}(?:\.[0-9]+)*/(?:\([^\s()]*\)|\[[^\s\[\]]*\]|[^\s\"()\[\]])+)"


def clean_doi(text: pl.Expr) -> pl.Expr:
    """The first DOI in a text, bare and in lower case; null if there is none."""
    plain = text.str.to_lowercase().str.replace_many(_ESCAPES)
    return plain.str.extract(_DOI).str.strip_chars_end(".,;:'")


def is_doi(text: pl.Expr) -> pl.Expr:
    """Whether a text is a DOI and nothing more, perhaps as a link or after "doi:"."""
    return text.str.contains(r"(?i)^(?:(?:https?://)?[a-z.]*doi\.org/|doi:? ?)?10\.[0-9.]{4,}/\S+$")
