"""The random sample with which the groups are compared."""

import numpy as np
import polars as pl

from bibclust.analyses.groups.members import Members, authors_as_people
from bibclust.analyses.groups.roster import name_keys
from bibclust.core.corpus import Corpus

LEAST_SIZE = 100


def control_name(members: Members) -> str:
    name = "Control sample"
    while name in members.groups:
        name += " (random)"
    return name


def default_size(members: Members) -> int:
    """As large as the largest group, and large enough to test against."""
    return max([LEAST_SIZE, *members.people["group"].value_counts()["count"]])


def from_authors(corpus: Corpus, members: Members, limit: int, size: int, seed: int) -> Members:
    """A sample of the authors with ids below `limit` who are in no group."""
    taken = members.people["author_ids"].explode().drop_nulls().to_numpy()
    free = corpus.authors.head(limit).select("author_id").filter(~np.isin(np.arange(limit), taken))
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
