"""RIS, as reference managers, publishers, Scopus and Web of Science write it."""

import re

import polars as pl

from bibclust.files import File
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import scopus, tagged, wos
from bibclust.ingest.readers.assemble import assemble
from bibclust.ingest.readers.parsed import Origin, Parsed, by_origin

# Each field, and the tags that may hold it, best first.
_FIELDS = {
    "title": "TI T1 CT",
    "abstract": "AB N2",
    "year": "PY Y1 DA",
    "venue": "T2 JF JO JA BT",
    "venue_short": "J9 J2 JA",
    "volume": "VL",
    "issue": "IS",
    "pages": "SP",
    "last_page": "EP",
    "article_number": "C7",
    "language": "LA",
    "names": "AU A1",
    "addresses": "AD",
}
_OTHER_TAGS = ["TY", "M3", "DO", "L2", "L3", "UR", "KW", "AN", "DB", "N1", "U1", "C2", "CR", "C6"]
_TAGS = sorted({*_OTHER_TAGS, *" ".join(_FIELDS.values()).split()})

# A word processor turns a hyphen between spaces into a dash.
_TAGGED = r"^(?:[A-Z][A-Z0-9](?:  [-–](?: |$)| - )|ER -$)"

_notes = pl.col("N1")


def recognises(file: File) -> bool:
    return bool(re.search(r"^TY(?:  [-–]| -) ", file.head[:5000], re.MULTILINE))


def read(file: File) -> Parsed:
    text = pl.col("text")
    fields = tagged.fields_of(file, pl.when(text.str.contains(_TAGGED)).then(text.str.head(2)), 5)
    records, problems = tagged.closed_records(fields, "TY", _TAGS)
    links = pl.concat_str("L2", "L3", "UR", separator=" ", ignore_nulls=True)
    records = records.with_columns(
        **{name: pl.coalesce(tags.split()) for name, tags in _FIELDS.items()},
        doi=pl.coalesce(clean_doi(pl.col("DO")), links.str.extract(r"doi\.org/(\S+)")),
        type=pl.coalesce(pl.when(~pl.col("M3").str.contains("[0-9]")).then("M3"), "TY"),
    )
    is_scopus = (pl.col("DB") == "Scopus") | pl.col("UR").str.contains(scopus.EID)
    from_wos = pl.when(pl.col("AN").str.contains("^(WOS|ISI):")).then(pl.lit("Web of Science"))
    origin = from_wos.when(is_scopus).then(pl.lit("Scopus")).otherwise(pl.lit(""))
    origins: dict[str, Origin] = {
        "Web of Science": (wos.wos_batch, _from_wos),
        "Scopus": (scopus.scopus_batch, _from_scopus),
        "": (_batch, _from_elsewhere),
    }
    return by_origin(FileReport(file.name, "RIS", problems=problems), records, origin, origins)


def _from_elsewhere(records: pl.DataFrame) -> pl.DataFrame:
    return records.with_columns(
        key=pl.col("AN").str.extract(r"^(pub\.[0-9]+)$"),
        pmid=pl.col("U1").str.extract(r"([0-9]+) \[PMID\]"),
        authors=pl.col("names").str.split("\n"),
        affiliations=pl.col("addresses").str.split("\n"),
        keywords=pl.col("KW").str.replace_all(";", "\n").str.split("\n"),
        references=pl.col("CR").str.split("\n"),
    )


def _batch(fields: pl.DataFrame) -> Batch:
    return assemble("ris", fields, "free")


def _from_scopus(records: pl.DataFrame) -> pl.DataFrame:
    return records.with_columns(
        pl.col("names", "addresses").str.replace_all("\n", ";") + ";",
        key=pl.col("UR").str.extract(scopus.EID),
        pmid=pl.col("C2").str.extract("^([0-9]+)$"),
        keywords=pl.col("KW").str.replace_all("\n", ";"),
        times_cited=_notes.str.extract(r"(?i)Cited By ?: ?([0-9]+)"),
        references=_scopus_references(),
    )


def _scopus_references() -> pl.Expr:
    """The list runs on over the lines that end in a semicolon, and one more."""
    rest = ("\n" + _notes).str.splitn("\nReferences: ", 2).struct[1]
    return rest.str.replace_all(";\n", "; ", literal=True).str.splitn("\n", 2).struct[0]


def _from_wos(records: pl.DataFrame) -> pl.DataFrame:
    return records.select(
        "line",
        "CR",
        **{tag: name for name, tag in wos.RECORD_TAGS.items() if name in records.columns},
        UT="AN",
        AF="names",
        C1="addresses",
        J9="venue_short",
        BP="pages",
        EA="C6",
        DE=pl.col("KW").str.replace_all("\n", ";"),
        TC=_notes.str.extract(r"Times Cited[^:\n]*: *([0-9]+)"),
        NR=_notes.str.extract(r"Cited Reference Count: *([0-9]+)"),
    )
