"""A user's own table of records."""

import polars as pl

from bibclust.files import Table, list_of, tidy, year_of
from bibclust.ingest.batch import Batch, Problem
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import (
    assemble,
    identifiers,
    items,
    keywords,
    table_problems,
    with_fields,
)

# Each field, and the other headers under which spreadsheets and reference managers keep it.
_FIELDS = {
    "id": "key paper_id document_id",
    "title": "paper_title article_title document_title item_title",
    "authors": "author author_names authornames author_s",
    "year": "publication_year pub_year date publication_date",
    "venue": "journal source_title publication_title journal_book conference",
    "doi": "paper_doi item_doi",
    "abstract": "abstract_note",
    "keywords": "author_keywords authorkeywords manual_tags",
    "categories": "category",
    "references": "cited_references",
    "times_cited": "citation_count cited_by_count",
    "volume": "",
    "issue": "",
    "pages": "",
    "first_page": "start_page firstpage",
    "last_page": "end_page lastpage",
    "type": "document_type item_type",
    "language": "",
    "affiliations": "author_affiliations",
    "pmid": "",
}
HEADERS = {header for name, others in _FIELDS.items() for header in [name, *others.split()]}
_KEPT = ["doi", "title", "abstract", "year", "venue", "volume", "issue", "type", "language"]


def recognises(table: Table) -> bool:
    found = _columns(table).keys()
    described = "id" in found and bool(found & {"references", "authors", "year", "abstract"})
    return described or "title" in found or "doi" in found


def _columns(table: Table) -> dict[str, pl.Expr]:
    return {
        name: pl.col(present[0])
        for name, others in _FIELDS.items()
        if (present := [header for header in [name, *others.split()] if header in table.headers])
    }


def read(table: Table) -> Batch:
    table = table.aligned()
    fields = with_fields(table.rows.select("line", **_columns(table)), _FIELDS)
    pages = values.page_range(pl.col("pages"))
    records = fields.select(
        "row",
        "line",
        *_KEPT,
        "times_cited",
        key=values.bare_ids(fields["id"]),
        **{name: pl.coalesce(name, page) for name, page in pages.items()},
    )
    references = items(fields, text=_references(pl.col("references")))
    cited = references.select("row", pl.col("text").str.strip_chars().replace("NA", None)).collect()
    categories = items(fields, code=list_of(pl.col("categories")))
    return assemble(
        table.name,
        "table",
        "table",
        records,
        [*table_problems(table), *_unread_years(fields)],
        authors=items(fields, name=list_of(_by_semicolon("authors"))),
        affiliations=items(fields, affiliation=list_of(pl.col("affiliations"))).drop("position"),
        references=cited.with_columns(values.bare_ids(cited["text"]), grammar=pl.lit("free")),
        keywords=keywords(fields, _by_semicolon("keywords").str.split(";"), None),
        categories=categories.with_columns(
            scheme=pl.lit("categories"), path=pl.concat_list("code")
        ),
        identifiers=identifiers(fields, pmid=pl.col("pmid")),
    )


def _by_semicolon(column: str) -> pl.Expr:
    """A list may also be typed with bars, or with a line for each item."""
    cell = pl.col(column)
    retyped = cell.str.replace_all(r"[|\n]", ";")
    return pl.when(cell.str.contains(";", literal=True)).then(cell).otherwise(retyped)


def _references(cell: pl.Expr) -> pl.Expr:
    # A semicolon also occurs inside older DOIs ("3.0.CO;2-9") and in "Lancet 1998;351(2):47".
    inner = r"(?i)(\.CO);(2)|( (?:19|20)[0-9]{2}(?: [a-z]{3}(?: [0-9]+)?)?);([0-9]+[(:])"
    guarded = cell.str.replace_all(inner, "${1}${3}\x1f${2}${4}")
    return guarded.str.replace_many([";", "\x1f"], ["\n", ";"]).str.split("\n")


def _unread_years(fields: pl.DataFrame) -> list[Problem]:
    year = pl.col("year")
    unread = fields.select("line", year).filter(year_of(year).is_null()).with_columns(tidy(year))
    return [
        Problem(line, f'"{text[:40]}" is not a year; write it with four digits')
        for line, text in unread.drop_nulls().iter_rows()
    ]
