"""Taking references apart: those of Web of Science and Scopus here, others in `styles`."""

import polars as pl

from bibclust.core.schema import conform
from bibclust.ingest import batch
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.references import styles

PARTS = batch.SCHEMAS["cited_works"]

_text, _rest = pl.col("text"), pl.col("rest")
_doi = clean_doi(pl.when(_text.str.contains("10.", literal=True)).then(_text))

_YEAR = "(?:1[0-9]|20)[0-9]{2}"
_WOS_SHAPE = (
    rf"^(?:[^,()]+, (?:[A-Z]{{1,3}}, )?)?{_YEAR}, [^,]+"
    r"(?:, V[^ ,]+)?(?:, [Pp][^ ,.]+)?(?:, (?:DOI|ARTN|UNSP) .*)?$"
)
_WOS_VOLUME = (
    r", V(?:(?:Vol[a-z.]* ?)?[0-9][^,]*|[IVXLC]+|[ivx]+|first|second|[A-Z]{1,4}[ -]?[0-9]+)$"
)
_OLD_SCOPUS_SHAPE = rf"^[^()]*\., [^()]*[a-z]{{2}}[?)]? \({_YEAR}\) [A-Z]|\., \({_YEAR}\) "

_INITIALS = r"(?:(?:-?\p{Lu}[a-z]?\.[ -]?)+[A-Z]?|[A-Z]{1,3})(?:,? (?:Jr|Sr|II|III)\.?)?"
_NAME = rf"[^ ,:0-9]+(?: [^ ,:0-9]+){{0,3}}?,? {_INITIALS}(?:[,;] |,?$)"
_NAME_WORD = r"[^\x00-@a-z][^ ,:0-9]*"
_NAME_IN_FULL = (
    rf"^(?:[a-z]+ ){{0,2}}{_NAME_WORD}(?: {_NAME_WORD})?, {_NAME_WORD}(?: {_NAME_WORD}){{0,2}}, "
)


def parse(variants: pl.DataFrame, stated: pl.DataFrame, record_dois: pl.Series) -> pl.DataFrame:
    """The variants with the `PARTS` that their text has, or that a source has `stated`.

    `is_id` and `is_surname_first` tell how a text is written. Of several DOIs in one reference,
    one that is among `record_dois` is preferred.
    """
    parsers = {
        "id": _id,
        "wos": _wos,
        "scopus": _scopus,
        "old scopus": _old_scopus,
        "free": styles.parse,
    }
    shaped = variants.select("text", shape=_shapes(variants)).with_row_index("place")
    schema = {"place": pl.UInt32, **PARTS}
    parsed = [
        conform(parsers[shape](part.lazy()).collect(engine="streaming"), schema)
        for (shape,), part in shaped.partition_by("shape", as_dict=True).items()
    ]
    parts = (
        parsed[0] if len(parsed) == 1 else pl.concat([conform(None, schema), *parsed]).sort("place")
    )
    parts = _preferring(parts, record_dois)
    if stated.height:
        parts = parts.update(stated, on="text", maintain_order="left")
    return variants.hstack(parts.drop("place", "text")).with_columns(
        is_id=shaped["shape"] == "id", is_surname_first=~shaped["shape"].is_in(["id", "free"])
    )


def _shapes(variants: pl.DataFrame) -> pl.Series:
    """Which parser suits each text. Scopus passes on what it could not read in its own style."""
    shapes = variants["grammar"].cast(pl.String)
    rows = shapes.is_in(["scopus", "free"]).arg_true()
    if rows.is_empty():
        return shapes
    is_scopus = pl.col("grammar") == "scopus"
    free = pl.when(~is_scopus).then(_text)
    tests = [
        (~free.str.contains(r"[ \p{Han}]"), "id"),
        (free.str.contains(_WOS_SHAPE), "wos"),
        (_text.str.contains(rf", \({_YEAR}\)$"), "scopus"),
        (_text.str.contains(rf"\. \({_YEAR}[a-z]?\)\. "), "free"),
        (is_scopus & _text.str.contains(rf"\({_YEAR}\)"), "old scopus"),
        (free.str.contains(_OLD_SCOPUS_SHAPE), "old scopus"),
    ]
    shape = pl.coalesce(*(pl.when(test).then(pl.lit(name)) for test, name in tests), shapes[rows])
    return shapes.scatter(rows, variants[rows].select(shape).to_series())


def _id(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.with_columns(doi=_doi)


def _wos(table: pl.LazyFrame) -> pl.LazyFrame:
    """Author, year, source, V12, P34, DOI 10.…, where any part may be missing."""
    table = _split(table, _text, ", DOI ", "rest", "doi")
    table = table.with_columns(rest=_rest.str.strip_chars_end("."), doi=clean_doi(pl.col("doi")))
    table = _cut_endings(
        table,
        article=r", (?:ARTN|UNSP|PII|PMID|arXiv:) ?[^,]+$",
        first_page=r", (?:P[0-9][^ ,]*|p[A-Z0-9][^ ,]*|p[ivxlc]+)$",
        volume=_WOS_VOLUME,
    )
    # The year is the anchor, since a name may hold a comma. Without one, a lone part is a source.
    table = table.with_columns(year=_rest.str.extract(rf"(?:^|, ){_YEAR}(?:, |$)", 0))
    table = _split(table, _rest, pl.col("year").fill_null(", "), "before", "after")
    before, after = pl.col("before"), pl.col("after")
    return table.select(
        *("place", "text", "doi"),
        first_author=pl.when(after.is_not_null() & ~before.is_in(["", "[Anonymous]"])).then(before),
        year=pl.col("year").str.strip_chars(", "),
        venue=pl.coalesce(after, before).replace("", None),
        volume=pl.col("volume").str.slice(3),
        first_page=pl.coalesce(
            pl.col("first_page").str.slice(3), pl.col("article").str.extract("ARTN (.+)")
        ),
    )


def _scopus(table: pl.LazyFrame) -> pl.LazyFrame:
    """Authors, Title, Source, 12, 3, pp. 45-67, (2020)."""
    table = _cut_endings(
        table.with_columns(rest=_text, doi=_doi),
        year=rf",? ?\({_YEAR}\)$",
        first_page=r", pp?\. [^,]+$",
        volume=r"(?:, [A-Z]{0,5}[ .-]{0,2}[0-9][^ ,]*(?: [A-Z]{1,5}\.?(?: ?[0-9]+)?)?){1,2}$",
    )
    table = _cut_endings(_cut_authors(table), venue=r", (?:[^,()]|\([^()]*\))+(?:\([^()]*)?$")
    return table.with_columns(
        year=pl.col("year").str.strip_chars(", ()"),
        first_page=pl.col("first_page").str.extract(r"\. ([^ -]+)"),
        volume=pl.col("volume").str.extract("^, ([^,]+)"),
        title=pl.when(pl.col("venue").is_not_null()).then(_rest),
        venue=pl.coalesce(pl.col("venue").str.slice(2), _rest.replace("", None)),
    )


def _old_scopus(table: pl.LazyFrame) -> pl.LazyFrame:
    """Authors, Title (2020) Source, 12 (3), pp. 45-67. , remarks."""
    table = table.with_columns(year=_text.str.extract(rf"\({_YEAR}\)", 0), doi=_doi)
    table = _cut_authors(_split(table, _text, pl.col("year"), "rest", "after"))
    after = pl.col("after")
    venue = after.str.replace(r"(?:,? , |, (?:pp?\. |[0-9])|^, ).*", "").str.strip_chars()
    return table.with_columns(
        year=pl.col("year").str.strip_chars("()"),
        title=_rest.str.strip_chars(" ,").replace("", None),
        venue=venue.replace("", None),
        volume=after.str.replace(" , .*", "").str.extract(r"., ([0-9]+)"),
        first_page=after.str.extract(r", (?:pp?\.|art\. no\.) ([^ ,.-]+)"),
    )


def _cut_authors(table: pl.LazyFrame) -> pl.LazyFrame:
    """Take "Roe J.K., Doe M., ", "Roe, J.K., Doe, M., " or "Roe, Jane, " from the front."""
    with_initials = _rest.str.extract(rf"^(?:{_NAME})+(?:[Ee]t al\.?(?:, |$))?", 0)
    table = table.with_columns(listed=with_initials).with_columns(
        in_full=pl.when(pl.col("listed").is_null()).then(_rest).str.extract(_NAME_IN_FULL, 0)
    )
    first = pl.coalesce(pl.col("listed").str.extract(f"^{_NAME}", 0), "in_full")
    return table.with_columns(
        first_author=first.str.strip_chars_end(",; "),
        rest=_rest.str.strip_prefix(pl.coalesce("listed", "in_full", pl.lit(""))),
    )


def _split(table: pl.LazyFrame, text: pl.Expr, at: str | pl.Expr, *names: str) -> pl.LazyFrame:
    return table.with_columns(halves=text.str.splitn(at, 2).struct.rename_fields(names)).unnest(
        "halves"
    )


def _cut_endings(table: pl.LazyFrame, **patterns: str) -> pl.LazyFrame:
    """Move endings of `rest` to columns. This is many times faster than one pattern with groups."""
    for name, pattern in patterns.items():
        table = table.with_columns(_rest.str.extract(pattern, 0).alias(name))
        table = table.with_columns(rest=_rest.str.strip_suffix(pl.col(name).fill_null("")))
    return table


def _preferring(parts: pl.DataFrame, record_dois: pl.Series) -> pl.DataFrame:
    listed = parts.filter(_text.str.contains(", DOI [", literal=True)).select(
        "place", doi=_text.str.splitn(", DOI [", 2).struct[1].str.split(", ")
    )
    known = (
        listed.explode("doi")
        .with_columns(doi=clean_doi(pl.col("doi")))
        .filter(pl.col("doi").is_in(record_dois.implode()))
        .unique("place", keep="first", maintain_order=True)
    )
    return parts.with_columns(parts["doi"].scatter(known["place"], known["doi"]))
