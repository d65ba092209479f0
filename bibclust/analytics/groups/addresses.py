"""Groups made from the records' addresses: institutions or countries."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from bibclust.analytics.groups.institutions import fold_institutions
from bibclust.analytics.groups.members import PAPERS, Members, authors_as_people
from bibclust.corpus import Corpus
from bibclust.ingest.readers.addresses import country_names
from bibclust.schema import conform

Unit = Literal["institutions", "countries"]

_SPELLING = ["institution", "institution_id", "country"]


@dataclass(frozen=True)
class Addressed:
    members: Members
    spellings: pl.DataFrame
    """Each `group`'s `spelling`s, with their numbers of `papers`."""
    unattributed: int
    """The groups' papers whose source does not say which of the authors are the group's."""


def by_address(corpus: Corpus, by: Unit, top: int) -> Addressed:
    """The `top` units by number of papers.

    A unit's papers are those that give its address, whatever else its people have written.
    """
    places, spellings = _institutions(corpus) if by == "institutions" else _countries(corpus)
    places = places.select("doc_id", "position", "unit").unique()
    sizes = places.group_by("unit").agg(papers=pl.col("doc_id").n_unique())
    chosen = _named(sizes.sort("papers", "unit", descending=[True, False]).head(top), spellings)
    places = _with_authors(places.join(_papers(places, chosen), on="doc_id", how="semi"), corpus)
    places = places.join(chosen, on="unit").sort("rank", "doc_id", "position")
    papers = places.group_by("group", "doc_id").agg(
        pl.col("fraction").sum(), is_attributed=pl.col("author_id").is_not_null().any()
    )
    people = places.select("group", "author_id").drop_nulls().unique(maintain_order=True)
    return Addressed(
        Members(
            chosen["group"].to_list(), authors_as_people(corpus, people), conform(papers, PAPERS)
        ),
        spellings.join(chosen, on="unit")
        .group_by("rank", "group", "spelling")
        .agg(pl.col("papers").sum())
        .sort("rank", "papers", "spelling", descending=[False, True, False])
        .drop("rank"),
        papers.filter(~pl.col("is_attributed"))["doc_id"].n_unique(),
    )


def _institutions(corpus: Corpus) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows = corpus.affiliations.select("doc_id", "position", *_SPELLING).drop_nulls("institution")
    units = fold_institutions(rows.group_by(_SPELLING).agg(papers=pl.col("doc_id").n_unique()))
    places = rows.join(units, on=_SPELLING, nulls_equal=True)
    return places, units.rename({"institution": "spelling"})


def _countries(corpus: Corpus) -> tuple[pl.DataFrame, pl.DataFrame]:
    places = corpus.affiliations.select("doc_id", "position", unit="country").drop_nulls("unit")
    units = places.group_by("unit").agg(papers=pl.col("doc_id").n_unique())
    names = pl.col("unit").replace(country_names())
    return places, units.with_columns(spelling=names, country="unit")


def _named(units: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Each unit's `rank`, and its commonest spelling as `group`, told apart from namesakes."""
    spelling = pl.col("spelling")
    commonest = (
        spellings.join(units, on="unit", how="semi")
        .sort("papers", "spelling", "country", descending=True, nulls_last=True)
        .unique("unit", keep="first")
    )
    named = units.select("unit").with_row_index("rank").join(commonest, on="unit").sort("rank")
    for mark in (pl.col("country").fill_null("?"), pl.col("rank") + 1):
        marked = pl.format("{} ({})", spelling, mark)
        named = named.with_columns(
            spelling=pl.when(spelling.is_duplicated()).then(marked).otherwise(spelling)
        )
    return named.select("unit", "rank", group="spelling")


def _papers(places: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    return places.join(units, on="unit", how="semi").select("doc_id")


def _with_authors(places: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """Each place with its `author_id`, if known, and its `fraction` of the paper.

    An author's 1/n is split over their addresses. Where the source does not say whose they are,
    the paper is split over its units, and its authors belong to a unit only if there is just one.
    """
    bylines = corpus.authorships.select("doc_id", "position", "author_id")
    bylines = bylines.join(places, on="doc_id", how="semi").with_columns(
        authors=pl.len().over("doc_id")
    )
    places = places.with_columns(
        is_personal=pl.col("position").is_not_null().any().over("doc_id"),
        shared_by=pl.len().over("doc_id", "position"),
    )
    personal = places.filter("is_personal").join(bylines, on=["doc_id", "position"], how="left")
    unsorted = places.filter(~pl.col("is_personal"))
    sole = unsorted.filter(shared_by=1).drop("position").join(bylines, on="doc_id", how="left")
    parts = [
        personal.with_columns(fraction=(1 / pl.col("authors") / pl.col("shared_by")).fill_null(0)),
        sole.with_columns(fraction=1 / pl.col("authors").fill_null(1)),
        unsorted.filter(pl.col("shared_by") > 1).with_columns(fraction=1 / pl.col("shared_by")),
    ]
    return pl.concat(parts, how="diagonal_relaxed")
