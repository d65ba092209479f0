"""The CSV that the OpenAlex website exports: nested fields flattened, with bars in lists."""

import polars as pl

from bibclust.files import Table
from bibclust.ingest.batch import Batch
from bibclust.ingest.readers.assemble import assemble, items, with_fields, zipped
from bibclust.ingest.readers.openalex import authors_of, short_id, topics_of
from bibclust.ingest.readers.parsed import Parsed, table_report

# Each field, and its headers in the layouts of 2023, of 2024 to 2025, and of 2026.
_COLUMNS = {
    "key": "id work_id openalex_id",
    "doi": "doi",
    "title": "title display_name",
    "abstract": "abstract",
    "year": "publication_year year publication_date",
    "venue": "primary_location_source_display_name primary_location_display_name source",
    "volume": "biblio_volume volume",
    "issue": "biblio_issue issue",
    "first_page": "biblio_first_page first_page",
    "last_page": "biblio_last_page last_page",
    "type": "type",
    "language": "language",
    "times_cited": "cited_by_count citation_count cited_by",
    "pmid": "ids_pmid pmid pubmed_id",
    "pmcid": "ids_pmcid pmcid",
    "mag": "ids_mag mag",
    "references": "referenced_works references cites",
    "assigned_keywords": "keywords_display_name keywords keyword",
    "mesh": "mesh_descriptor_name",
    "names": "authorships_author_display_name author_names authors author",
    "raw_names": "authorships_raw_author_name",
    "author_ids": "authorships_author_id author_ids author_id",
    "orcids": "authorships_author_orcid author_orcids orcids orcid",
    "countries": "authorships_countries countries country",
    "written_institutions": "authorships_institutions",
    "institutions": "authorships_institutions_display_name author_institution_names "
    "institutions institution",
    "institution_ids": "authorships_institutions_id author_institution_ids institution_ids",
    "topic": "topics_display_name primary_topic_display_name topic",
    "topic_id": "topics_id primary_topic_id",
    "score": "topics_score primary_topic_score",
    **{
        level: f"topics_{level}_display_name primary_topic_{level}_display_name {level}"
        for level in ("domain", "field", "subfield")
    },
}
HEADERS = {header for headers in _COLUMNS.values() for header in headers.split()}
_TELLING = {"work_id", "openalex_id", "display_name", "referenced_works", "authorships_author_id"}


def recognises(table: Table) -> bool:
    key = next((header for header in _COLUMNS["key"].split() if header in table.headers), None)
    if key is None or not _TELLING & set(table.headers):
        return False
    return (
        bool(table.rows[key].head(100).str.contains(r"\bW[0-9]+$").any()) or table.rows.is_empty()
    )


def read(table: Table) -> Parsed:
    table = table.aligned()
    return Parsed(table_report(table, "OpenAlex CSV"), {_batch: table.select(_COLUMNS)})


def _batch(fields: pl.DataFrame) -> Batch:
    fields = with_fields(fields, _COLUMNS)
    records = fields.drop("names").with_columns(
        short_id(pl.col("key")),
        pl.col("references").str.extract_all("W[0-9]+"),
        pl.col("assigned_keywords", "mesh").str.split("|"),
    )
    bylines = _zipped(
        fields, display_name="names", raw_author_name="raw_names", id="author_ids", orcid="orcids"
    )
    levels = {level: level for level in ("domain", "field", "subfield", "score")}
    return assemble(
        "openalex",
        records,
        authors=authors_of(bylines),
        affiliations=_affiliations(fields),
        categories=topics_of(_zipped(fields, display_name="topic", id="topic_id", **levels)),
    )


def _length(column: str) -> pl.Expr:
    return pl.col(column).str.count_matches("|", literal=True)


def _zipped(fields: pl.DataFrame, **columns: str) -> pl.LazyFrame:
    table = zipped(fields, **{name: pl.col(cell).str.split("|") for name, cell in columns.items()})
    return table.with_columns(pl.col(list(columns)).replace(["", "None"], None))


def _affiliations(fields: pl.DataFrame) -> pl.LazyFrame:
    """All authors' institutions are in one list, so only with one each is it clear whose."""
    entry = pl.col("entry")
    written = _zipped(fields, entry="written_institutions").select(
        "row",
        "position",
        institution=entry.str.extract(r"""'display_name': ['"](.*?)['"], '""").str.replace_all(
            r"\\(['\x22])", "$1"
        ),
        institution_id=entry.str.extract(r"/(I[0-9]+)"),
        country=entry.str.extract("'country_code': '([A-Z]{2})'"),
    )
    is_one_each = _length("institutions") == _length("names")
    has_one_country = pl.col("countries").str.split("|").list.n_unique() == 1
    named = fields.with_columns(
        countries=pl.when(is_one_each).then("countries"),
        only=pl.when(has_one_country).then(pl.col("countries").str.head(2)),
    )
    listed = _zipped(
        named, institution="institutions", institution_id="institution_ids", country="countries"
    ).join(named.lazy().select("row", "only"), "row", maintain_order="left")
    listed = listed.with_columns(
        short_id(pl.col("institution_id")), country=pl.coalesce("country", "only")
    )
    stated = pl.concat([written, listed.drop("only")], how="diagonal")
    is_placed = pl.coalesce(_length("written_institutions"), _length("institutions")) == _length(
        "names"
    )
    placed = stated.join(
        fields.lazy().select("row", is_placed=is_placed), "row", maintain_order="left"
    )
    placed = placed.select(
        pl.exclude("position", "is_placed"), pl.when("is_placed").then("position")
    )
    countries = items(fields, country=pl.col("countries").str.extract_all(r"\b[A-Z]{2}\b"))
    others = countries.drop("position").join(
        stated, ["row", "country"], "anti", maintain_order="left"
    )
    return pl.concat([placed, others], how="diagonal")
