"""Taking references apart: those of Web of Science and Scopus here, others in `styles`."""

import polars as pl

from bibclust.ingest import batch
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.references import styles
from bibclust.schema import conform

PARTS = batch.SCHEMAS["cited_works"]

_text, _rest = pl.col("text"), pl.col("rest")
_YEAR = "(?:1[0-9]|20)[0-9]{2}"


def parse(variants: pl.DataFrame, stated: pl.DataFrame, record_dois: pl.Series) -> pl.DataFrame:
    """The variants, in their order, with the `PARTS` that their text has or a source has `stated`.

    Of several DOIs in one reference, one that is among `record_dois` is preferred.
    """
    grammar = pl.col("grammar")
    shape = (
        pl.when(grammar.is_in(["id", "wos"]))
        .then(grammar.cast(pl.String))
        .when(~_text.str.contains(" ", literal=True))
        .then(pl.lit("id"))
        .when((grammar == "free") & _text.str.contains(_WOS_SHAPE))
        .then(pl.lit("wos"))
        .when(_text.str.contains(rf", \({_YEAR}\)$"))
        .then(pl.lit("scopus"))
        .when((grammar == "scopus") & _text.str.contains(rf"\({_YEAR}\)"))
        .then(pl.lit("old scopus"))
        .when((grammar == "free") & _text.str.contains(_OLD_SCOPUS_SHAPE))
        .then(pl.lit("old scopus"))
        .when(grammar == "scopus")
        .then(pl.lit("scopus"))
        .otherwise(pl.lit("free"))
    )
    shaped = variants.select("text", shape=shape).with_row_index("place")
    schema = {"place": pl.UInt32, **PARTS}
    parsed = [
        conform(_PARSERS[name](part.lazy()).collect(engine="streaming"), schema)
        for (name,), part in shaped.partition_by("shape", as_dict=True).items()
    ]
    parts = pl.concat([conform(None, schema), *parsed]).sort("place")
    parts = _preferring(parts, record_dois)
    if stated.height:
        parts = parts.update(stated, on="text", maintain_order="left")
    return variants.hstack(parts.drop("place", "text"))


def _id(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.with_columns(
        doi=clean_doi(pl.when(_text.str.contains("10.", literal=True)).then(_text))
    )


_WOS_SHAPE = rf"^(?:[^,()]+, (?:[A-Z]{{1,3}}, )?)?{_YEAR}, [^,]+(?:, V[^ ,]+)?(?:, [Pp][^ ,.]+)?(?:, (?:DOI|ARTN|UNSP) .*)?$"


def _wos(table: pl.LazyFrame) -> pl.LazyFrame:
    """Author, year, source, V12, P34, DOI 10.…, where any part may be missing."""
    table = table.with_columns(
        halves=_text.str.splitn(", DOI ", 2).struct.rename_fields(["rest", "doi"])
    ).unnest("halves")
    table = table.with_columns(rest=_rest.str.strip_chars_end("."), doi=clean_doi(pl.col("doi")))
    for name, ending in [
        ("article", r", (?:ARTN|UNSP|PII|PMID|arXiv:) ?[^,]+$"),
        ("first_page", r", (?:P[0-9][^ ,]*|p[A-Z0-9][^ ,]*|p[ivxlc]+)$"),
        ("volume", r", V(?:[0-9][^,]*|[IVXLC]+|[A-Z]{1,4}[ -]?[0-9]+)$"),
    ]:
        table = _cut_ending(table, name, ending)
    # The year is the anchor, since a name may hold a comma. Without one, a single part is a source.
    year = _rest.str.extract(rf"(?:^|, ){_YEAR}(?:, |$)", 0)
    table = table.with_columns(year=year).with_columns(
        halves=_rest.str.splitn(pl.col("year").fill_null(", "), 2)
    )
    before, after = (pl.col("halves").struct.field(name) for name in ("field_0", "field_1"))
    article = pl.when(pl.col("article").str.starts_with(", ARTN")).then(
        pl.col("article").str.slice(7)
    )
    return table.select(
        *("place", "text", "doi"),
        first_author=pl.when(after.is_not_null() & ~before.is_in(["", "[Anonymous]"])).then(before),
        year=pl.col("year").str.strip_chars(", "),
        venue=pl.coalesce(after, before).replace("", None),
        volume=pl.col("volume").str.slice(3),
        first_page=pl.coalesce(pl.col("first_page").str.slice(3), article),
    )


def _scopus(table: pl.LazyFrame) -> pl.LazyFrame:
    """Authors, Title, Source, 12, 3, pp. 45-67, (2020)."""
    table = table.with_columns(rest=_text, doi=clean_doi(_text))
    for name, ending in [
        ("year", rf",? ?\({_YEAR}\)$"),
        ("first_page", r", pp?\. [^,]+$"),
        (
            "volume",
            r"(?:, (?:[A-Z]{0,5}[ .-]{0,2}[0-9][^ ,]*(?: [A-Z]{1,5}\.?(?: ?[0-9]+)?)?)){1,2}$",
        ),
    ]:
        table = _cut_ending(table, name, ending)
    table = _cut_ending(
        _cut_scopus_authors(table), "venue", r", (?:[^,()]|\([^()]*\))+(?:\([^()]*)?$"
    )
    has_source = pl.col("venue").is_not_null()
    return table.with_columns(
        year=pl.col("year").str.strip_chars(", ()"),
        first_page=pl.col("first_page").str.extract(r"\. ([^ -]+)"),
        volume=pl.col("volume").str.extract("^, ([^,]+)"),
        title=pl.when(has_source).then(_rest),
        venue=pl.when(has_source)
        .then(pl.col("venue").str.slice(2))
        .otherwise(_rest.replace("", None)),
    )


_OLD_SCOPUS_SHAPE = rf"^[^()]*\., [^()]*[^. ] \({_YEAR}\)[ ,]|\., \({_YEAR}\) "


def _old_scopus(table: pl.LazyFrame) -> pl.LazyFrame:
    """Authors, Title (2020) Source, 12 (3), pp. 45-67. , remarks."""
    table = table.with_columns(year=_text.str.extract(rf"\({_YEAR}\)", 0), doi=clean_doi(_text))
    halves = _text.str.splitn(pl.col("year"), 2).struct.rename_fields(["rest", "after"])
    table = _cut_scopus_authors(table.with_columns(halves=halves).unnest("halves"))
    after = pl.col("after")
    return table.with_columns(
        year=pl.col("year").str.strip_chars("()"),
        title=_rest.str.strip_chars(" ,").replace("", None),
        venue=after.str.replace(r"(?:,? , |, (?:pp?\. |[0-9])|^, ).*", "")
        .str.strip_chars()
        .replace("", None),
        volume=after.str.replace(" , .*", "").str.extract(r"., ([0-9]+)"),
        first_page=after.str.extract(r", (?:pp?\.|art\. no\.) ([^ ,.-]+)"),
    )


_INITIALS = r"(?:(?:-?\p{Lu}\p{Ll}?\.[ -]?)+\p{Lu}?|\p{Lu}{1,3})(?:,? (?:Jr|Sr|II|III)\.?)?"
_SURNAME = r"[^ ,:0-9]+(?: [^ ,:0-9]+){0,3}?"
_GIVEN_IN_FULL = r"^(?:[a-z]+ ){0,2}\p{Lu}[^ ,:0-9]+(?: \p{Lu}[^ ,:0-9]+)?, \p{Lu}[^ ,:0-9]+(?: \p{Lu}[^ ,:0-9]*){0,2}, "


def _cut_scopus_authors(table: pl.LazyFrame) -> pl.LazyFrame:
    """Take "Roe J.K., Doe M., ", "Roe, J.K., Doe, M., " or "Roe, Jane, " from the front."""
    name = rf"{_SURNAME},? {_INITIALS}(?:[,;] |,?$)"
    authors = pl.coalesce(
        _rest.str.extract(rf"^(?:{name})+(?:[Ee]t al\.?(?:, |$))?", 0),
        _rest.str.extract(_GIVEN_IN_FULL, 0),
    )
    listed = pl.col("authors")
    return table.with_columns(authors=authors).with_columns(
        first_author=pl.coalesce(listed.str.extract(f"^{name}", 0), listed).str.strip_chars_end(
            ",; "
        ),
        rest=_rest.str.strip_prefix(listed.fill_null("")),
    )


def _cut_ending(table: pl.LazyFrame, name: str, pattern: str) -> pl.LazyFrame:
    # Several patterns without groups are many times faster than one pattern with them.
    found = table.with_columns(_rest.str.extract(pattern, 0).alias(name))
    return found.with_columns(rest=_rest.str.strip_suffix(pl.col(name).fill_null("")))


def _preferring(parts: pl.DataFrame, record_dois: pl.Series) -> pl.DataFrame:
    listed = parts.filter(_text.str.contains(", DOI [", literal=True)).select(
        "place", doi=_text.str.splitn(", DOI [", 2).struct.field("field_1").str.split(", ")
    )
    known = (
        listed.explode("doi")
        .with_columns(doi=clean_doi(pl.col("doi")))
        .filter(pl.col("doi").is_in(record_dois.implode()))
        .unique("place", keep="first", maintain_order=True)
    )
    if known.is_empty():
        return parts
    return parts.with_columns(parts["doi"].scatter(known["place"], known["doi"]))


_PARSERS = {
    "id": _id,
    "wos": _wos,
    "scopus": _scopus,
    "old scopus": _old_scopus,
    "free": styles.parse,
}
