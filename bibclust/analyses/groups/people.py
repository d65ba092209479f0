"""The people of the groups, and the columns of Fig. 7."""

import numpy as np
import polars as pl

from bibclust.analyses.authors.author_statistics import citation_columns, impact_columns
from bibclust.analyses.authors.cluster_authors import LEAST_ITEMS
from bibclust.analyses.authors.portfolios import Portfolios, counts
from bibclust.analyses.groups.members import Members
from bibclust.core.arrays import sparse
from bibclust.core.corpus import Corpus

MANY_CITATIONS = 30


def people_table(
    members: Members,
    corpus: Corpus,
    indicators: pl.DataFrame,
    leaves: pl.DataFrame,
    cited_works: bool,
) -> pl.DataFrame:
    """A row for each person in each group. `leaves` are the finest clusters' items."""
    people, documents = members.people, corpus.documents.height
    pairs = people.select("author_ids").with_row_index("person").explode("author_ids").drop_nulls()
    authors = Portfolios.of(
        pairs["person"], pairs["author_ids"], (len(people), len(corpus.authors))
    )
    is_listed = np.bincount(authors.matrix.indices, minlength=corpus.authors.height) > 0

    def written(bylines: pl.DataFrame) -> Portfolios:
        bylines = bylines.select("author_id", "doc_id").drop_nulls()
        theirs = bylines.filter(is_listed[bylines["author_id"].to_numpy()])
        shape = corpus.authors.height, documents
        return authors @ Portfolios.of(theirs["author_id"], theirs["doc_id"], shape)

    records = written(corpus.authorships)
    papers = Portfolios(records.matrix[:, : corpus.record_count])
    works = written(corpus.cited_authorships if cited_works else corpus.cited_authorships.clear())
    clusters = int(leaves["cluster_id"].to_numpy().max(initial=0)) + 1
    homes = sparse(leaves["doc_id"], leaves["cluster_id"], (documents, clusters))
    items = (records.matrix + works.matrix) @ homes
    is_given = pl.col("outside_source") == "roster"
    return people.with_columns(
        **citation_columns(papers, indicators),
        **impact_columns(papers, indicators),
        cited_works=counts(works.sizes),
        in_author_cluster=(items >= LEAST_ITEMS).sum(axis=1) > 0,
    ).with_columns(
        outside_citations=pl.when(is_given).then("outside_citations").otherwise("global_citations")
    )


def items_of_person() -> pl.Expr:
    """What Fig. 7 counts as a person's papers. Cited works are 0 unless they were asked for."""
    return pl.col("papers") + pl.col("cited_works")


def fig_7(people: pl.DataFrame) -> pl.DataFrame:
    """The collection's columns are over all persons, the outside ones over those with a count."""
    items, outside, status = items_of_person(), pl.col("outside_citations"), pl.col("status")
    return people.group_by("group").agg(
        persons=pl.len(),
        papers_per_person=items.mean(),
        share_authors=(items > 0).mean(),
        share_in_clusters=pl.col("in_author_cluster").mean(),
        persons_in_clusters=pl.col("in_author_cluster").sum(),
        share_uncited=(outside == 0).mean(),
        share_over_30=(outside > MANY_CITATIONS).mean(),
        outside_known=outside.count(),
        outside_source=pl.col("outside_source").first(),
        ambiguous=(status == "ambiguous").sum(),
        absent=(status == "absent").sum(),
        summed_papers=pl.col("papers").sum(),
    )
