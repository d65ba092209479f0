"""Telling apart the services whose records come as JSON."""

import re

from bibclust.files import File
from bibclust.ingest.batch import FileReport
from bibclust.ingest.readers import crossref, edge_list, openalex, semantic_scholar
from bibclust.ingest.readers.json_records import json_records
from bibclust.ingest.readers.nested import schema_of
from bibclust.ingest.readers.parsed import Parsed

_SERVICES = {
    "OpenAlex JSON": (
        r'"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/W[0-9]',
        openalex.SCHEMA,
        openalex.works_batch,
    ),
    "Semantic Scholar": (r'"paperId"\s*:', semantic_scholar.SCHEMA, semantic_scholar.papers_batch),
    "Crossref": (r'"DOI"\s*:\s*"10\.', crossref.SCHEMA, crossref.works_batch),
    "OpenCitations": (r'"oci"\s*:', schema_of({"citing": str, "cited": str}), None),
}


def _service(file: File) -> str | None:
    if not file.head.lstrip().startswith(("{", "[")):
        return None
    return next(
        (name for name, (sign, *_) in _SERVICES.items() if re.search(sign, file.head)), None
    )


def recognises(file: File) -> bool:
    return _service(file) is not None


def read(file: File) -> Parsed:
    format = str(_service(file))
    _, schema, mapper = _SERVICES[format]
    records, problems = json_records(file, schema)
    report = FileReport(file.name, format, problems=problems)
    if mapper is None:
        return edge_list.parsed_index(report, records)
    return Parsed(report, {mapper: records})
