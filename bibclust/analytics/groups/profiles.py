"""Where and when the groups publish, and how they are linked."""

import numpy as np
import polars as pl

from bibclust.analytics.portfolios import Portfolios
from bibclust.corpus import Corpus


def profile(papers: pl.DataFrame, places: pl.DataFrame, place: str, records: int) -> pl.DataFrame:
    """Each `group`'s `papers` in each place: a cluster or an area, given for each `doc_id`.

    `share` is the part of the group's papers, and `specialisation` that share over the place's
    share of the collection's `records`. Groups keep their order, with their largest places first.
    """
    totals = papers.group_by("group", maintain_order=True).agg(total=pl.len()).with_row_index()
    sizes = places.group_by(place).agg(size=pl.len())
    share = pl.col("papers") / pl.col("total")
    return (
        papers.select("group", "doc_id")
        .join(places, on="doc_id")
        .group_by("group", place)
        .agg(papers=pl.len())
        .join(totals, on="group")
        .join(sizes, on=place)
        .sort("index", "papers", place, descending=[False, True, False])
        .select(
            "group", place, "papers", share=share, specialisation=share * records / pl.col("size")
        )
    )


def trends(papers: pl.DataFrame) -> pl.DataFrame:
    """Each group's `papers` and `mncs` in every year from the groups' first paper to their last."""
    dated = papers.drop_nulls("year")
    span = dated["year"].to_numpy()
    years = np.arange(span.min(), span.max() + 1) if len(span) else span
    found = dated.group_by("group", "year").agg(papers=pl.len(), mncs=pl.col("ncs").mean().round(9))
    return (
        dated.select(pl.col("group").unique(maintain_order=True))
        .join(
            pl.DataFrame({"year": years}).cast(pl.Int32), how="cross", maintain_order="left_right"
        )
        .join(found, on=["group", "year"], how="left", maintain_order="left")
        .with_columns(pl.col("papers").fill_null(0))
    )


def flows(groups: list[str], owned: Portfolios, corpus: Corpus) -> pl.DataFrame:
    """For each `source` and `target` group that are linked, or are one and the same.

    `shared_papers` belong to both, and `citations` go from the source's papers to the target's.
    `groups` are the first rows of `owned`.
    """
    papers = owned.matrix[: len(groups)]
    shared = (papers @ papers.T).toarray()
    cited = (papers @ corpus.citation_matrix)[:, : corpus.record_count] @ papers.T
    citations = cited.toarray()
    sources, targets = np.nonzero(shared + citations)
    names = pl.Series(groups, dtype=pl.String)
    return pl.DataFrame(
        {
            "source": names[sources],
            "target": names[targets],
            "shared_papers": shared[sources, targets].astype(np.int64),
            "citations": citations[sources, targets].astype(np.int64),
        }
    )
