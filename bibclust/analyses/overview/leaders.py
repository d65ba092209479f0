"""The most cited works, and the commonest venues, keywords and places."""

from dataclasses import dataclass

import polars as pl

from bibclust.analyses.study import Needs, Study, local_citations, stored
from bibclust.core.cache import Tables

LISTED = 1000


@dataclass(frozen=True)
class Overview:
    """The tables hold the first `LISTED` rows."""

    papers: pl.DataFrame
    """The most cited records: `doc_id` and `local_citations`."""
    references: pl.DataFrame
    """The most cited works that have no record: `doc_id` and `local_citations`."""
    venues: pl.DataFrame
    """Like the tables below it, a `name` and the number of its `papers`."""
    keywords: pl.DataFrame
    institutions: pl.DataFrame
    countries: pl.DataFrame


def overview(study: Study) -> Overview:
    return Overview(**{name: table.whole() for name, table in _tables(study).items()})


@stored(Needs.SCOPE)
def _tables(study: Study) -> Tables:
    corpus, records = study.corpus, study.records
    cited = corpus.documents.select("doc_id", local_citations=local_citations(study))
    cited = study.scope.keep(cited.cast(pl.UInt32))
    elsewhere = pl.lit(records["times_cited"]).fill_null(-1)
    return {
        "papers": _first(cited.head(records.height), pl.col("local_citations"), elsewhere),
        "references": _first(cited.slice(records.height), pl.col("local_citations")),
        "venues": _tally(records, "venue"),
        "keywords": _tally(corpus.keywords, "keyword"),
        "institutions": _tally(corpus.affiliations, "institution"),
        "countries": _tally(corpus.affiliations, "country"),
    }


def _first(table: pl.DataFrame, *merits: pl.Expr) -> pl.DataFrame:
    return table.sort(merits, descending=True, maintain_order=True).head(LISTED)


def _tally(table: pl.DataFrame, column: str) -> pl.DataFrame:
    """Papers per value, whatever its letter case, under its most common spelling."""
    rows = table.select("doc_id", name=column).drop_nulls()
    rows = rows.with_columns(key=pl.col("name").str.to_lowercase())
    counts = rows.unique(["doc_id", "key"]).group_by("key").agg(papers=pl.len())
    listed = counts.sort("papers", "key", descending=[True, False]).head(LISTED)
    spellings = rows.join(listed, on="key").group_by("key", "papers", "name").len()
    ranked = spellings.sort("papers", "key", "len", "name", descending=[True, False, True, False])
    return ranked.unique("key", keep="first", maintain_order=True).select("name", "papers")
