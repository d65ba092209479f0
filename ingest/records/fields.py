"""Merging the versions of each record field by field."""

import polars as pl

from bibclust.core.corpus import SCHEMAS
from bibclust.core.schema import conform
from bibclust.ingest.batch import Batch
from bibclust.ingest.records.authorships import merged_bylines
from bibclust.ingest.records.versions import is_preprint

_FIELDS = [
    name for name in SCHEMAS["documents"] if name not in {"doc_id", "is_record", "reference"}
]


def merged_fields(versions: pl.DataFrame) -> pl.DataFrame:
    """One row for each `doc_id`, with each field from the first of the versions that has it."""
    table = versions.with_columns(
        venue=pl.coalesce("venue", "venue_short"), year=pl.coalesce("year", "early_year")
    )
    has_others = pl.col("doc_id").is_duplicated()
    title = pl.col("title").drop_nulls()
    doi = pl.col("doi").drop_nulls()
    chosen = {name: pl.col(name).drop_nulls().first() for name in _FIELDS} | {
        # Older exports write titles in capitals.
        "title": title.get((title != title.str.to_uppercase()).arg_max(), null_on_oob=True),
        # Another version may show that something was pasted after the DOI.
        "doi": doi.filter(doi.first().str.starts_with(doi)).min(),
        "times_cited": pl.col("times_cited").max(),
    }
    merged = table.filter(has_others).group_by("doc_id").agg(**chosen)
    return pl.concat([table.filter(~has_others).select("doc_id", *_FIELDS), merged])


def merged_details(versions: pl.DataFrame, batch: Batch) -> dict[str, pl.DataFrame]:
    """The corpus's tables on records, from what the batch says of their `versions`."""
    places = versions.select(
        "row", "doc_id", is_published=~is_preprint(), has_others=pl.col("doc_id").is_duplicated()
    )
    places = places.with_row_index("rank")
    parts = {
        name: table.join(places, on="row", maintain_order="left")
        for name, table in _stated(versions, batch).items()
    }
    merged = _merged({name: part.filter("has_others") for name, part in parts.items()})
    return {
        name: pl.concat(
            conform(piece, SCHEMAS[name])
            for piece in (part.filter(~pl.col("has_others")), merged[name])
        ).sort("doc_id", *(["position"] if name == "authorships" else []), maintain_order=True)
        for name, part in parts.items()
    }


def _stated(versions: pl.DataFrame, batch: Batch) -> dict[str, pl.DataFrame]:
    own_id = pl.col("key").str.strip_prefix("pmid:")
    scheme = pl.when(pl.col("key") != own_id).then(pl.lit("pmid")).otherwise("source")
    identifiers = [
        versions.select("row", scheme=scheme, value=own_id),
        versions.select("row", scheme=pl.lit("doi"), value="doi"),
        batch.identifiers,
    ]
    return {
        "abstracts": versions.select("row", "abstract").drop_nulls(),
        "authorships": batch.authors,
        "affiliations": batch.affiliations,
        "keywords": batch.keywords,
        "categories": batch.categories,
        "identifiers": pl.concat(identifiers).drop_nulls().unique(maintain_order=True),
        "outside_citations": versions.select("row", "source", count="times_cited").drop_nulls(),
    }


def _merged(parts: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    parts = {name: part.sort("rank", maintain_order=True) for name, part in parts.items()}

    def best(name: str, *same: pl.Expr | str, by: pl.Expr | None = None) -> pl.DataFrame:
        """The first row among those that are the same, or the highest `by`."""
        table = parts[name]
        if by is not None:
            table = table.sort(by, descending=True, nulls_last=True, maintain_order=True)
        return table.filter(pl.struct("doc_id", *same).is_first_distinct())

    authorships, affiliations = merged_bylines(parts["authorships"], parts["affiliations"])
    return {
        "abstracts": best("abstracts", by=pl.col("abstract").str.len_chars()),
        "authorships": authorships,
        "affiliations": affiliations,
        "keywords": best("keywords", pl.col("keyword").str.to_lowercase(), by=pl.col("by_author")),
        "categories": best("categories", "scheme", "code", pl.col("path").list.last()),
        "identifiers": best("identifiers", "scheme", "value"),
        "outside_citations": best("outside_citations", "source", by=pl.col("count")),
    }
