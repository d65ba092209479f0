"""Lists of citations: with a header, as OpenCitations writes them, or without, as SNAP does."""

import re

import polars as pl

from bibclust.files import File, Table
from bibclust.ingest.batch import Batch, FileReport, Problem
from bibclust.ingest.doi import clean_doi
from bibclust.ingest.readers import tagged, values
from bibclust.ingest.readers.assemble import table_problems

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


def recognises(table: Table) -> bool:
    return any(set(pair) <= set(table.headers) for pair in _ENDS)


def read(table: Table) -> Batch:
    table = table.aligned()
    citing, cited = next(pair for pair in _ENDS if set(pair) <= set(table.headers))
    links = table.rows.select("line", citing=citing, cited=cited)
    is_index = bool({"oci", "timespan"} & set(table.headers))
    if is_index:
        links = links.with_columns(citing=_best_id("citing"), cited=_best_id("cited"))
    format = "OpenCitations" if is_index else "edge list"
    return _batch(table.name, format, links, table_problems(table))


def _best_id(column: str) -> pl.Expr:
    """OpenCitations lists all the ids of a work: "omid:br/061 doi:10.1000/x pmid:12"."""
    ids = pl.col(column)
    others = [ids.str.extract(pattern) for pattern in ("openalex:(W[0-9]+)", "(pmid:[0-9]+)")]
    return pl.coalesce(clean_doi(ids), *others, ids)


def _pattern(file: File) -> str | None:
    lines = [line[:1000] for line in file.head.split("\n", 200)[:200]]
    lines = [line for line in lines if not re.match(_COMMENT, line)]
    for pattern in _PAIR, _NUMBERED_PAIR:
        if pl.Series(lines, dtype=pl.String).str.contains(pattern).sum() > 0.7 * len(lines):
            return pattern
    return None


def recognises_headerless(file: File) -> bool:
    return _pattern(file) is not None


def read_headerless(file: File) -> Batch:
    text = pl.col("text")
    lines = tagged.lines_of(file).lazy().filter(~text.str.contains(_COMMENT))
    ends = text.str.extract_groups(_pattern(file) or _PAIR).struct.rename_fields(
        ["citing", "cited"]
    )
    return _batch(file.name, "edge list", lines.select("line", ends).unnest("text").collect(), [])


def _batch(name: str, format: str, links: pl.DataFrame, problems: list[Problem]) -> Batch:
    broken = links.filter(pl.any_horizontal(pl.all().is_null()))["line"]
    problems += [Problem(line, "skipped: a citation needs two ids") for line in broken]
    links = links.drop_nulls()
    bare = pl.DataFrame([values.bare_ids(links[end]) for end in ("citing", "cited")])
    return Batch.of([FileReport(name, format, problems=tuple(problems))], links=bare)
