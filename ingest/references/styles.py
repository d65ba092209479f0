"""Taking apart references in the common styles, such as APA, Vancouver, IEEE, MLA and Nature.

In all of them the authors come first, then perhaps the year, then the title, in quotation marks or
as a sentence, and then the source with its numbers.
"""

import polars as pl

from bibclust.ingest.doi import clean_doi

_YEAR = "(?:1[5-9]|20)[0-9]{2}"
_CAPITAL = "[A-ZÀ-ÞĀ-žΑ-ΩА-Я]"  # far quicker to compile than all of Unicode's
_PARTICLES = r"(?:(?:van|von|de|den|der|del|di|da|dos|du|la|le|el|al|ter|ten) )*"
_WORD = rf"{_CAPITAL}[^ .,;:()0-9]+"
_SURNAME = rf"{_PARTICLES}{_WORD}(?: {_PARTICLES}{_WORD})?"
_DOTTED = rf"{_CAPITAL}\.(?:[ -]{{0,2}}{_CAPITAL}\.)*"
_INITIALS = rf"(?:{_DOTTED}|{_CAPITAL}{{1,3}})"
_IN_FULL = rf"{_WORD}(?: {_DOTTED})? {_SURNAME}"


def _list(first: str, other: str | None = None, end: str = "") -> str:
    more = rf"(?:(?:,? (?:and|&) |[,;] ){other or first})*(?:,? (?:…|\.\.\.) [^(]+|,? et al\.?)?"
    return rf"^(?<authors>(?<first_author>{first}){more}){end}"


_AUTHORS = [
    _list(rf"{_SURNAME}, {_DOTTED}"),  # Roe, J. K., & Doe, M.
    _list(rf"{_WORD} {_DOTTED} {_SURNAME}", _IN_FULL, rf"\. {_YEAR}\. "),  # Jane K. Roe. 2020.
    _list(rf"{_SURNAME},? {_INITIALS}", end="[.,: ]"),  # Roe JK, Doe M.
    _list(rf"{_DOTTED} ?{_SURNAME}"),  # J. K. Roe and M. Doe
    _list(rf"{_SURNAME}, {_WORD}(?: {_WORD})?(?: {_DOTTED})?", _IN_FULL),  # Roe, Jane, and Mary Doe
    _list(_IN_FULL, end="[.,] "),  # Jane Roe and Mary Doe.
    _list("[^.,()]+?", _SURNAME, rf"[.,]? \(?{_YEAR}[a-z]?(?:[).,]|$)"),  # An Organisation (2020)
]
_YEARS = [
    rf"\(({_YEAR})[a-z]?(?:, [^()]+)?\)",
    rf"^[^0-9]*[.,] ({_YEAR})[a-z]?[.,] ",
    rf" ({_YEAR})(?: [A-Z][a-z]{{2}}[^;]{{0,8}})?;",
    rf" ({_YEAR}), [0-9]+(?: ?\([^()]+\))?, ",
    rf".*[ (]({_YEAR})(?:[.,)]|$)",
]
_BEFORE_TITLE = (
    rf"^[ .,:]*(?:\(?[Ee]ds?\.\)?[ .,]*)?(?:\(?{_YEAR}[a-z]?(?:(?:, [^()]+)?\)|[.,]|$)[ .,:]*)?"
)
_QUOTED = r"""^["“‘'](?<title>.+?)[.,]?["”’'](?:[.,]? |$)(?<after>.*)"""
_UP_TO_COMMA = r"^(?:(?<title>.+), )?(?<after>[^,]+ [0-9]+(?: \(|, [0-9]).*)"
_OTHER_TITLES = [
    rf"^(?<title>.{{4,}}?)[.?!] (?<after>(?:{_CAPITAL}|[0-9]|arXiv).*)",
    r"^(?<title>.{4,}?), (?<after>[^,]+(?:,? (?:vol\. )?[0-9].*)?)$",
    r"^(?<title>.+)(?<after>)",
]
_DATE = rf"\([^()]*{_YEAR}\)| {_YEAR}(?:(?: [A-Z][a-z]{{2}}[^;]{{0,8}})?;|, |\.|$)"


def parse(table: pl.LazyFrame) -> pl.LazyFrame:
    """Add the parts of each `text`."""
    text, rest, after = pl.col("text"), pl.col("rest"), pl.col("after")
    asides = r"^\[?[0-9]{1,3}[\].] |(?:https?://|(?i:doi):? ?|10\.[0-9]{4,}/)[^ ]*"
    table = table.with_columns(
        doi=clean_doi(text), rest=text.str.replace_all(asides, "").str.strip_chars(" ,")
    )
    table = _first_match(table, [(rest, pattern) for pattern in _AUTHORS]).with_columns(
        year=pl.coalesce(rest.str.extract(pattern) for pattern in _YEARS),
        rest=rest.str.strip_prefix(pl.col("authors").fill_null(""))
        .str.replace(_BEFORE_TITLE, "")
        .str.strip_chars_end("."),
    )
    # The styles that put initials first part the title from the source by a comma.
    has_commas = pl.col("first_author").str.contains(rf"^{_CAPITAL}\.")
    titles = [(rest, _QUOTED), (pl.when(has_commas).then(rest), _UP_TO_COMMA)]
    table = _first_match(table, titles + [(rest, pattern) for pattern in _OTHER_TITLES])
    undated = pl.col("undated")
    return table.with_columns(undated=after.str.replace(_DATE, " ")).with_columns(
        venue=after.str.extract(
            r"^(?:[Ii]n:? )?(?:[^()]+\(Eds?\.\), )?(.+?)"
            r"(?:[,.]? \(?(?:[Vv]ol\.|pp?\. ?[0-9])|[,.]? \(?[0-9]+(?:[ ,;:()]|$)|$)"
        ),
        volume=pl.coalesce(
            after.str.extract(r"[Vv]ol(?:\.|ume) ?([0-9]+)"),
            undated.str.extract(r"^[^0-9]* ([0-9]+)(?: *(?:\(|[,:]|$)|  )"),
        ),
        first_page=pl.coalesce(
            after.str.extract(r"(?:[ (]pp?\.|pages) ?([A-Za-z]?[0-9]+)"),
            undated.str.extract(r"[,: ]([A-Za-z]?[0-9]+) ?[-–—]+ ?[A-Za-z]?[0-9]+[^0-9]*$"),
            undated.str.extract(r"[0-9)](?: *[,:]|  ) *([A-Za-z]?[0-9]+)[ .]*$"),
        ),
    )


def _first_match(table: pl.LazyFrame, attempts: list[tuple[pl.Expr, str]]) -> pl.LazyFrame:
    """Add the named groups of the first pattern that matches its text."""
    found = pl.col("found")
    for turn, (text, pattern) in enumerate(attempts):
        untried = pl.when(found.is_null()).then(text) if turn else text
        groups = pl.col("groups")
        matched = pl.when(groups.struct[1].is_not_null()).then(groups)
        table = table.with_columns(groups=untried.str.extract_groups(pattern)).with_columns(
            found=pl.coalesce(found, matched) if turn else matched
        )
    return table.drop("groups").unnest("found")
