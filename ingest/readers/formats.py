"""Telling a file's format from its content."""

from bibclust.errors import InputError
from bibclust.files import File, tables_in
from bibclust.files.table_reader import headers_found
from bibclust.ingest.readers import (
    bibtex,
    dimensions,
    edge_list,
    json_works,
    lens,
    medline,
    openalex,
    openalex_csv,
    plain_table,
    pubmed_xml,
    ris,
    scopus,
    smart,
    wos_table,
    wos_text,
)
from bibclust.ingest.readers.parsed import Parsed, passed_over

_TEXT_READERS = (json_works, pubmed_xml, wos_text, medline, ris, smart, bibtex)
# The databases come first, since their tables also have a title and a DOI.
_TABLE_READERS = (wos_table, scopus, openalex_csv, lens, dimensions, edge_list, plain_table)
_HEADERS = {header for reader in _TABLE_READERS for header in reader.HEADERS}


def read_file(file: File) -> list[Parsed]:
    """The fields of the file, or of each of its sheets that holds a bibliography."""
    if file.kind == "text":
        for reader in _TEXT_READERS:
            if reader.recognises(file):
                return [reader.read(file)]
    if file.kind == "parquet" and openalex.recognises_parquet(file):
        return [openalex.read_parquet(file)]
    tables = tables_in(file, _HEADERS)
    parsed: list[Parsed] = []
    for table in tables:
        if fitting := [reader for reader in _TABLE_READERS if reader.recognises(table)]:
            parsed.append(fitting[0].read(table.without_totals()))
        else:
            parsed.append(passed_over(table.name, "The sheet has no header of a known format."))
    if any(part.report.format for part in parsed):
        return parsed
    if file.kind == "text" and edge_list.recognises_headerless(file):
        return [edge_list.read_headerless(file)]
    if not file.data.strip():
        raise InputError(f"{file.name} is empty. Export it again.")
    found = headers_found(tables)
    raise InputError(
        f"{file.name} is not a bibliography in a known format.{found} Give an export from a "
        "database, a RIS or BibTeX file, a table with a title or doi column, or a list of "
        "citations with the columns citing and cited."
    )
