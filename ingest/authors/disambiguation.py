"""Deciding which bylines of records are by one person."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Ints, sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.batches import people_by_evidence
from bibclust.ingest.authors.odds import Frequencies, pair_odds
from bibclust.ingest.interning import intern
from bibclust.names import parse
from bibclust.names.keys import match_keys, paired

# What two values of one scheme take from the log odds of one person. OpenAlex often splits a
# person, and a person often has several ResearcherIDs.
_ID_COSTS = {"orcid:": np.inf, "scopus:": np.inf, "openalex:": 8.0}


@dataclass(frozen=True)
class Bylines:
    table: pl.DataFrame
    """Mentions, with their `name_id`."""
    names: pl.DataFrame
    """The distinct parsed names, by `name_id`."""
    keys: pl.DataFrame
    frequencies: Frequencies


def identified_bylines(corpus: Corpus) -> Bylines:
    """A block is a set of names linked by compatibility, and is decided by itself."""
    table, names = _with_names(corpus.authorships)
    keys = match_keys(names)
    frequencies = Frequencies.of(keys)
    pairs = pair_odds(keys, frequencies)
    links = pairs.filter(pl.col("left") < pl.col("right"))
    keys = keys.with_columns(block=_components(names.height, links["left"], links["right"]))
    blocks = keys["block"].to_numpy()[table["name_id"].to_numpy()]
    ids, is_open = _trusted_ids(table), (np.bincount(blocks) > 1)[blocks]
    person: Ints = np.arange(table.height)
    if is_open.any():
        marks = _id_marks(ids, table.height)
        person = people_by_evidence(corpus, table, is_open, keys, pairs, marks)
    if ids.height:
        person = _once_a_record(_joined(person, ids), table["doc_id"])
    return Bylines(table.with_columns(person=person), names, keys, frequencies)


def _with_names(authorships: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The bylines that name somebody, with a `name_id`; and the names."""
    table = authorships.drop("author_id").drop_nulls("name").sort("doc_id", "position")
    spelling, spellings = intern(table["name"])
    parsed = parse(spellings)
    is_somebody = parsed["surname"].is_not_null().to_numpy()
    parsed = parsed.filter(is_somebody)
    joined = paired(pl.col("surname"), pl.col("given")) ^ pl.col("suffix").fill_null("").hash(2)
    name_ids = np.zeros(len(spellings), np.int32)
    name_ids[is_somebody] = codes = intern(parsed.select(joined).to_series())[0]
    names = parsed.filter(np.diff(np.maximum.accumulate(codes), prepend=-1) > 0)
    return table.with_columns(name_id=name_ids[spelling]).filter(is_somebody[spelling]), names


def _trusted_ids(table: pl.DataFrame) -> pl.DataFrame:
    """`byline` and `id`, without an id that a record gives to several of its authors."""
    ids = table.select("doc_id", id="ids").with_row_index("byline").drop_nulls().explode("id")
    ids = ids.drop_nulls().unique(["byline", "id"])
    return ids.filter(pl.len().over("doc_id", "id") == 1).drop("doc_id")


def _id_marks(ids: pl.DataFrame, count: int) -> list[tuple[Ints, float]]:
    """For each scheme in use, by byline the person that ids make it, if they have one of those."""
    if ids.is_empty():
        return []
    person, marks = _joined(np.arange(count), ids), []
    for scheme, cost in _ID_COSTS.items():
        if len(holders := person[ids.filter(pl.col("id").str.starts_with(scheme))["byline"]]):
            marks.append(((person + 1) * np.isin(person, holders), cost))
    return marks


def _components(count: int, left: Ints | pl.Series, right: Ints | pl.Series) -> Ints:
    links = sparse(left, right, (count, count))
    labels: Ints = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    return labels


def _joined(person: Ints, ids: pl.DataFrame) -> Ints:
    """People after joining each `byline` with the others that have its `id`."""
    bylines, (codes, distinct) = ids["byline"].to_numpy(), intern(ids["id"])
    return _components(len(person) + len(distinct), person[bylines], len(person) + codes)[person]


def _once_a_record(person: Ints, doc_ids: pl.Series) -> Ints:
    """A record has a person once, whatever the identifiers say."""
    is_first = (doc_ids.cast(pl.Int64) * 2**32 + pl.Series(person)).is_first_distinct()
    return np.where(is_first, person, np.arange(len(person)) + len(person))
