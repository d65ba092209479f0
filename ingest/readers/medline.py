"""PubMed's own text format, also called MEDLINE or .nbib."""

import re

import polars as pl

from bibclust.files import File
from bibclust.ingest.batch import FileReport, Problem
from bibclust.ingest.readers import tagged
from bibclust.ingest.readers.parsed import Parsed
from bibclust.ingest.readers.pubmed import pubmed_batch

_TAGS = ["PMID", "TI", "BTI", "AB", "DP", "DEP", "JT", "TA", "VI", "IP", "PG", "PT", "LA"]
_MORE_TAGS = ["LID", "AID", "PMC", "OT", "MH", "SO"]


def recognises(file: File) -> bool:
    return bool(re.search(r"^PMID- *[0-9]+ *$", file.head[:5000], re.MULTILINE))


def read(file: File) -> Parsed:
    tag = pl.col("text").str.head(4).str.strip_chars_end()
    is_tagged = pl.col("text").str.contains(r"^[A-Z][A-Z0-9 ]{3}[-–](?: |$)")
    fields = tagged.fields_of(file, pl.when(is_tagged).then(tag), 5, joint=" ")
    fields = tagged.numbered(fields, pl.col("tag") == "PMID")
    records = tagged.by_record(fields, [*_TAGS, *_MORE_TAGS])
    # SO is the last field of an article, so its absence at the end of the file shows a cut.
    is_cut = records.height > 1 and records["SO"][-1] is None and records["BTI"][-1] is None
    reason = "the record has no last field (SO), so it may be cut off; what is there was read"
    cut = [Problem(records["line"][-1], reason)] if is_cut and records["SO"].count() else []
    problems = (*cut, *tagged.run_together(fields, "TI"))
    fields = _described(records).join(_people(fields), "row", "left", maintain_order="left")
    return Parsed(
        FileReport(file.name, "PubMed MEDLINE", problems=problems), {pubmed_batch: fields}
    )


def _described(records: pl.DataFrame) -> pl.DataFrame:
    ids = pl.concat_str("LID", "AID", separator="\n", ignore_nulls=True)
    return records.select(
        "row",
        "line",
        pmid="PMID",
        pmcid="PMC",
        doi=ids.str.extract(r"(\S+) \[doi\]"),
        title=pl.coalesce("TI", "BTI"),
        abstract="AB",
        year="DP",
        online="DEP",
        venue="JT",
        venue_short="TA",
        volume="VI",
        issue="IP",
        pages="PG",
        type=pl.col("PT").str.replace_all("\n", "; "),
        language=pl.col("LA").str.extract("(.+)"),
        keywords=pl.col("OT").str.replace_all("*", "", literal=True).str.split("\n"),
        mesh=pl.col("MH").str.split("\n"),
    )


def _people(fields: pl.DataFrame) -> pl.DataFrame:
    """An author is FAU (or AU alone, in old records), with the AUID and AD lines that follow."""
    tag = pl.col("tag")
    starts = tag.is_in(["FAU", "CN"]) | ((tag == "AU") & (tag.shift() != "FAU"))
    # Editors and investigators also have addresses, and come after the authors.
    is_other = tag.is_in(["FED", "FIR", "ED", "IR"])
    is_author = pl.when(starts).then(True).when(is_other | (tag == "PMID")).then(False)
    people = fields.with_columns(starts=starts).filter(is_author.forward_fill())
    people = people.with_columns(person=pl.col("starts").cum_sum() - 1)
    names = people.filter("starts").select("row", name="value")
    details = tagged.spread(names, people.select("tag", "value", row="person"), ["AUID", "AD"])
    byline = pl.struct("name", id="AUID", addresses=pl.col("AD").str.split("\n"))
    return details.select("row", bylines=byline).set_sorted("row").group_by("row").agg("bylines")
