"""Everything that is known of one document."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from bibclust.analyses.clusters.cluster_report import describe
from bibclust.core.corpus import Corpus


@dataclass(frozen=True)
class Paper:
    facts: dict[str, Any]
    """Its row of `documents`, with the columns of `describe`."""
    abstract: str | None
    authors: pl.DataFrame
    """`author_id` and `name`, in the byline's order. A work without a record has its first."""
    keywords: list[str]
    clusters: pl.DataFrame
    """Its clusters from the top level down, with `is_primary`."""
    references: pl.Series
    citers: pl.Series
    absorbed: pl.Series
    """The documents that it absorbed."""
    absorbed_by: int | None


def paper(
    corpus: Corpus,
    doc_id: int,
    abstract: str | None,
    clusters: pl.DataFrame,
    absorbed: pl.DataFrame,
) -> Paper:
    row = corpus.documents[doc_id]
    host = absorbed.filter(doc_id=doc_id)["absorbed_by"]
    keywords = corpus.keywords.filter(doc_id=doc_id)["keyword"]
    return Paper(
        facts=row.row(0, named=True) | describe(corpus, row.select("doc_id")).row(0, named=True),
        abstract=abstract,
        authors=_byline(corpus, doc_id),
        keywords=list({word.lower(): word for word in keywords}.values()),
        clusters=clusters,
        references=corpus.citations.filter(citing_id=doc_id)["cited_id"].alias("doc_id"),
        citers=corpus.citations.filter(cited_id=doc_id)["citing_id"].alias("doc_id"),
        absorbed=absorbed.filter(absorbed_by=doc_id)["doc_id"],
        absorbed_by=host[0] if len(host) else None,
    )


def _byline(corpus: Corpus, doc_id: int) -> pl.DataFrame:
    if doc_id < corpus.record_count:
        return (
            corpus.authorships.select("doc_id", "author_id", "name")
            .filter(doc_id=doc_id)
            .drop("doc_id")
        )
    known = corpus.cited_authorships.filter(doc_id=doc_id)["author_id"].drop_nulls()
    return corpus.authors[known].select("author_id", "name")
