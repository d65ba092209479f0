"""The tables of the records and of what they state."""

from collections.abc import Callable

import polars as pl

from bibclust.analyses.analysis import BIBLIOGRAPHY, TABLE, Analysis, Output
from bibclust.analyses.authors import impact
from bibclust.analyses.clusters.hierarchy import records_of, with_clusters
from bibclust.analyses.study import Study
from bibclust.export import bibliography

_INDICATORS = (
    "author_count local_citations local_citations_without_self global_citations ncs top10 "
    "reference_level reference_size local_ncs local_top10"
)


def _papers(study: Study, cluster_id: int | None = None) -> pl.DataFrame:
    records = records_of(study, cluster_id)
    bylines = study.corpus.authorships.group_by("doc_id").agg(authors="name")
    described = records.join(bylines, on="doc_id", how="left", maintain_order="left").select(
        "doc_id", "key", "doi", "title", "authors", "year", "venue"
    )
    scores = impact.indicators(study)[records["doc_id"]].drop("doc_id", "year")
    return with_clusters(study, described).hstack(scores)


def _documents(study: Study) -> pl.DataFrame:
    documents, absorbed = study.scope.keep(study.corpus.documents), study.snapshot.table("absorbed")
    return documents.join(absorbed, on="doc_id", how="left", maintain_order="left")


def _bibliography(study: Study, cluster_id: int | None = None) -> pl.DataFrame:
    return bibliography.entries(study.corpus, records_of(study, cluster_id))


def _stated(table: str, *hidden: str) -> Callable[[Study], pl.DataFrame]:
    return lambda study: study.corpus.table(table).drop(hidden)


ANALYSIS = Analysis(
    "Papers",
    [
        Output(
            TABLE,
            "papers",
            _papers,
            "Papers",
            "A row for each record, with its byline, finest cluster and indicators: the sheet to "
            "start from.",
            f"doc_id key doi title authors year venue cluster_id cluster {_INDICATORS}",
        ),
        Output(
            TABLE,
            "documents",
            _documents,
            "Records and cited works",
            "A row for each record, then for each work that is only cited. `key` is the source's "
            "own id.",
            "doc_id key doi title year is_record first_author venue volume issue first_page "
            "last_page article_number type language times_cited reference absorbed_by",
        ),
        Output(
            TABLE,
            "citations",
            _stated("citations"),
            "Citations",
            "A row for each link from a record to a document.",
            "citing_id cited_id",
        ),
        Output(
            TABLE,
            "paper-indicators",
            impact.paper_indicators,
            "Indicators of papers",
            "A row for each record.",
            f"doc_id year {_INDICATORS}",
        ),
        Output(
            TABLE,
            "authorships",
            _stated("authorships", "ids", "is_reassigned"),
            "Bylines",
            "A row for each name in a byline, as written. `position` counts from 1.",
            "doc_id position author_id name",
        ),
        Output(
            TABLE,
            "abstracts",
            _stated("abstracts"),
            "Abstracts",
            "A row for each record that has one.",
            "doc_id abstract",
        ),
        Output(
            TABLE,
            "keywords",
            _stated("keywords"),
            "Keywords",
            "A row for each keyword of a record.",
            "doc_id keyword by_author",
        ),
        Output(
            TABLE,
            "categories",
            _stated("categories"),
            "Subject codes",
            "A row for each subject code of a record.",
            "doc_id scheme code path weight",
        ),
        Output(
            TABLE,
            "affiliations",
            _stated("affiliations"),
            "Addresses",
            "A row for each address of a record.",
            "doc_id position affiliation institution institution_id country",
        ),
        Output(
            TABLE,
            "identifiers",
            _stated("identifiers"),
            "Identifiers",
            "A row for each id by which a source knows a record.",
            "doc_id scheme value",
        ),
        Output(
            TABLE,
            "outside-citations",
            _stated("outside_citations"),
            "The sources' citation counts",
            "A row for each record and source of a count.",
            "doc_id source count",
        ),
        Output(
            TABLE,
            "duplicates",
            _stated("duplicates"),
            "Duplicates",
            "A row for each version merged into a record, and each pair that is suspected or kept "
            "apart, with the reason.",
            "doc_id key other_key status reason title other_title file line other_file other_line",
        ),
        Output(
            BIBLIOGRAPHY,
            "bibliography",
            _bibliography,
            "Bibliography",
            "The records, with their authors, source, keywords and abstract.",
        ),
    ],
)
