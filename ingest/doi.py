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
# A link's query, fragment or session. Some DOIs do end in ";2-#".
_OF_A_LINK = r"(?:\?|%3f|#[a-z!/:.][^;]{2}|&[a-z_]+=|;jsessionid=).*"
_PAGES = (
    "e?pdf|pdfdirect|full|full-?text|abstract|abs|html?|xml|epub|meta|short|long|summary|download"
    "|references|figures|tables|metrics|suppinfo|supplementary-material|article-info"
)


def clean_doi(text: pl.Expr) -> pl.Expr:
    """The first DOI in a text, bare and in lower case; null if there is none."""
    plain = text.str.to_lowercase().str.replace_many(_ESCAPES)
    return plain.str.extract(_DOI).str.replace(_OF_A_LINK, "").str.strip_chars_end(".,;:'")


def doi_stem(doi: pl.Expr) -> pl.Expr:
    """A DOI without the version or the page of a web site that may have been pasted with it.

    Some DOIs really end so. The stem only finds the candidates, and never replaces a DOI.
    """
    ending = rf"(?:[./_-]v[0-9]{{1,2}})?(?:[./+](?:{_PAGES}))*/?$"
    stem = doi.str.replace(r"^(10\.1101/[0-9.]+)v[0-9]+", "${1}").str.replace(ending, "")
    return pl.when(stem.str.contains("/", literal=True)).then(stem).otherwise(doi)


def is_doi(text: pl.Expr) -> pl.Expr:
    """Whether a text is a DOI and nothing more, perhaps as a link or after "doi:"."""
    return text.str.contains(r"(?i)^(?:(?:https?://)?[a-z.]*doi\.org/|doi:? ?)?10\.[0-9.]{4,}/\S+$")
