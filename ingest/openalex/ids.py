"""The ids by which works, people and institutions are asked for, as users type them."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import polars as pl

from bibclust.errors import InputError
from bibclust.files import Table, open_file, read_table, tables_in
from bibclust.ingest.doi import clean_doi, is_doi
from bibclust.ingest.readers import values
from bibclust.ingest.readers.openalex import PLACEHOLDERS

_DOI_HEADERS = dict.fromkeys(["dois", "di"], "doi")


def short(link: str) -> str:
    """The "W123" of "https://openalex.org/W123"."""
    return link.rpartition("/")[2]


def openalex_id(text: str, letter: str) -> str | None:
    """The id in "A123", "openalex:A123" or a link, if it starts with `letter`."""
    found = re.fullmatch(rf"(?i)(?:\S*openalex\S*[:/])?({letter}[0-9]+)", text.strip())
    return found[1].upper() if found else None


def author_id(text: str) -> str | None:
    if (id := openalex_id(text, "A")) in PLACEHOLDERS:
        raise InputError(f"{id} stands for all unknown or deleted authors. Name a person.")
    return id


def ror_id(text: str) -> str | None:
    found = re.fullmatch(r"(?:\S*ror\.org/|ror:)?(0[a-z0-9]{6}[0-9]{2})", text.strip().lower())
    return found[1] if found else None


def orcid(text: str) -> str:
    if (found := pl.select(values.orcid(pl.lit(text))).item()) is None:
        raise InputError(f"{text!r} is not an ORCID. Type it like 0000-0002-1825-0097.")
    return str(found).removeprefix("orcid:")


def dois_of(items: Iterable[str | PathLike[str]]) -> list[str]:
    """The distinct DOIs among items that are each a DOI or a file of them."""
    found: list[str] = []
    for item in items:
        text = pl.lit(str(item).strip())
        doi = pl.select(pl.when(is_doi(text)).then(clean_doi(text))).item()
        found += [doi] if doi else _dois_in(Path(item))
    return sorted(set(found))


def _dois_in(path: Path) -> list[str]:
    """From a table's `doi` column, or else from anywhere in a text."""
    file = open_file(path)
    headers = {"doi", *_DOI_HEADERS}
    if file.kind != "text" or any(headers & {*t.headers} for t in tables_in(file, headers)):
        texts = _checked(read_table(path, ["doi"], aliases=_DOI_HEADERS).without_totals())
    else:
        # Old DOIs hold commas and semicolons, so those separate only before another DOI.
        texts = pl.Series(re.split(r"(?i)\s|[,;]+(?=\"?(?:10\.\d{4}|https?:|doi)|\s|$)", file.text))
    dois = pl.select(clean_doi(pl.lit(texts))).to_series().drop_nulls()
    if dois.is_empty():
        raise InputError(f"{file.name} holds no DOI. Give one a line, or a column headed `doi`.")
    return dois.to_list()


def _checked(table: Table) -> pl.Series:
    """The column of DOIs. A cell with a digit was meant as one; words such as "none" were not."""
    doi = pl.col("doi")
    wrong = table.rows.filter(doi.str.contains("[0-9]") & clean_doi(doi).is_null())
    if wrong.height:
        line, text = wrong.select("line", "doi").row(0)
        raise InputError(f"{table.place(line)}: {text[:60]!r} is not a DOI. Correct or remove it.")
    return table.rows["doi"]
