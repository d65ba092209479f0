"""The tables on authors and their relations."""

from collections.abc import Iterator

import polars as pl

from bibclust.analyses.analysis import TABLE, Analysis, Output, Section
from bibclust.analyses.authors.author_statistics import authors_table
from bibclust.analyses.authors.coauthors import coauthorship
from bibclust.analyses.authors.communities import Relation, author_communities
from bibclust.analyses.study import Study
from bibclust.export.report import Html, table

_ROWS = 15
_HEADINGS = {
    "name": "Author",
    "papers": "Papers",
    "fractional_papers": "Fractional",
    "local_citations": "Cited here",
    "global_citations": "Cited anywhere",
    "h_index": "h-index",
}


def _communities(study: Study, by: Relation = "coauthorship") -> pl.DataFrame:
    return author_communities(study, by).communities


def _members(study: Study, by: Relation = "coauthorship") -> pl.DataFrame:
    return author_communities(study, by).members


def _section(study: Study) -> Iterator[Html]:
    authors, order = authors_table(study), ["papers", "local_citations", "author_id"]
    first = authors.top_k(_ROWS, by=order, reverse=[False, False, True])
    rows = first.sort(order, descending=[True, True, False]).select(*_HEADINGS).rows()
    caption = (
        f"The first {len(rows)} of {authors.height:,}. Only this collection's papers "
        "count, and the h-index rests on its citations, self-citations included."
    )
    yield table("Authors with the most papers", caption, list(_HEADINGS.values()), rows)


ANALYSIS = Analysis(
    "Authors",
    [
        Output(
            TABLE,
            "authors",
            authors_table,
            "Authors",
            "A row for each author of a record. Self-citations count unless a column says not.",
            "author_id name papers local_citations global_citations h_index g_index m_index "
            "global_h_index global_g_index papers_with_global_citations "
            "local_citations_without_self fractional_papers fractional_local_citations mncs "
            "top10_share fractional_mncs local_mncs local_top10_share h_index_without_self "
            "g_index_without_self first_author_papers first_author_local_citations "
            "first_author_global_citations first_year last_year active_years clusters "
            "author_clusters main_cluster_id coauthors cited_works cited_work_citations orcid "
            "person_id",
        ),
        Output(
            TABLE,
            "coauthorship",
            coauthorship,
            "Co-authors",
            "A row for each pair of co-authors.",
            "source_id target_id papers weight",
        ),
        Output(
            TABLE,
            "communities",
            _communities,
            "Communities",
            "A row for each community of authors, by coauthorship or by citations.",
            "community_id parent_id level size label main_cluster_id",
        ),
        Output(
            TABLE,
            "community-members",
            _members,
            "Members of communities",
            "A row for each author and community.",
            "author_id name community_id level",
        ),
    ],
    Section("Authors", _section),
)
