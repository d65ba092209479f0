"""Everything about one author."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from bibclust.analyses.authors import impact
from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.records.description import describe
from bibclust.analyses.study import Study
from bibclust.core.corpus import Corpus
from bibclust.errors import InputError

NETWORK_SIZE = 50


@dataclass(frozen=True)
class AuthorProfile:
    author_id: int
    name: str
    statistics: dict[str, Any]
    """The author's row of the `authors` table."""
    spellings: pl.DataFrame
    """Each `name` as written, with its number of `papers`."""
    institutions: pl.DataFrame
    """Each `institution` that a byline gives for the author, with its number of `papers`."""
    papers: pl.DataFrame
    """Most cited first: `position`, the primary `cluster_id`, the paper's indicators and facts."""
    years: pl.DataFrame
    """`papers` and their `local_citations` by `year` of publication."""
    clusters: pl.DataFrame
    """`cluster_id`, `level`, `label` and `papers`, finest level first."""
    coauthors: pl.DataFrame
    """`author_id`, `name`, shared `papers` and `weight` (1/(n − 1) a paper), strongest first."""
    links: pl.DataFrame
    """`source_id`, `target_id`, `papers` and `weight`, among the author and the `NETWORK_SIZE`
    strongest co-authors, over the whole collection."""


def author_profile(study: Study, author_id: int) -> AuthorProfile:
    authors = author_statistics(study)
    if not 0 <= author_id < authors.height or not authors["papers"][author_id]:
        raise InputError(
            f"No record has an author {author_id}. The `authors` table lists those who do."
        )
    statistics = authors.row(author_id, named=True)
    corpus, indicators = study.corpus, impact.indicators(study)
    own = _bylines(corpus, pl.col("author_id") == author_id)
    is_own = pl.col("doc_id").is_in(own["doc_id"].implode())
    places = study.tree.memberships.filter(is_own)
    papers = (
        indicators[own["doc_id"]]
        .with_columns(own["position"])
        .join(
            places.filter("is_primary", level=0).select("doc_id", "cluster_id"),
            on="doc_id",
            how="left",
        )
        .sort("local_citations", "global_citations", "doc_id", descending=True, nulls_last=True)
    )
    addresses = corpus.affiliations.filter(is_own).join(own, on=["doc_id", "position"])
    coauthors = _coauthors(corpus, indicators, _bylines(corpus, is_own), author_id)
    circle = [author_id, *coauthors["author_id"].head(NETWORK_SIZE)]
    return AuthorProfile(
        author_id,
        statistics["name"],
        statistics,
        spellings=_tally(corpus.authorships.filter(author_id=author_id), "name"),
        institutions=_tally(addresses, "institution"),
        papers=describe(corpus, papers.drop("year")),
        years=papers.drop_nulls("year")
        .group_by("year")
        .agg(papers=pl.len(), local_citations=pl.col("local_citations").sum())
        .sort("year"),
        clusters=_tally(places, "cluster_id")
        .join(hierarchy.clusters(study), on="cluster_id", maintain_order="left")
        .select("cluster_id", "level", "label", "papers")
        .sort("level", maintain_order=True),
        coauthors=coauthors,
        links=_links(indicators, _bylines(corpus, pl.col("author_id").is_in(circle))),
    )


def _bylines(corpus: Corpus, condition: pl.Expr) -> pl.DataFrame:
    rows = corpus.authorships.select("doc_id", "position", "author_id")
    return rows.filter(condition).drop_nulls()


def _tally(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    tally = rows.drop_nulls(column).group_by(column).agg(papers=pl.col("doc_id").n_unique())
    return tally.sort("papers", column, descending=[True, False])


def _weighed(pairs: pl.DataFrame, indicators: pl.DataFrame, *keys: str) -> pl.DataFrame:
    others = indicators["author_count"].gather(pairs["doc_id"]) - 1
    links = pairs.with_columns(weight=1 / others).group_by(keys)
    # Rounded, so that the order of summing cannot break a tie.
    links_weighed = links.agg(papers=pl.len(), weight=pl.col("weight").sum().round(9))
    return links_weighed.sort("weight", *keys, descending=[True, *[False] * len(keys)])


def _coauthors(
    corpus: Corpus, indicators: pl.DataFrame, bylines: pl.DataFrame, author_id: int
) -> pl.DataFrame:
    others = _weighed(bylines.filter(pl.col("author_id") != author_id), indicators, "author_id")
    return others.insert_column(1, corpus.authors["name"].gather(others["author_id"]))


def _links(indicators: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    pairs = bylines.select("doc_id", source_id="author_id").join(
        bylines.select("doc_id", target_id="author_id"), on="doc_id"
    )
    pairs = pairs.filter(pl.col("source_id") < pl.col("target_id"))
    return _weighed(pairs, indicators, "source_id", "target_id")
