"""How the records of another database's export are found in OpenAlex."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import polars as pl

from bibclust.errors import InputError
from bibclust.ingest import match_keys
from bibclust.ingest.batch import Batch, FileReport
from bibclust.ingest.build import build
from bibclust.ingest.openalex.client import Json
from bibclust.ingest.openalex.ids import short
from bibclust.ingest.openalex.journal import line_of
from bibclust.ingest.openalex.session import Session
from bibclust.ingest.readers import openalex, read
from bibclust.ingest.readers.parsed import batch_of

_FETCHED = "<fetched>"


@dataclass(frozen=True)
class ExportedRecords:
    """Each record by the best id that it has, or else by its title, year and first author."""

    ids: tuple[str, ...]
    """As a single look-up takes them: "W123", "doi:10.1000/x" or "pmid:123"."""
    described: tuple[tuple[str | None, int | None, str | None], ...]
    batch: Batch = field(repr=False)

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Self:
        batch, key = read(paths), pl.col("key")
        if batch.records.is_empty():
            raise InputError(f"{paths[0]} has no records to look up. Give an export of records.")
        pmids = batch.identifiers.filter(scheme="pmid").select("row", pmid="value")
        firsts = batch.authors.sort("position").unique("row", keep="first").select("row", "name")
        records = batch.records.join(pmids, "row", "left").join(firsts, "row", "left")
        records = records.with_columns(
            id=pl.coalesce(
                key.str.extract(r"^(W[0-9]+)$"),
                "doi:" + pl.col("doi"),
                key.str.extract(r"^(pmid:[0-9]+)$"),
                "pmid:" + pl.col("pmid"),
            )
        )
        bare = records.filter(pl.col("id").is_null()).select("title", "year", "name").unique()
        return cls(
            tuple(records["id"].drop_nulls().unique().sort()),
            tuple(bare.sort(pl.all()).rows()),
            batch,
        )

    def unmerged(self, works: Iterable[Json]) -> dict[str, str | None]:
        """The id and title of the works that `run` would not merge with a record of the export."""
        if not (lines := b"".join(map(line_of, works))):
            return {}
        table = pl.read_ndjson(lines, schema=openalex.SCHEMA, ignore_errors=True)
        fetched = batch_of([openalex.parsed_works(FileReport(_FETCHED, "OpenAlex"), table)])
        both = Batch.concat([self.batch, fetched])
        unlinked = replace(both, references=both.references.clear(), links=both.links.clear())
        versions = build(unlinked).state["versions"]
        alone = versions.filter((pl.col("file") == _FETCHED).all().over("doc_id"))
        return dict(alone.select("key", "title").sort("key").iter_rows())


def found_by_title(
    session: Session, title: str | None, year: int | None, author: str | None
) -> str | None:
    """The id of the only work with this title, year and first author's surname."""
    words = pl.select(match_keys.plain_words(pl.lit(title, pl.String))).item()
    if not (words and year and author):
        return None
    search = {
        "search": words[:300].rpartition(" ")[0] if len(words) > 300 else words,
        "filter": f"publication_year:{year}",
        "select": "id,title,authorships",
    }
    works = [work for work in session.candidates("works", search)[0] if work["authorships"]]
    firsts = [work["authorships"][0] for work in works]
    written = [first.get("raw_author_name") or first["author"]["display_name"] for first in firsts]
    keys = pl.DataFrame(
        {
            "title": [title, *(work["title"] for work in works)],
            "name": match_keys.surname_first(pl.Series([author, *written])),
        }
    ).select(
        match_keys.plain_words(pl.col("title")),
        name=match_keys.first_word(match_keys.name_words(pl.col("name"))),
    )
    same = [work for work, key in zip(works, keys.rows()[1:], strict=True) if key == keys.row(0)]
    return short(same[0]["id"]) if len(same) == 1 else None
