"""The CSV of scholarly works that The Lens exports."""

import polars as pl

from bibclust.files import Table
from bibclust.ingest.batch import Batch
from bibclust.ingest.readers.assemble import assemble, with_fields
from bibclust.ingest.readers.parsed import Parsed, table_report

_COLUMNS = {
    "key": "lens_id",
    "doi": "doi",
    "title": "title",
    "abstract": "abstract",
    "year": "publication_year date_published",
    "venue": "source_title",
    "volume": "volume",
    "issue": "issue_number",
    "first_page": "start_page",
    "last_page": "end_page",
    "type": "publication_type",
    "times_cited": "citing_works_count",
    "pmid": "pmid",
    "pmcid": "pmcid",
    "mag": "microsoft_academic_id",
    "authors": "author_s",
    "keywords": "keywords",
    "lens": "fields_of_study",
    "mesh": "mesh_terms",
    "references": "references",
}
HEADERS = {header for headers in _COLUMNS.values() for header in headers.split()}


def recognises(table: Table) -> bool:
    return "lens_id" in table.headers


def read(table: Table) -> Parsed:
    table = table.aligned()
    return Parsed(table_report(table, "Lens"), {_batch: table.select(_COLUMNS)})


def _batch(fields: pl.DataFrame) -> Batch:
    fields = with_fields(fields, _COLUMNS).with_columns(
        pl.col("authors", "keywords", "lens", "mesh").str.split(";"),
        pl.col("references").str.extract_all("[0-9X]{3}(?:-[0-9X]{3}){4}"),
    )
    # The Lens writes the word "null" for each part of a name that it lacks.
    fields = fields.with_columns(
        pl.col("authors").list.eval(pl.element().str.replace_all(r"\bnull\b", ""))
    )
    return assemble("lens", fields)
