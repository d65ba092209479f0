"""The table of authors."""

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
    row_reduction,
)
from bibclust.analyses.study import Needs, Study, stored_table
from bibclust.core.arrays import in_background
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
    last_year = papers["year"].max()

    def over_papers(owners: Portfolios, own: pl.DataFrame) -> Columns:
        parts = citation_columns, impact_columns, _indices_without_self, _first_author, _years
        columns = {name: column for part in parts for name, column in part(owners, own).items()}
        # Citations are seen only up to the collection's end, so that is where a career is cut off.
        career = pl.Series([last_year], dtype=pl.Int64) - columns["first_year"] + 1
        return columns | {"m_index": columns["h_index"] / career}

    def over_others(_: None) -> Columns:
        coauthors = {"coauthors": counts(coauthor_counts(authors))}
        return _clusters(authors, tree) | coauthors | _cited_works(corpus, authors)

    people = corpus.authors.head(authors.matrix.shape[0])
    with in_background(over_others, None) as others:
        facts = papers.drop("doc_id", "reference_level", "reference_size")
        summed = authors.described(facts.with_columns(leader=_leaders(corpus)), over_papers)
    summed.insert_column(summed.get_column_index("g_index") + 1, summed.drop_in_place("m_index"))
    rest = [column.alias(name) for name, column in others.result().items()]
    return people.select("author_id", "name").hstack(
        [*summed, *rest, *people.select("orcid", "person_id")]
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


def _leaders(corpus: Corpus) -> pl.Series:
    """The first author of each record."""
    firsts = corpus.authorships.select("author_id", "doc_id", "position").filter(position=1)
    nobody = pl.repeat(None, corpus.record_count, dtype=ID, eager=True)
    return nobody.scatter(firsts["doc_id"], firsts["author_id"])


def _first_author(authors: Portfolios, papers: pl.DataFrame) -> Columns:
    is_led = papers["leader"].eq_missing(papers["owner"]).to_numpy()
    led, outside = authors.total(is_led), numbers(papers["global_citations"])
    none_led = (led == 0) & (authors.known(outside) > 0)
    led_outside = authors.known_total(np.where(is_led, outside, np.nan))
    return {
        "first_author_papers": counts(led),
        "first_author_local_citations": counts(
            authors.total(is_led * numbers(papers["local_citations"]))
        ),
        "first_author_global_citations": counts(np.where(none_led, 0, led_outside)),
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
    ends = corpus.citations["cited_id"]
    cited = np.bincount(ends.filter(ends >= corpus.record_count).to_numpy(), minlength=documents)
    return {"cited_works": counts(works.sizes), "cited_work_citations": counts(works.total(cited))}
