"""Scopus fields, whether they came as CSV, BibTeX or RIS, and the CSV format itself."""

from dataclasses import replace

import polars as pl

from bibclust.files import Table, list_of, whole_number
from bibclust.ingest.batch import Batch, FileReport, Problem
from bibclust.ingest.readers.assemble import assemble, if_as_long, items, with_fields, zipped
from bibclust.ingest.readers.parsed import Parsed, table_report
from bibclust.ingest.readers.scopus_references import split_references

EID = r"(2-s2\.0-[0-9]+)"

_COLUMNS = {
    "eid": "key",
    "link": "link",
    "doi": "doi",
    "title": "title",
    "abstract": "abstract",
    "year": "year",
    "source_title": "venue",
    "abbreviated_source_title": "venue_short",
    "volume": "volume",
    "issue": "issue",
    "page_start": "first_page",
    "page_end": "last_page",
    "art_no": "article_number",
    "document_type": "type",
    "language_of_original_document": "language",
    "cited_by": "times_cited",
    "pubmed_id": "pmid",
    "authors": "names",
    "author_full_names": "full_names",
    "author_s_id": "author_ids",
    "affiliations": "addresses",
    "authors_with_affiliations": "placed_addresses",
    "author_keywords": "keywords",
    "index_keywords": "assigned_keywords",
    "references": "references",
}
HEADERS = set(_COLUMNS)


def recognises(table: Table) -> bool:
    headers = set(table.headers)
    telling = {"eid", "author_s_id", "authors_with_affiliations", "art_no", "page_start"}
    return "title" in headers and ("eid" in headers or len(headers & telling) > 1)


def read(table: Table) -> Parsed:
    table = _realigned(table).aligned()
    columns = {name: header for header, name in _COLUMNS.items() if header in table.headers}
    fields = with_fields(table.rows.select("line", **columns), _COLUMNS.values())
    fields = fields.with_columns(key=pl.coalesce("key", pl.col("link").str.extract(EID)))
    if "cited_by" in table.headers:  # older exports leave the cell of an uncited paper empty
        fields = fields.with_columns(pl.col("times_cited").fill_null("0"))
    return Parsed(table_report(table, "Scopus CSV"), {scopus_batch: fields})


def _realigned(table: Table) -> Table:
    """Some exports have more funding cells in a row than funding headers."""
    funding = [header for header in table.headers if header.startswith("funding_text")]
    if not funding or "surplus" not in table.rows.columns or table.headers[-1] != "eid":
        return table
    later = table.headers[table.headers.index(funding[-1]) + 1 :]
    surplus = pl.col("surplus")
    shift = surplus.list.eval(pl.element().str.contains(f"^{EID}$").arg_true()).list.first() + 1
    cells = pl.concat_list(*later, surplus)
    moved = {name: cells.list.get(shift.fill_null(0) + at) for at, name in enumerate(later)}
    rows = table.rows.with_columns(
        **moved, surplus=pl.when(shift.is_null()).then(surplus).otherwise([])
    )
    return replace(table, rows=rows)


def scopus_batch(fields: pl.DataFrame) -> Batch:
    """From columns named as the values of `_COLUMNS`, with semicolons in lists."""
    fields = with_fields(fields, _COLUMNS.values())
    references = split_references(fields)
    is_blank = pl.col("text").str.contains(r"^undefined(?:, \([0-9]{4}\))?$")
    blanks = fields["file"].gather(references.filter(is_blank)["row"]).value_counts()
    reports = tuple(
        FileReport(
            name,
            None,
            problems=(Problem(None, f'skipped {count:,} references that say only "undefined"'),),
        )
        for name, count in blanks.iter_rows()
    )
    fields = fields.drop("references").with_columns(
        pl.col("keywords", "assigned_keywords").str.split(";"), names=_names()
    )
    batch = assemble(
        "scopus",
        fields,
        authors=_authors(fields),
        affiliations=_affiliations(fields),
        references=references.filter(~is_blank).with_columns(grammar=pl.lit("scopus")),
    )
    return replace(batch, files=reports)


def _names() -> pl.Expr:
    """Older exports have commas both between names and, at times, before the initials."""
    short = pl.col("names").str.replace(r"^\[No author.*", "")
    initials = r"(?:-?\p{Lu}[ahosu]?\.|[JS]r\.|I{2,3}\b)"
    by_comma = short.str.replace_all(", ", ";").str.replace_all(f";({initials})", ", $1")
    is_old = ~short.str.contains(";") & short.str.contains(r"\.,")
    return list_of(pl.coalesce("full_names", pl.when(is_old).then(by_comma), short))


def _authors(fields: pl.DataFrame) -> pl.LazyFrame:
    name = pl.col("name")
    bylines = zipped(fields, name=pl.col("names"), id=list_of(pl.col("author_ids")))
    number = pl.coalesce(name.str.extract(r"\(([0-9]+)\)$"), whole_number(pl.col("id")))
    # A spreadsheet may have turned a lone id into 5.72E+10.
    ids = pl.concat_list("scopus:" + number.str.extract("^([0-9]+)$"))
    return bylines.select("row", "position", name.str.replace(r" ?\([0-9]*\)$", ""), ids=ids)


def _affiliations(fields: pl.DataFrame) -> pl.DataFrame:
    """Each author's entry runs the name and the addresses together, with only commas between."""
    listed = items(fields, affiliation=list_of(pl.col("addresses"))).drop("position").collect()
    entries = list_of(pl.col("placed_addresses"))
    placed = items(fields, affiliation=if_as_long(entries, pl.col("names"))).collect()
    if placed.is_empty() or listed.is_empty():
        return listed
    address = pl.col("affiliation")
    longest_first = listed.select(address.unique()).sort(address.str.len_bytes(), descending=True)
    found = address.str.extract_many(longest_first["affiliation"].implode(), leftmost=True)
    placed = placed.with_columns(found).explode("affiliation")
    placed = placed.join(listed, ["row", "affiliation"], "semi", maintain_order="left")
    rest = listed.join(placed, ["row", "affiliation"], "anti", maintain_order="left")
    return pl.concat([placed, rest], how="diagonal")
