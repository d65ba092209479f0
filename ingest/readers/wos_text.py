"""Web of Science plain text."""

import re

import polars as pl

from bibclust.files import File
from bibclust.ingest.batch import FileReport
from bibclust.ingest.readers import tagged, wos
from bibclust.ingest.readers.parsed import Parsed


def recognises(file: File) -> bool:
    start = r"^(FN .*\n+VR [0-9]|PT [A-Z] *\n+[A-Z][A-Z0-9] )"
    return bool(re.search(start, file.head, re.MULTILINE))


def read(file: File) -> Parsed:
    text, tag = pl.col("text"), pl.col("tag")
    # Exports that were joined end to end have "EFFN …" on one line.
    is_tagged = text.str.contains(r"^(?:EF)?[A-Z][A-Z0-9](?:\s|$)")
    fields = tagged.fields_of(file, pl.when(is_tagged).then(text.str.head(2)), 2)
    fields = fields.filter(~tag.is_in(["FN", "VR", "EF"]))
    records, problems = tagged.closed_records(fields, "PT", wos.TAGS)
    return Parsed(
        FileReport(file.name, "Web of Science text", problems=problems), {wos.wos_batch: records}
    )
