"""The collection at a glance."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus

LISTED = 1000


@dataclass(frozen=True)
class Overview:
    """`years` is whole. The other tables hold the first `LISTED` rows."""

    years: pl.DataFrame
    """The `papers` of each `year` that has any."""
    papers: pl.DataFrame
    """The most cited records: `doc_id` and `local_citations`."""
    references: pl.DataFrame
    """The most cited works that have no record: `doc_id` and `local_citations`."""
    venues: pl.DataFrame
    """Like the tables below it, a `name` and the number of its `papers`."""
    keywords: pl.DataFrame
    institutions: pl.DataFrame
    countries: pl.DataFrame


def overview_tables(corpus: Corpus, local_citations: Ints) -> dict[str, pl.DataFrame]:
    """The fields of an `Overview`."""
    records, count = corpus.records, corpus.record_count
    cited = pl.DataFrame(
        {"doc_id": np.arange(len(local_citations)), "local_citations": local_citations}
    ).cast(pl.UInt32)
    elsewhere = pl.lit(records["times_cited"]).fill_null(-1)
    years = records.drop_nulls("year").group_by("year").agg(papers=pl.len())
    return {
        "years": years.sort("year"),
        "papers": _first(cited.head(count), pl.col("local_citations"), elsewhere),
        "references": _first(cited.slice(count), pl.col("local_citations")),
        "venues": _tally(records, "venue"),
        "keywords": _tally(corpus.keywords, "keyword"),
        "institutions": _tally(corpus.affiliations, "institution"),
        "countries": _tally(corpus.affiliations, "country"),
    }


def _first(table: pl.DataFrame, *merits: pl.Expr) -> pl.DataFrame:
    return table.sort(merits, descending=True, maintain_order=True).head(LISTED)


def _tally(table: pl.DataFrame, column: str) -> pl.DataFrame:
    """Papers per value, whatever its letter case, under its most common spelling."""
    lowered, key = pl.col("name").str.to_lowercase(), pl.col("key")
    rows = table.select("doc_id", name=column).drop_nulls().with_columns(key=lowered.hash())
    uses = rows.select(key, use=key ^ pl.col("doc_id").hash()).unique("use")
    counts = uses.group_by("key").agg(papers=pl.len())
    counts = counts.filter(pl.col("papers") >= pl.col("papers").top_k(LISTED).min())
    listed = rows.filter(key.is_in(counts["key"].implode())).group_by("key", "name").len()
    spellings = listed.join(counts, on="key").with_columns(key=lowered)
    ranked = spellings.sort("papers", "key", "len", "name", descending=[True, False, True, False])
    return (
        ranked.unique("key", keep="first", maintain_order=True)
        .select("name", "papers")
        .head(LISTED)
    )
