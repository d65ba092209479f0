"""Author clusters: the authors of two or more items of a document cluster."""

import polars as pl

from bibclust.core.corpus import Corpus

LEAST_ITEMS = 2


def cluster_authors(
    corpus: Corpus, members: pl.DataFrame, works: pl.DataFrame, *, cited_works: bool
) -> pl.DataFrame:
    """The authors with enough `items` in a cluster: records, and on request cited works.

    `members` are the clusters' records and `works` the cited works absorbed into them, both as
    `doc_id` and `cluster_id`.
    """

    def counted(items: pl.DataFrame, bylines: pl.DataFrame, name: str) -> pl.DataFrame:
        pairs = (
            bylines.select("doc_id", "author_id").join(items, on="doc_id").drop_nulls("author_id")
        )
        return pairs.group_by("cluster_id", "author_id").agg(pl.len().alias(name))

    records = counted(members, corpus.authorships, "records")
    cited = counted(works, corpus.cited_authorships, "cited_works")
    counts = records.join(cited, on=["cluster_id", "author_id"], how="full", coalesce=True)
    items = pl.col("records") + pl.col("cited_works") if cited_works else pl.col("records")
    chosen = counts.fill_null(0).with_columns(items=items).filter(pl.col("items") >= LEAST_ITEMS)
    return (
        chosen.with_columns(name=corpus.authors["name"].gather(chosen["author_id"]))
        .select("cluster_id", "author_id", "name", "items", "records", "cited_works")
        .sort(
            ["cluster_id", "records", "cited_works", "author_id"],
            descending=[False, True, True, False],
        )
    )
