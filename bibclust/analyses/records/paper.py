"""Everything that is known of one document."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.contents import cited_memberships
from bibclust.analyses.records.description import describe
from bibclust.analyses.study import Study
from bibclust.core.corpus import Corpus
from bibclust.errors import InputError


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


def paper(study: Study, doc_id: int) -> Paper:
    corpus, absorbed = study.whole.corpus, study.snapshot.table("absorbed")
    if not 0 <= doc_id < corpus.documents.height:
        raise InputError(f"There is no document {doc_id}.")
    abstracts = study.snapshot.tables["abstracts"].query(lambda rows: rows.filter(doc_id=doc_id))
    row = corpus.documents[doc_id]
    host = absorbed.filter(doc_id=doc_id)["absorbed_by"]
    keywords = corpus.keywords.filter(doc_id=doc_id)["keyword"]
    return Paper(
        facts=row.row(0, named=True) | describe(corpus, row.select("doc_id")).row(0, named=True),
        abstract=next(iter(abstracts["abstract"]), None),
        authors=_byline(corpus, doc_id),
        keywords=list({word.lower(): word for word in keywords}.values()),
        clusters=_clusters(study.whole, doc_id),
        references=corpus.citations.filter(citing_id=doc_id)["cited_id"].alias("doc_id"),
        citers=corpus.citations.filter(cited_id=doc_id)["citing_id"].alias("doc_id"),
        absorbed=absorbed.filter(absorbed_by=doc_id)["doc_id"],
        absorbed_by=host[0] if len(host) else None,
    )


def check_record(study: Study, doc_id: int) -> None:
    if not 0 <= doc_id < study.corpus.record_count:
        raise InputError(f"There is no paper {doc_id} in this collection.")


def _clusters(study: Study, doc_id: int) -> pl.DataFrame:
    if doc_id < study.corpus.record_count:
        own = study.tree.memberships.filter(doc_id=doc_id)
    else:
        own = cited_memberships(study).filter(doc_id=doc_id).with_columns(is_primary=True)
    clusters = hierarchy.clusters(study).join(own["cluster_id", "is_primary"], on="cluster_id")
    return clusters.sort("level", "cluster_id", descending=[True, False])


def _byline(corpus: Corpus, doc_id: int) -> pl.DataFrame:
    if doc_id < corpus.record_count:
        return (
            corpus.authorships.select("doc_id", "author_id", "name")
            .filter(doc_id=doc_id)
            .drop("doc_id")
        )
    known = corpus.cited_authorships.filter(doc_id=doc_id)["author_id"].drop_nulls()
    return corpus.authors[known].select("author_id", "name")
