"""The report on one cluster, after Fig. 5 of Salton and Bergmark (1976)."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Ints
from bibclust.core.corpus import Corpus


@dataclass(frozen=True)
class ClusterReport:
    """Tables of documents have the columns of `describe`, and those named here."""

    cluster_id: int
    level: int
    label: str
    size: int
    ancestors: pl.DataFrame
    """The clusters above, from the top down."""
    children: pl.DataFrame
    representative: dict[str, object]
    papers: pl.DataFrame
    """Its records, with `local_citations`, `absorbed` (a count) and `absorbed_by`."""
    references: pl.DataFrame
    """What its records cite, with `citations` from them, and `is_absorbed` into the cluster."""
    citers: pl.DataFrame
    """Records outside it that cite it, with the number of such `citations`."""
    authors: pl.DataFrame
    """Its author cluster, counting `records` and `cited_works` side by side."""


def describe(corpus: Corpus, rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` with what a reader needs to know of each `doc_id`.

    `name` is the title, else the reference as cited, else null for a bare id. `url` is set only
    for a DOI or an OpenAlex id, so it is always safe to link to.
    """
    shown = "key", "is_record", "first_author", "year", "venue", "doi", "times_cited"
    key, doi = pl.col("key"), pl.col("doi")
    escaped = doi.str.replace_many({c: f"%{ord(c):02X}" for c in '%"#?<> \\'})
    facts = corpus.documents.select(*shown, "title", "reference")[rows["doc_id"]].select(
        *shown,
        name=pl.coalesce("title", "reference"),
        url=pl.coalesce(
            "https://doi.org/" + escaped,
            pl.when(key.str.contains(r"^W\d+$")).then("https://openalex.org/" + key),
        ),
    )
    return rows.hstack(facts)


def papers(corpus: Corpus, members: pl.Series, absorbed: pl.DataFrame, cited: Ints) -> pl.DataFrame:
    guests = absorbed.filter(pl.col("absorbed_by").is_in(members.implode()))
    rows = (
        members.to_frame()
        .with_columns(local_citations=cited[members.to_numpy()])
        .join(guests.group_by(doc_id="absorbed_by").agg(absorbed=pl.len()), on="doc_id", how="left")
        .with_columns(pl.col("absorbed").fill_null(0))
        .join(guests, on="doc_id", how="left")
    )
    return describe(corpus, rows.sort("local_citations", "doc_id", descending=[True, False]))


def links_of(corpus: Corpus, members: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Per `doc_id`, its `citations` from the members; and those of outside records to them."""
    inside = np.zeros(corpus.documents.height, np.bool_)
    inside[members.to_numpy()] = True
    citing, cited = (corpus.citations[end].to_numpy() for end in ("citing_id", "cited_id"))
    from_inside = inside[citing]

    def tally(ends: Ints) -> pl.DataFrame:
        counts = pl.Series("doc_id", ends).value_counts(name="citations")
        return counts.sort("citations", "doc_id", descending=[True, False])

    return tally(cited[from_inside]), tally(citing[inside[cited] & ~from_inside])


def references(corpus: Corpus, cited: pl.DataFrame, works: pl.Series) -> pl.DataFrame:
    """Most cited first, except that bare ids follow the works that have a name."""
    rows = describe(corpus, cited.with_columns(is_absorbed=pl.col("doc_id").is_in(works.implode())))
    return rows.sort(pl.col("name").is_null(), maintain_order=True)
