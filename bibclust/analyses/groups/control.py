"""The random sample with which the groups are compared."""

import numpy as np
import polars as pl

from bibclust.analyses.groups.members import Members, authors_as_people
from bibclust.analyses.groups.roster import name_keys
from bibclust.analyses.groups.settling import CONTROL
from bibclust.core.corpus import Corpus

LEAST_SIZE = 100


def control_name(members: Members) -> str:
    name = CONTROL
    while name in members.groups:
        name += " (random)"
    return name


def default_size(members: Members) -> int:
    """As large as the largest group, and large enough to test against."""
    return max([LEAST_SIZE, *members.people["group"].value_counts()["count"]])


def from_authors(
    corpus: Corpus, members: Members, cited_works: bool, size: int, seed: int
) -> Members:
    """A sample of the authors of records, or of cited works too, who are in no group."""
    is_free = np.zeros(corpus.authors.height, np.bool_)
    for bylines in [corpus.authorships, corpus.cited_authorships][: 1 + cited_works]:
        is_free[bylines["author_id"].drop_nulls().to_numpy()] = True
    is_free[members.people["author_ids"].explode().drop_nulls().to_numpy()] = False
    free = corpus.authors.select("author_id").filter(is_free)
    drawn = _draw(free, size, seed).with_columns(group=pl.lit(control_name(members)))
    return Members.of(authors_as_people(corpus, drawn), corpus)


def from_population(
    population: pl.DataFrame, members: Members, size: int, seed: int
) -> pl.DataFrame:
    """A sample of a roster's rows, whatever their order, without the names of group members."""
    named = population.with_columns(key=name_keys(population["name"]))
    free = named.filter(~pl.col("key").is_in(name_keys(members.people["name"]).implode()))
    drawn = _draw(free.sort("key", "orcid", "affiliation", "outside_citations"), size, seed)
    return drawn.drop("key").with_columns(group=pl.lit(control_name(members)))


def _draw(rows: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    return rows[np.sort(random.choice(rows.height, min(size, rows.height), replace=False))]
