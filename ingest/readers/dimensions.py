"""Dimensions exports, as CSV or Excel: the full record, or the one for bibliometric mapping."""

import polars as pl

from bibclust.files import Table, list_of
from bibclust.ingest.batch import Batch
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import addresses, values
from bibclust.ingest.readers.assemble import assemble, if_as_long, items, with_fields, zipped
from bibclust.ingest.readers.parsed import Parsed, table_report

_COLUMNS = {
    "key": "publication_id",
    "doi": "doi",
    "title": "title",
    "abstract": "abstract",
    "year": "pubyear pub_year",
    "venue": "source_title source_title_anthology_title",
    "anthology": "anthology_title",
    "volume": "volume",
    "issue": "issue",
    "pages": "pagination",
    "type": "publication_type",
    "times_cited": "times_cited",
    "pmid": "pmid",
    "pmcid": "pmcid",
    "authors": "authors",
    "mesh": "mesh_terms",
    "placed_addresses": "authors_raw_affiliation authors_affiliations",
    "institutions": "authors_affiliations_name_of_research_organization",
    "countries": "authors_affiliations_country_of_research_organization",
    "fields": "fields_of_research_anzsrc_2020",
    "cited": "cited_references",
}
HEADERS = {header for headers in _COLUMNS.values() for header in headers.split()}


def recognises(table: Table) -> bool:
    headers = set(table.headers)
    return "publication_id" in headers and bool(headers & {"pubyear", "pub_year", "dimensions_url"})


def read(table: Table) -> Parsed:
    table = table.aligned()
    return Parsed(table_report(table, "Dimensions"), {_batch: table.select(_COLUMNS)})


def _batch(fields: pl.DataFrame) -> Batch:
    fields = with_fields(fields, _COLUMNS).with_columns(
        list_of(pl.col("authors")),
        pl.col("mesh").str.split(";"),
        venue=pl.coalesce("venue", "anthology"),
    )
    cited = _cited(fields)
    return assemble(
        "dimensions",
        fields,
        affiliations=pl.concat([_placed(fields), _institutions(fields)], how="diagonal"),
        categories=_fields_of_research(fields),
        references=cited.select("row", "grammar", "text"),
        cited_works=cited,
    )


def _placed(fields: pl.DataFrame) -> pl.LazyFrame:
    """From "Name (address; address); Name (); …"."""
    entries = pl.col("placed_addresses").str.extract_all(r"[^;(]+(?:\((?:[^()]|\([^()]*\))*\))?")
    fitting = if_as_long(entries, pl.col("authors"))
    inside = pl.col("affiliation").str.extract(r"(?s)\((.*)\)").str.split(";")
    return items(fields, affiliation=fitting).with_columns(inside).explode("affiliation")


def _institutions(fields: pl.DataFrame) -> pl.LazyFrame:
    names, countries = list_of(pl.col("institutions")), list_of(pl.col("countries"))
    paired = zipped(fields, institution=names, country=countries)
    return paired.select("row", "institution", country=addresses.country_named(pl.col("country")))


def _fields_of_research(fields: pl.DataFrame) -> pl.LazyFrame:
    """From "32 Biomedical and Clinical Sciences; 3202 Clinical Sciences"."""
    parts = pl.col("field").str.extract_groups("^(?<code>[0-9]+) (?<label>.*)")
    listed = items(fields, field=list_of(pl.col("fields"))).select("row", parts).unnest("field")
    divisions = listed.select("row", division="code", above="label")
    within = listed.with_columns(division=pl.col("code").str.head(2)).join(
        divisions, ["row", "division"], "left", maintain_order="left"
    )
    path = pl.concat_list("above", "label").list.drop_nulls().list.unique(maintain_order=True)
    return within.select("row", "code", scheme=pl.lit("anzsrc"), path=path)


def _cited(fields: pl.DataFrame) -> pl.DataFrame:
    """From "[authors]|[their ids]|source|year|volume|issue|pages|DOI|id|times cited;[…"."""
    entry = pl.col("entry")
    listed = (
        pl.col("cited").str.replace_all(r"(\|[0-9 ]*|\|pub\.[0-9]+); ?\[", "$1\n[").str.split("\n")
    )
    parts = entry.str.split("|")

    def part(index: int) -> pl.Expr:
        return parts.list.get(index, null_on_oob=True).str.strip_chars("[] ").replace("", None)

    cited = items(fields, entry=listed).select(
        "row",
        id=entry.str.extract(r"\b(pub\.[0-9]+)"),
        doi=clean_doi(entry.str.replace_all("|", " ", literal=True)),
        first_author=part(0).str.extract(r"^([^;\]]+)"),
        venue=part(2),
        year=part(3),
        volume=part(4),
        first_page=values.page_range(part(6))["first_page"],
    )
    return cited.with_columns(
        **values.reference_to(pl.coalesce("id", "doi"), values.wording_of_parts())
    ).collect()
