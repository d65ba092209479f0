"""Web of Science tab-delimited and Excel files."""

import polars as pl

from bibclust.files import Table
from bibclust.ingest.readers import wos
from bibclust.ingest.readers.assemble import with_fields
from bibclust.ingest.readers.parsed import Parsed, table_report

_EXCEL = {
    "authors": "AU",
    "author_full_names": "AF",
    "group_authors": "CA",
    "book_group_authors": "GP",
    "article_title": "TI",
    "source_title": "SO",
    "language": "LA",
    "document_type": "DT",
    "author_keywords": "DE",
    "keywords_plus": "ID",
    "abstract": "AB",
    "addresses": "C1",
    "reprint_addresses": "RP",
    "researcher_ids": "RI",
    "orcids": "OI",
    "cited_references": "CR",
    "cited_reference_count": "NR",
    "times_cited_wos_core": "TC",
    "journal_abbreviation": "J9",
    "journal_iso_abbreviation": "JI",
    "publication_year": "PY",
    "volume": "VL",
    "issue": "IS",
    "start_page": "BP",
    "end_page": "EP",
    "article_number": "AR",
    "doi": "DI",
    "early_access_date": "EA",
    "wos_categories": "WC",
    "pubmed_id": "PM",
    "ut_unique_wos_id": "UT",
    "ut_unique_id": "UT",
}
_TAGS = {tag.lower(): tag for tag in wos.TAGS}
_TELLING = {"ut_unique_wos_id", "ut_unique_id", "times_cited_wos_core", "keywords_plus"}
HEADERS = {*_EXCEL, *_TAGS}


def recognises(table: Table) -> bool:
    headers = set(table.headers)
    return bool(headers & _TELLING) or ("ti" in headers and len(headers & _TAGS.keys()) >= 3)


def read(table: Table) -> Parsed:
    table = table.aligned()
    tags = {tag: name for name, tag in (_EXCEL | _TAGS).items() if name in table.headers}
    fields = with_fields(table.rows.select("line", **tags), wos.TAGS).with_columns(
        pl.col("AU", "AF", "CA", "GP").str.replace_all("; ?", "\n"),
        _by_address(pl.col("C1")),
        _by_reference(pl.col("CR")),
        # A spreadsheet saves "JAN 2020" as "Jan-20" or "01/01/20". Early access began after 2000.
        pl.col("EA").str.replace(r"^(?:\p{L}{3,}\.?[- ]|(?:[0-9]{1,2}[./]){2})([0-9]{2})$", "20$1"),
    )
    format = "Web of Science Excel" if "article_title" in table.headers else "Web of Science tab"
    return Parsed(table_report(table, format), {wos.wos_batch: fields})


def _by_address(cell: pl.Expr) -> pl.Expr:
    """Semicolons also separate the names in the brackets before an address."""
    return cell.str.extract_all(r"(?:\[[^\]]*\]|[^;])+").list.join("\n")


def _by_reference(cell: pl.Expr) -> pl.Expr:
    """A semicolon inside a DOI has no space after it, or else is followed by the DOI's end."""
    return cell.str.replace_all("; ", "\n", literal=True).str.replace_all(
        r"(?i)(\.CO)\n(2)", "$1;$2"
    )
