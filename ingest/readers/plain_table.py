"""A user's own table of records."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from bibclust.core.schema import on_all_cores
from bibclust.files import Table, count_of, tidy, year_of
from bibclust.files.cells import MISSING, is_rounded
from bibclust.ingest.batch import Batch, Problem
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import values
from bibclust.ingest.readers.assemble import assemble
from bibclust.ingest.readers.parsed import Parsed, table_report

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
_COLUMNS = {name: f"{name} {others}" for name, others in _FIELDS.items()}
HEADERS = {header for headers in _COLUMNS.values() for header in headers.split()}
# What else may separate a list's items. The first group is the end of the item before.
_LISTS = {
    "authors": r"( [A-Z]{1,3}|\p{Lu}\.), (?:and |& )?|,? (?:and|&) ",
    "keywords": ",",
    "categories": "",
    "affiliations": "",
    "references": "",
}
_DESCRIBING = {"references", "authors", "year", "abstract"}
_IDS_BY_COMMA = r"^(?:[^\s,]*[0-9][^\s,]*(?:, ?| |$))+$"


def recognises(table: Table) -> bool:
    """Prose may have a line that looks like a header, but the lines below do not fill it."""
    sample = table.select(_COLUMNS).head(200)
    found = set(sample.columns)
    if not (found & {"title", "doi"} or ("id" in found and found & _DESCRIBING)):
        return False
    naming = sample.select(pl.coalesce(sorted(found & {"id", "title", "doi"}))).to_series()
    return naming.count() >= len(naming) / 2


def read(table: Table) -> Parsed:
    table = table.aligned()
    fields = table.select(_COLUMNS)
    problems = list(_unread(fields))
    lists = [_list(fields[name]) for name in _LISTS if name in fields.columns]
    fields = fields.with_columns(lists)
    if "id" in fields.columns:
        # Rounded ids would make different records into one.
        key = pl.when(~is_rounded(pl.col("id"))).then(tidy(pl.col("id")))
        fields = fields.with_columns(key=values.bare_ids(fields.select(key).to_series()))
    return Parsed(table_report(table, "table", *problems), {_batch: fields})


def _batch(fields: pl.DataFrame) -> Batch:
    batch = assemble("table", fields, "free")
    cited = batch.references.filter(~pl.col("text").is_in(MISSING))
    texts = _as_keyed(values.bare_ids(cited["text"]), batch.records["key"])
    return replace(batch, references=cited.with_columns(texts))


def _as_keyed(references: pl.Series, keys: pl.Series) -> pl.Series:
    """A spreadsheet drops the zeros from an id "007" in a cell, but not from a list "007; 008"."""
    is_padded = pl.col("text").str.contains("^0[0-9]+$")
    keyed, cited = (ids.drop_nulls().to_frame("text") for ids in (keys, references))
    if not any(on_all_cores(ids, is_padded).any() for ids in (keyed, cited)):
        return references
    bare = pl.col("text").str.extract("^0*([0-9]+)$")
    by_number = keyed.unique().select(key="text", bare=bare).unique("bare", keep="none")
    found = cited.unique().with_columns(bare=bare).join(by_number, "bare")
    return references.replace(found["text"], found["key"])


def _list(cells: pl.Series) -> pl.Expr:
    """A column's lists. Other separators count only in a column that has no semicolon."""
    cell = pl.col(cells.name)
    if not cells.str.contains(";", literal=True).any():
        if cells.str.starts_with("['").any():  # as pandas writes a list
            cell = cell.str.replace_all(r"""^\[['"]?|['"]?\]$|['"], ['"]""", ";")
        other = r"[|\n]" + (f"|{_LISTS[cells.name]}" if _LISTS[cells.name] else "")
        if cells.name == "references" and cells.str.contains(_IDS_BY_COMMA).all():
            other = r"[,|\s]+"
        return cell.str.replace_all(other, "${1};").str.split(";")
    if cells.name != "references":
        return cell.str.split(";")
    # A semicolon also occurs inside older DOIs ("3.0.CO;2-9") and in "Lancet 1998;351(2):47".
    inner = r"(?i)(\.CO);(2)|( (?:19|20)[0-9]{2}(?: [a-z]{3}(?: [0-9]+)?)?);([0-9]+[(:])"
    guarded = cell.str.replace_all(inner, "${1}${3}\x1f${2}${4}")
    return guarded.str.replace_many([";", "\x1f"], ["\n", ";"]).str.split("\n")


def _unread(fields: pl.DataFrame) -> Iterator[Problem]:
    """The cells that hold something other than their column needs."""
    checks = {
        "year": (year_of(pl.col("year")).is_null(), "is not a year; write it with four digits"),
        "times_cited": (count_of(pl.col("times_cited")).is_null(), "is not a number of citations"),
        "doi": (clean_doi(pl.col("doi")).is_null(), "is not a DOI"),
        "id": (is_rounded(pl.col("id")), values.ROUNDED),
    }
    for name, (is_unread, reason) in checks.items():
        if name in fields.columns:
            unread = fields.select("line", name).filter(is_unread).with_columns(tidy(pl.col(name)))
            for line, text in unread.drop_nulls().iter_rows():
                yield Problem(line, f'"{text[:40]}" {reason}')
