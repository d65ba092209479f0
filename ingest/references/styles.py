"""Taking apart references in the common styles: APA, Harvard, Vancouver, IEEE, MLA, ACM, Nature."""

import polars as pl

from bibclust.ingest.doi import clean_doi

_YEAR = "(?:1[5-9]|20)[0-9]{2}"
_PARTICLE = r"(?:(?:van|von|de|den|der|del|di|da|dos|du|la|le|el|al|ter|ten) )*"
_WORD = r"\p{Lu}[\p{L}\p{M}'’-]+"
_SURNAME = rf"{_PARTICLE}{_WORD}(?: {_PARTICLE}{_WORD})?"
_DOTTED = r"\p{Lu}\.(?:[ -]{0,2}\p{Lu}\.)*"
_IN_FULL = rf"{_WORD}(?: {_DOTTED})? {_SURNAME}"
_AND = r"(?:,? (?:and|&) |[,;] )"
_OTHERS = r"(?:,? (?:…|\.\.\.) [^(]+|,? et al\.?)?"
_AUTHOR_LISTS = [
    # Roe, J. K., & Doe, M.
    rf"({_SURNAME}, {_DOTTED})(?:{_AND}{_SURNAME}, {_DOTTED})*{_OTHERS}",
    # Roe JK, Doe M.
    rf"({_SURNAME},? (?:{_DOTTED}|\p{{Lu}}{{1,3}}))(?:{_AND}{_SURNAME},? (?:{_DOTTED}|\p{{Lu}}{{1,3}}))*{_OTHERS}(?:[.,:] | \(| )",
    # J. K. Roe and M. Doe,
    rf"({_DOTTED} ?{_SURNAME})(?:{_AND}{_DOTTED} ?{_SURNAME})*{_OTHERS}",
    # Roe, Jane, and Mary Doe.
    rf"({_SURNAME}, {_WORD})(?: {_WORD})?(?: {_DOTTED})?(?:{_AND}{_IN_FULL})*{_OTHERS}",
    # Jane Roe and Mary Doe. 2020.
    rf"({_IN_FULL})(?:{_AND}{_IN_FULL})*{_OTHERS}[.,] ",
    # Roe (2020), or the name of an organisation
    rf"([^.,()]+?)(?:(?: and | & )[^.,()]+)?{_OTHERS}[.,]? \(?{_YEAR}[a-z]?[).,]",
]


def parse(table: pl.LazyFrame) -> pl.LazyFrame:
    """Authors come first in every style; then the title, in quotes or as a sentence; then the rest."""
    text, rest = pl.col("text"), pl.col("rest")
    bare = text.str.replace_all(
        r"^\[?[0-9]{1,3}[\].] |(?i:https?://|doi:? ?|10\.[0-9]{4,}/)\S*", ""
    )
    table = table.with_columns(doi=clean_doi(text), rest=bare.str.strip_chars(" .,"))
    lists = [rest.str.extract_groups(f"^(?<list>{pattern})") for pattern in _AUTHOR_LISTS]
    found = pl.coalesce(
        pl.when(one.struct[0].is_not_null()).then(one.struct.rename_fields(["list", "first"]))
        for one in lists
    )
    table = table.with_columns(authors=found).unnest("authors")
    year = pl.coalesce(
        rest.str.extract(pattern)
        for pattern in (
            rf"\(({_YEAR})[a-z]?(?:, [^()]+)?\)",
            rf"^[^0-9]*[.,] ({_YEAR})[a-z]?[.,] ",
            rf" ({_YEAR})(?: [A-Z][a-z]{{2}}[^;]{{0,8}})?;",
            rf".*[ (]({_YEAR})(?:[.,)]|$)",
        )
    )
    after_authors = rest.str.strip_prefix(pl.col("list").fill_null("")).str.replace(
        rf"^[ .,:]*(?:\(?[Ee]ds?\.\)?[ .,]*)?(?:\(?{_YEAR}[a-z]?(?:(?:, [^()]+)?\)|[.,])[ .,:]*)?",
        "",
    )
    table = table.with_columns(year=year, rest=after_authors)
    title = pl.coalesce(
        rest.str.extract_groups(pattern).pipe(lambda g: pl.when(g.struct[0].is_not_null()).then(g))
        for pattern in (
            r"""^["“‘'](?<title>.+?)[.,]?["”’'](?:[.,]? |$)(?<after>.*)""",
            r"^(?<title>.{4,}?)[.?!] (?<after>[\p{Lu}0-9].*)",
            r"^(?<title>.{4,}?), (?<after>[^,]+(?:,? (?:vol\. )?[0-9].*)?)$",
            r"^(?<title>.+)(?<after>)",
        )
    )
    after = pl.col("after")
    undated = after.str.replace(
        rf"\([^()]*{_YEAR}\)| {_YEAR}(?: [A-Z][a-z]{{2}}[^;]{{0,8}})?;|, {_YEAR}(?:[.,]|$)", " "
    )
    return (
        table.with_columns(parts=title)
        .unnest("parts")
        .with_columns(
            first_author=pl.col("first").str.replace(rf"^({_DOTTED}) ?(.+)", "${2}, ${1}"),
            venue=after.str.extract(
                r"^(?:[Ii]n:? )?(.+?)(?:[,.]? \(?(?:[Vv]ol\.|pp?\. )|[,.]? \(?[0-9]+(?:[ ,;:()]|$)|$)"
            ),
            volume=pl.coalesce(
                after.str.extract(r"[Vv]ol(?:\.|ume) ?([0-9]+)"),
                undated.str.extract(r"^[^0-9]*?[\p{L}.,] +([0-9]+) *(?:\(|[,:]|$)"),
            ),
            first_page=pl.coalesce(
                after.str.extract(r"(?:[ (]pp?\.|pages) ?([A-Za-z]?[0-9]+)"),
                undated.str.extract(r"[,:] *([A-Za-z]?[0-9]+) ?[-–—]+ ?[A-Za-z]?[0-9]+[^0-9]*$"),
                undated.str.extract(r"[0-9)] *[,:] *([A-Za-z]?[0-9]+)[ .]*$"),
            ),
        )
    )
