"""The table of authors."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bibclust.analytics.author_clusters import LEAST_ITEMS
from bibclust.analytics.portfolios import Portfolios, counts, numbers, reals, row_reduction
from bibclust.arrays import in_threads
from bibclust.corpus import Corpus
from bibclust.schema import ID
from bibclust.tree import ClusterTree

Columns = dict[str, pl.Series]


def author_statistics(
    corpus: Corpus, tree: ClusterTree, authors: Portfolios, papers: pl.DataFrame
) -> pl.DataFrame:
    """Row i describes author i. `papers` is the table of `paper_indicators`."""
    from bibclust.analytics.bylines import coauthor_counts

    jobs: list[Callable[[], Columns]] = [
        lambda: citation_columns(authors, papers),
        lambda: impact_columns(authors, papers),
        lambda: _indices_without_self(authors, papers) | _first_author(corpus, authors, papers),
        lambda: _years(authors, papers) | _clusters(authors, tree),
        lambda: {"coauthors": counts(coauthor_counts(authors))} | _cited_works(corpus, authors),
    ]
    parts = in_threads(lambda job: job(), jobs)
    people = corpus.authors.head(authors.matrix.shape[0])
    table = people.select("author_id", "name").with_columns(
        **{name: column for part in parts for name, column in part.items()}, orcid=people["orcid"]
    )
    # Citations are seen only up to the collection's end, so that is where a career is cut off.
    career = pl.lit(papers["year"].max(), pl.Int64) - pl.col("first_year") + 1
    return table.insert_column(
        table.get_column_index("g_index") + 1, (pl.col("h_index") / career).alias("m_index")
    )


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
    firsts = corpus.authorships.select("author_id", "doc_id", "position").filter(position=1)
    firsts = firsts.drop_nulls()
    led = Portfolios.of(firsts["author_id"], firsts["doc_id"], authors.matrix.shape)
    outside = numbers(papers["global_citations"])
    none_led = (led.sizes == 0) & (authors.known(outside) > 0)
    return {
        "first_author_papers": counts(led.sizes),
        "first_author_local_citations": counts(led.total(numbers(papers["local_citations"]))),
        "first_author_global_citations": counts(np.where(none_led, 0, led.known_total(outside))),
    }


def _years(authors: Portfolios, papers: pl.DataFrame) -> Columns:
    years = numbers(papers["year"])
    first, last = authors.extremes(years)
    return {
        "first_year": counts(first),
        "last_year": counts(last),
        "active_years": counts(np.where(np.isnan(first), np.nan, authors.distinct(years))),
    }


def _clusters(authors: Portfolios, tree: ClusterTree) -> Columns:
    items = authors.matrix @ tree.matrix(authors.matrix.shape[1], 0).T.tocsr()
    limit = max(tree.id_limit, 1)
    # The most papers first and then the lowest id, packed into one number.
    best = row_reduction(items, np.fmax, items.data * limit - items.indices)
    enough = row_reduction(items, np.add, (items.data >= LEAST_ITEMS).astype(np.float64))
    return {
        "clusters": counts(np.diff(items.indptr)),
        "author_clusters": counts(np.nan_to_num(enough)),
        "main_cluster_id": counts(-best % limit).cast(ID),
    }


def _cited_works(corpus: Corpus, authors: Portfolios) -> Columns:
    people, documents = authors.matrix.shape[0], corpus.documents.height
    bylines = corpus.cited_authorships.filter(pl.col("author_id") < people)
    works = Portfolios.of(bylines["author_id"], bylines["doc_id"], (people, documents))
    cited = np.bincount(corpus.citations["cited_id"].to_numpy(), minlength=documents)
    return {"cited_works": counts(works.sizes), "cited_work_citations": counts(works.total(cited))}
