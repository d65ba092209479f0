"""The SMART format of the CACM and CISI test collections."""

import re

import polars as pl

from bibclust.files import File, year_of
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.readers import tagged
from bibclust.ingest.readers.assemble import assemble, items
from bibclust.ingest.readers.parsed import Parsed

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DIRECT_LINK = 5


def recognises(file: File) -> bool:
    """The collections' queries have the same format, but mostly no titles."""
    records = len(re.findall(r"^\.I +[0-9]+ *$", file.head, re.MULTILINE))
    return (
        records > 0
        and len(re.findall(r"^\.T *$", file.head, re.MULTILINE)) > 0.8 * (records - 1)
        and "\n.T" in file.head
    )


def read(file: File) -> Parsed:
    tag = pl.col("text").str.extract(r"^\.([A-Z])(?: *| +[0-9]+ *)$")
    fields = tagged.numbered(tagged.fields_of(file, tag, 2), pl.col("tag") == "I")
    records = tagged.by_record(fields, list("ITWBAKCX"))
    records = records.with_columns(key=pl.col("I").str.extract("([0-9]+)"))
    cited = _references(records).collect().group_by("row").agg(references="text")
    described = records.join(cited, "row", "left", maintain_order="left").select(
        "line",
        "key",
        "references",
        "C",
        title="T",
        abstract="W",
        year="B",
        venue=pl.col("B").str.extract(r"^(CACM)\b"),
        authors=pl.col("A").str.split("\n"),
        keywords=pl.col("K").str.split(","),
    )
    problems = tuple(tagged.run_together(fields, "T"))
    return Parsed(FileReport(file.name, "SMART", problems=problems), {_batch: described})


def _batch(fields: pl.DataFrame) -> Batch:
    return assemble("smart", fields, categories=_codes(fields))


def _codes(records: pl.DataFrame) -> pl.LazyFrame:
    """Each digit of a Computing Reviews code is a level: 3.74 lies in 3.7, and that in 3."""
    codes = items(records, code=pl.col("C").str.extract_all(r"\b[1-9](?:\.[0-9]{1,2}|\b)"))
    levels = pl.concat_list(pl.col("code").str.head(length) for length in (1, 3, 4))
    return codes.with_columns(scheme=pl.lit("cacm"), path=levels.list.unique(maintain_order=True))


def _references(records: pl.DataFrame) -> pl.LazyFrame:
    """CACM lists a link at both its ends without a direction, so the later paper is the citing."""
    parts = pl.col("entry").str.extract_groups(r"^(?<text>[0-9]+)\s+(?<kind>[0-9]+)\s+[0-9]+$")
    entries = items(records, entry=pl.col("X").str.split("\n")).select("row", parts).unnest("entry")
    kind = pl.col("kind").cast(pl.Int64, strict=False)
    # In CISI the middle number is not a kind of link but a count of co-citations.
    links = entries.filter((kind == _DIRECT_LINK) & kind.is_between(4, 6).all())
    month = pl.col("B").str.to_lowercase().str.extract(f"({'|'.join(_MONTHS)})")
    dated = records.lazy().sort(
        year_of(pl.col("B")),
        month.cast(pl.Enum(_MONTHS)),
        pl.col("key").cast(pl.Int64, strict=False),
        "row",
    )
    order = dated.select("row", text="key").with_row_index("rank")
    ranked = links.unique().join(order.drop("text"), "row").join(order.drop("row"), "text")
    return ranked.filter(pl.col("rank") > pl.col("rank_right")).sort("row", "rank_right")
