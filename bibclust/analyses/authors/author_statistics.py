"""The table of authors."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from bibclust.analyses.authors.cluster_authors import LEAST_ITEMS
from bibclust.analyses.authors.coauthors import coauthor_counts
from bibclust.analyses.authors.impact import indicators
from bibclust.analyses.authors.portfolios import (
    Columns,
    Portfolios,
    author_portfolios,
    counts,
    numbers,
    reals,
)
from bibclust.analyses.study import Needs, Study, stored_table
from bibclust.cluster.neighbours import strongest
from bibclust.core.arrays import in_threads, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import ID
from bibclust.core.tree import ClusterTree


def authors_table(study: Study) -> pl.DataFrame:
    """Statistics for each author of a record. In the whole collection, row i is author i.

    `h_index`, `g_index` and `m_index` rest on local citations, self-citations included.
    An unknown count is null.
    """
    rows = author_statistics(study)
    return rows if study is study.whole else rows.filter(pl.col("papers") > 0)


@stored_table(Needs.PEOPLE | Needs.SCOPE)
def author_statistics(study: Study) -> pl.DataFrame:
    """Row i describes author i, who may have no paper within the scope."""
    corpus, tree = study.whole.corpus, study.tree
    authors, papers = author_portfolios(study), indicators(study)
    parts: list[Callable[[], Columns]] = [
        partial(citation_columns, authors, papers),
        partial(impact_columns, authors, papers),
        partial(_indices_without_self, authors, papers),
        partial(_first_author, study.corpus, authors, papers),
        partial(_years, authors, papers),
        partial(_clusters, authors, tree),
        lambda: {"coauthors": counts(coauthor_counts(authors))},
        partial(_cited_works, corpus, authors),
    ]
    people = corpus.authors.head(authors.matrix.shape[0])
    table = people.select("author_id", "name")
    for columns in in_threads(lambda part: part(), parts):
        table = table.with_columns(**columns)
    # Citations are seen only up to the collection's end, so that is where a career is cut off.
    career = pl.lit(papers["year"].max(), pl.Int64) - pl.col("first_year") + 1
    m_index = (pl.col("h_index") / career).alias("m_index")
    table.insert_column(table.get_column_index("g_index") + 1, m_index)
    return table.hstack(people.select("orcid", "person_id"))


def citation_columns(owners: Portfolios, papers: pl.DataFrame) -> Columns:
    """Counts and indices over each owner's distinct papers."""
    local, outside = numbers(papers["local_citations"]), numbers(papers["global_citations"])
    (h, g), (outside_h, outside_g) = owners.h_and_g(local), owners.h_and_g(outside)
    known = owners.known(outside)
    return {
        "papers": counts(owners.sizes),
        "local_citations": counts(owners.total(local)),
        "global_citations": counts(owners.known_total(outside)),
        "h_index": counts(h),
        "g_index": counts(g),
        "global_h_index": counts(np.where(known > 0, outside_h, np.nan)),
        "global_g_index": counts(np.where(known > 0, outside_g, np.nan)),
        "papers_with_global_citations": counts(known),
        "local_citations_without_self": counts(
            owners.total(numbers(papers["local_citations_without_self"]))
        ),
    }


def impact_columns(owners: Portfolios, papers: pl.DataFrame) -> Columns:
    """Normalised impact, and fractional counts in which an author has 1/n of a paper."""
    share = 1 / np.maximum(numbers(papers["author_count"]), 1)
    return {
        "fractional_papers": reals(owners.total(share)),
        "fractional_local_citations": reals(
            owners.total(share * numbers(papers["local_citations"]))
        ),
        "mncs": reals(owners.mean(numbers(papers["ncs"]))),
        "top10_share": reals(owners.mean(numbers(papers["top10"]))),
        "fractional_mncs": reals(owners.mean(numbers(papers["ncs"]), share)),
        "local_mncs": reals(owners.mean(numbers(papers["local_ncs"]))),
        "local_top10_share": reals(owners.mean(numbers(papers["local_top10"]))),
    }


def _indices_without_self(authors: Portfolios, papers: pl.DataFrame) -> Columns:
    h, g = authors.h_and_g(numbers(papers["local_citations_without_self"]))
    return {"h_index_without_self": counts(h), "g_index_without_self": counts(g)}


def _first_author(corpus: Corpus, authors: Portfolios, papers: pl.DataFrame) -> Columns:
    firsts = corpus.authorships.select("author_id", "doc_id", "position").drop_nulls()
    firsts = firsts.filter(position=1)
    led = Portfolios.of(firsts["author_id"], firsts["doc_id"], authors.matrix.shape)
    outside = numbers(papers["global_citations"])
    none_led = (led.sizes == 0) & (authors.known(outside) > 0)
    return {
        "first_author_papers": counts(led.sizes),
        "first_author_local_citations": counts(led.total(numbers(papers["local_citations"]))),
        "first_author_global_citations": counts(np.where(none_led, 0, led.known_total(outside))),
    }


def _years(authors: Portfolios, papers: pl.DataFrame) -> Columns:
    dated = papers.select("doc_id", "year").drop_nulls()
    years, column = np.unique(dated["year"], return_inverse=True)
    active = authors.matrix @ sparse(dated["doc_id"], column, (papers.height, len(years)))
    active.sort_indices()
    starts, ends = active.indptr[:-1], active.indptr[1:]
    first, last, count = np.full((3, len(starts)), np.nan)
    is_dated = ends > starts
    first[is_dated] = years[active.indices[starts[is_dated]]]
    last[is_dated] = years[active.indices[ends[is_dated] - 1]]
    count[is_dated] = (ends - starts)[is_dated]
    return {"first_year": counts(first), "last_year": counts(last), "active_years": counts(count)}


def _clusters(authors: Portfolios, tree: ClusterTree) -> Columns:
    """Of the clusters with most of an author's papers, the main one has the lowest id."""
    items = authors.matrix @ tree.matrix(authors.matrix.shape[1], 0).T.tocsr()
    items.sort_indices()
    clusters, main = np.diff(items.indptr), np.full(items.shape[0], np.nan)
    main[clusters > 0] = strongest(items, 1).indices
    return {
        "clusters": counts(clusters),
        "author_clusters": counts((items >= LEAST_ITEMS).sum(axis=1)),
        "main_cluster_id": counts(main).cast(ID),
    }


def _cited_works(corpus: Corpus, authors: Portfolios) -> Columns:
    people, documents = authors.matrix.shape[0], corpus.documents.height
    bylines = corpus.cited_authorships.filter(pl.col("author_id") < people)
    works = Portfolios.of(bylines["author_id"], bylines["doc_id"], (people, documents))
    ends = corpus.citations["cited_id"]
    cited = np.bincount(ends.filter(ends >= corpus.record_count).to_numpy(), minlength=documents)
    return {"cited_works": counts(works.sizes), "cited_work_citations": counts(works.total(cited))}
