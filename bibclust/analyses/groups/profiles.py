"""Where and when the groups publish, and how they are linked."""

import numpy as np
import polars as pl

from bibclust.analyses.authors.portfolios import Portfolios
from bibclust.analyses.study import Study
from bibclust.core.arrays import sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.interning import intern


def profile(study: Study, papers: pl.DataFrame, places: pl.DataFrame, place: str) -> pl.DataFrame:
    """Each `group`'s `papers` in each place: a cluster or an area, given for each `doc_id`.

    `share` is the part of the group's papers, and `specialisation` that share over the place's
    share of the records under study. Groups keep their order, with their largest places first.
    """
    records = study.corpus.record_count
    (group, groups), (code, values) = intern(papers["group"]), intern(places[place])
    owned = sparse(group, papers["doc_id"], (len(groups), records))
    cells = (owned @ sparse(places["doc_id"], code, (records, len(values)))).tocoo()
    shares = cells.data / np.bincount(group)[cells.row]
    table = pl.DataFrame(
        {
            "order": cells.row,
            "group": groups.gather(cells.row),
            place: values.gather(cells.col),
            "papers": cells.data.astype(np.uint32),
            "share": shares,
            "specialisation": shares * study.records.height / np.bincount(code)[cells.col],
        }
    )
    return table.sort("order", "papers", place, descending=[False, True, False]).drop("order")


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
    holders = papers.T.tocsr()
    holders.resize(corpus.documents.height, len(groups))
    citations = (papers @ (corpus.citation_matrix @ holders)).toarray()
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
