"""Lists of citations: with a header, as OpenCitations writes them, or without, as SNAP does."""

import re
from dataclasses import replace

import polars as pl

from bibclust.core.schema import on_all_cores
from bibclust.files import File, Table
from bibclust.files.cells import MISSING, is_rounded
from bibclust.ingest.batch import Batch, FileReport, Problem
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import tagged, values
from bibclust.ingest.readers.parsed import Parsed, table_report

_ENDS = [
    ("citing", "cited"),
    ("citing_id", "cited_id"),
    ("citing_doi", "cited_doi"),
    ("citing_paper", "cited_paper"),
    ("source", "target"),
    ("from", "to"),
    ("fromnodeid", "tonodeid"),
]
HEADERS = {header for pair in _ENDS for header in pair}

# Without a header, ids must hold a digit: else any two words would pass for a citation.
_ID = r'"?([^\s,;|"0-9]*[0-9](?:[^\s,;|"]|;2)*)"?'
_GAP = r"(?:\s*(?:[,;|]|==>|->)\s*|\s+)"
_PAIR = rf"^\s*{_ID}{_GAP}{_ID}(?:{_GAP}[0-9.]+)?[\s,;]*$"
_NUMBERED_PAIR = rf"^[0-9]+\t{_ID}\t\|\t{_ID}\s*$"  # as LINQS publishes them
_COMMENT = r"^[\s,;]*(?:[#%]|$)"
_HEADER = r"(?i:^[# ]*cit(ing|ed)[ \t]+cit(?:ing|ed) *$)"
_ERRORS = ["#DIV/0!", "#NAME?", "#REF!", "#VALUE!"]  # of a spreadsheet's formulas
_DATE = r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b"
_ORDER_ASSUMED = (
    "The list has no header, so its first column was taken as the citing paper. If it is the "
    'cited one, put the line "cited citing" at the top.'
)


def recognises(table: Table) -> bool:
    """A table of records may also have columns such as "source" and "target"."""
    ends = _ENDS[:4] if "title" in table.headers else _ENDS
    return any(set(pair) <= set(table.headers) for pair in ends)


def read(table: Table) -> Parsed:
    table = table.aligned()
    citing, cited = next(pair for pair in _ENDS if set(pair) <= set(table.headers))
    links = table.rows.select("line", citing=citing, cited=cited)
    if {"oci", "timespan"} & set(table.headers):
        return parsed_index(table_report(table, "OpenCitations"), links)
    return _parsed(table_report(table, "edge list"), links)


def parsed_index(report: FileReport, links: pl.DataFrame) -> Parsed:
    return _parsed(report, links.select("line", citing=_best_id("citing"), cited=_best_id("cited")))


def _best_id(column: str) -> pl.Expr:
    """OpenCitations lists all the ids of a work: "omid:br/061 doi:10.1000/x pmid:12"."""
    ids = pl.col(column)
    others = [ids.str.extract(pattern) for pattern in ("openalex:(W[0-9]+)", "(pmid:[0-9]+)")]
    return pl.coalesce(clean_doi(ids), *others, ids)


def _pattern(file: File) -> str | None:
    lines = [line[:1000] for line in file.head.split("\n", 200)[:200]]
    lines = [line for line in lines if not re.match(_COMMENT, line)]
    sample = pl.Series([line for line in lines if not re.match(_HEADER, line)], dtype=pl.String)
    for pattern in _PAIR, _NUMBERED_PAIR:
        if (sample.str.contains(pattern) & ~sample.str.contains(_DATE)).sum() > 0.7 * len(sample):
            return pattern
    return None


def recognises_headerless(file: File) -> bool:
    return _pattern(file) is not None


def read_headerless(file: File) -> Parsed:
    text = pl.col("text")
    header = re.search(_HEADER, file.head, re.MULTILINE)
    order = ["cited", "citing"] if header and header[1].lower() == "ed" else ["citing", "cited"]
    # Most lines are two plain ids and one blank or comma, which is much quicker to split.
    found = re.search(r"^\w+([\t ,])\w+$", file.head, re.MULTILINE)
    gap = found[1] if found else "\t"
    is_plain = text.str.contains(f"^[A-Za-z]*[0-9]+{gap}[A-Za-z]*[0-9]+$")
    lines = tagged.lines_of(file).with_columns(is_plain=is_plain)
    others = lines.filter(~pl.col("is_plain")).filter(~text.str.contains(f"{_COMMENT}|{_HEADER}"))
    links = [
        part.select("line", ends.struct.rename_fields(order)).unnest("text")
        for part, ends in (
            (lines.filter("is_plain"), text.str.splitn(gap, 2)),
            (others, text.str.extract_groups(_pattern(file) or _PAIR)),
        )
    ]
    is_stated = header or "FromNodeId" in file.head
    report = FileReport(file.name, "edge list", advice=() if is_stated else (_ORDER_ASSUMED,))
    return _parsed(report, pl.concat(links).sort("line"))


def _parsed(report: FileReport, links: pl.DataFrame) -> Parsed:
    ends, problems = pl.col("citing", "cited"), tuple[Problem, ...]()
    for is_faulty, reason in [
        (ends.is_null() | ends.is_in([*MISSING, *_ERRORS]), "a citation needs two ids"),
        (is_rounded(ends), f"there {values.ROUNDED}"),
    ]:
        if (faulty := on_all_cores(links, pl.any_horizontal(is_faulty))).any():
            problems += tuple(
                Problem(at, f"skipped: {reason}") for at in links["line"].filter(faulty)
            )
            links = links.filter(~faulty)
    report = replace(report, references=len(links), problems=report.problems + problems)
    return Parsed(report, {_batch: links})


def _batch(links: pl.DataFrame) -> Batch:
    bare = [values.bare_ids(links[end]) for end in ("citing", "cited")]
    return Batch.of(links=pl.DataFrame(bare))
