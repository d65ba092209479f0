"""What every reader returns: records as one source states them, before any merging."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import PurePath
from typing import Self

import polars as pl

from bibclust.core import corpus
from bibclust.core.schema import ID, Schema, conform

GRAMMARS = pl.Enum(["id", "wos", "scopus", "free"])
"""How a reference is written. "id" is a DOI or a source's id; "free" may be an id or any style."""


def _by_row(name: str) -> Schema:
    return {"row": ID} | {k: v for k, v in corpus.SCHEMAS[name].items() if k != "doc_id"}


SCHEMAS: dict[str, Schema] = {
    "records": {
        "row": ID,  # 0, 1, 2, … within the batch
        "source": pl.String,  # the database ("wos", "scopus", …), or the format if it names none
        "file": pl.String,
        "line": pl.UInt32,
        "key": pl.String,  # the source's own id, if it has one
        "doi": pl.String,
        "title": pl.String,
        "abstract": pl.String,
        "year": pl.Int32,
        "early_year": pl.Int32,  # of early access
        "venue": pl.String,
        "venue_short": pl.String,
        "volume": pl.String,
        "issue": pl.String,
        "first_page": pl.String,
        "last_page": pl.String,
        "article_number": pl.String,
        "type": pl.String,
        "language": pl.String,
        "times_cited": pl.Int64,
        "declared_references": pl.UInt32,
    },
    "authors": {
        "row": ID,
        "position": pl.UInt32,
        "name": pl.String,  # as written, in the fullest form that the source gives
        "ids": pl.List(pl.String),
    },
    "references": {"row": ID, "grammar": GRAMMARS, "text": pl.String},
    # What a source with structured references says about the work behind a reference's `text`.
    "cited_works": {
        "text": pl.String,
        "doi": pl.String,
        "first_author": pl.String,
        "year": pl.Int32,
        "title": pl.String,
        "venue": pl.String,
        "volume": pl.String,
        "first_page": pl.String,
    },
    # Edge lists: ids or DOIs at both ends, which may belong to the records of another file.
    "links": {"citing": pl.String, "cited": pl.String},
    "affiliations": _by_row("affiliations"),
    "keywords": _by_row("keywords"),
    "categories": _by_row("categories"),
    "identifiers": _by_row("identifiers"),  # other than `key` and `doi`: "pmid", "mag", "arxiv", …
}
BY_ROW = [name for name, schema in SCHEMAS.items() if "row" in schema]


@dataclass(frozen=True)
class Problem:
    """A part of a file that was skipped or read only in part."""

    line: int | None
    reason: str


@dataclass(frozen=True)
class FileReport:
    name: str
    format: str | None  # None for a file that was passed over
    records: int = 0
    references: int = 0
    problems: tuple[Problem, ...] = ()
    advice: tuple[str, ...] = ()
    encoding: str | None = None  # of a text file
    path: str | None = None  # absolute, of the file or archive on disk; not for exports


def named_apart(files: Iterable[FileReport], taken: Iterable[str] = ()) -> list[FileReport]:
    """Give a file whose name is in use its folder as well, or else a number."""
    used, named = set(taken), []
    for file in files:
        parts, first = PurePath(file.path or "").parts[1:], file.name.partition("/")[0]
        depth = max((i for i, part in enumerate(parts) if part == first), default=0)
        in_folder = ["/".join([parts[depth - 1], file.name])] if depth else []
        numbered = (f"{file.name} ({number})" for number in count(2))
        name = next(name for name in chain([file.name], in_folder, numbered) if name not in used)
        used.add(name)
        named.append(replace(file, name=name.encode(errors="replace").decode()))
    return named


@dataclass(frozen=True)
class Batch:
    """The tables of `SCHEMAS`, joined on `row`, and an account of the files they came from."""

    records: pl.DataFrame
    authors: pl.DataFrame
    references: pl.DataFrame
    cited_works: pl.DataFrame
    links: pl.DataFrame
    affiliations: pl.DataFrame
    keywords: pl.DataFrame
    categories: pl.DataFrame
    identifiers: pl.DataFrame
    files: tuple[FileReport, ...] = field(default=())

    @classmethod
    def of(cls, files: Sequence[FileReport] = (), **tables: pl.DataFrame) -> Self:
        """Tables not given are empty, and columns not given are null."""
        if unknown := tables.keys() - SCHEMAS.keys():
            raise TypeError(f"not tables of a batch: {sorted(unknown)}")
        held = {name: conform(tables.get(name), schema) for name, schema in SCHEMAS.items()}
        return cls(**held, files=tuple(files))

    @classmethod
    def concat(cls, batches: Sequence["Batch"]) -> Self:
        parts: dict[str, list[pl.DataFrame]] = {name: [] for name in SCHEMAS}
        offset = 0
        for batch in batches:
            for name, schema in SCHEMAS.items():
                table = getattr(batch, name)
                shifted = table.with_columns(pl.col("row") + offset) if "row" in schema else table
                parts[name].append(shifted)
            offset += batch.records.height
        files = [report for batch in batches for report in batch.files]
        return cls.of(files, **{name: pl.concat(part) for name, part in parts.items() if part})

    def filter(self, is_kept: pl.Series) -> Self:
        """Some of the records, numbered afresh, with all that is said of them."""
        if is_kept.all():
            return self
        rows = self.records["row"].filter(is_kept)
        renumbered = pl.col("row").replace_strict(rows, range(rows.len()), return_dtype=ID)
        tables = {
            name: getattr(self, name).filter(pl.col("row").is_in(rows.implode())) for name in BY_ROW
        }
        return replace(self, **{name: t.with_columns(renumbered) for name, t in tables.items()})
