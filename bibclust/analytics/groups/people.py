"""The people of the groups, and the columns of Fig. 7."""

import polars as pl

from bibclust.analytics.author_clusters import LEAST_ITEMS
from bibclust.analytics.author_statistics import citation_columns, impact_columns
from bibclust.analytics.groups.members import Members
from bibclust.analytics.portfolios import Portfolios
from bibclust.corpus import Corpus

MANY_CITATIONS = 30


def people_table(
    members: Members,
    corpus: Corpus,
    indicators: pl.DataFrame,
    leaves: pl.DataFrame,
    cited_works: bool,
) -> pl.DataFrame:
    """A row for each person in each group. `leaves` are the finest clusters' items."""
    people = members.people
    authors = people.select(author_id="author_ids").with_row_index("person").explode("author_id")
    records = authors.join(corpus.authorships.select("author_id", "doc_id"), on="author_id")
    cited = corpus.cited_authorships
    works = authors.join(cited if cited_works else cited.clear(), on="author_id")
    owned = Portfolios.of(records["person"], records["doc_id"], (people.height, indicators.height))
    items = pl.concat(part.select("person", "doc_id") for part in (records, works)).unique()
    in_clusters = items.join(leaves, on="doc_id").group_by("person", "cluster_id").len()
    clustered = in_clusters.filter(pl.col("len") >= LEAST_ITEMS)["person"]
    works_of = Portfolios.of(works["person"], works["doc_id"], (len(people), len(corpus.documents)))
    is_given = pl.col("outside_source") == "roster"
    return people.with_columns(
        **citation_columns(owned, indicators) | impact_columns(owned, indicators),
        cited_works=pl.Series(works_of.sizes, dtype=pl.Int64),
        in_author_cluster=pl.int_range(pl.len()).is_in(clustered.cast(pl.Int64).implode()),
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
