"""Cleaning each table of a batch, in the same way for every source."""

from collections.abc import Mapping

import polars as pl

from bibclust.core.schema import conform
from bibclust.files import count_of, tidy, whole_number, year_of
from bibclust.files.cells import tidied
from bibclust.ingest.batch import SCHEMAS
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import addresses, values


def _as_text(table: pl.DataFrame, schema: Mapping[str, object]) -> pl.DataFrame:
    """The schema's columns as tidy text without markup, but for those that number the rows."""
    kept = {"row": pl.UInt32, "line": pl.UInt32, "file": pl.String, "text": pl.String}
    text = conform(table, {name: kept.get(name, pl.String) for name in schema})

    def cleaned(cells: pl.Series) -> pl.Series:
        is_marked = cells.name in ("title", "abstract", "venue")
        return tidied(values.without_markup(cells) if is_marked else cells)

    stated = (text[name] for name in table.columns if name in schema and name not in kept)
    return text.with_columns(cleaned(cells) for cells in stated if cells.count())


def _records(table: pl.DataFrame) -> pl.DataFrame:
    if "pages" in table.columns:
        table = table.with_columns(
            pl.coalesce(pl.col(f"^{name}$"), page).alias(name)
            for name, page in values.page_range(pl.col("pages")).items()
        )
    records = _as_text(table, SCHEMAS["records"])
    numbered = pl.col("volume", "issue", "first_page", "last_page", "article_number")
    return records.with_columns(
        whole_number(numbered),
        count_of(pl.col("times_cited", "declared_references")),
        clean_doi(pl.col("doi")),
        values.language(pl.col("language")).alias("language"),
        values.work_types(records["type"]),
        pl.col("abstract").replace("[No abstract available]", None),
        year=pl.coalesce(year_of(pl.col("year")), year_of(pl.col("early_year"))),
        early_year=year_of(pl.col("early_year")),
    )


def _cited_works(table: pl.DataFrame) -> pl.DataFrame:
    works = _as_text(table, SCHEMAS["cited_works"]).drop_nulls("text")
    works = works.with_columns(clean_doi(pl.col("doi")), year_of(pl.col("year")))
    return works.unique(maintain_order=True)


def _authors(table: pl.DataFrame) -> pl.DataFrame:
    authors = conform(table, SCHEMAS["authors"])
    ids = pl.col("ids").fill_null([]).list.drop_nulls()
    return authors.with_columns(tidied(authors["name"]), ids).drop_nulls("name")


def _affiliations(table: pl.DataFrame) -> pl.DataFrame:
    stated = conform(table, SCHEMAS["affiliations"])
    written = pl.col("affiliation")
    # Thousands of authors share a few addresses, so each distinct one is taken apart once.
    address = pl.col("address")
    distinct = stated.lazy().select(written.unique())
    distinct = distinct.with_columns(address=tidy(addresses.without_contact(tidy(written))))
    distinct = distinct.with_columns(last=addresses.last_part(address)).with_columns(
        named=addresses.institution_in(address), land=addresses.country_named(pl.col("last"))
    )
    joined = stated.lazy().join(distinct, "affiliation", "left", maintain_order="left")
    found = joined.select(
        "row",
        "position",
        "institution_id",
        affiliation=address,
        institution=pl.coalesce(tidy(pl.col("institution")), "named"),
        country=pl.coalesce("country", "land"),
    )
    known = pl.any_horizontal(pl.col("institution", "country").is_not_null())
    return found.filter(known).unique(maintain_order=True).collect()


def _references(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("text").str.strip_chars()).filter(pl.col("text") != "")


def _keywords(table: pl.DataFrame) -> pl.DataFrame:
    return _distinct(table.with_columns(tidied(values.without_markup(table["keyword"]))), "keyword")


def _categories(table: pl.DataFrame) -> pl.DataFrame:
    return _distinct(table, "scheme", "code")


def _identifiers(table: pl.DataFrame) -> pl.DataFrame:
    value = whole_number(tidy(pl.col("value").cast(pl.String)))
    bare = value.str.replace(r"^https?://.*/([^/]+)/?$", "$1")
    is_pmcid = pl.col("scheme") == "pmcid"
    spelled = pl.when(is_pmcid).then("PMC" + bare.str.extract("([0-9]+)")).otherwise(bare)
    return table.with_columns(value=spelled).drop_nulls("value")


def _distinct(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return table.drop_nulls(columns).unique(["row", *columns], keep="first", maintain_order=True)


CLEANERS = {
    "records": _records,
    "authors": _authors,
    "affiliations": _affiliations,
    "references": _references,
    "cited_works": _cited_works,
    "keywords": _keywords,
    "categories": _categories,
    "identifiers": _identifiers,
}
