"""Deciding which bylines of records are by one person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Bools, Ints, sparse
from bibclust.corpus import Corpus
from bibclust.ingest.authors.agglomeration import Candidates, agglomerate
from bibclust.ingest.authors.evidence import evidence
from bibclust.ingest.authors.odds import Frequencies, doubting_contested, with_slips
from bibclust.ingest.interning import intern
from bibclust.names import parse
from bibclust.names.matching import match_keys, matching_keys

# What two values of one scheme take from the log odds of one person. OpenAlex often splits a
# person, and a person often has several ResearcherIDs.
_ID_COSTS = {"orcid:": np.inf, "scopus:": np.inf, "openalex:": 8.0}


@dataclass(frozen=True)
class Bylines:
    table: pl.DataFrame
    """Mentions, with `name_id`, `is_redone` and the `earlier` author_id."""
    names: pl.DataFrame
    """The distinct parsed names, by `name_id`."""
    keys: pl.DataFrame
    frequencies: Frequencies


def identified_bylines(corpus: Corpus, previous: Corpus | None, named: Sequence[int]) -> Bylines:
    """A block is a set of names linked by compatibility. Only blocks with news are decided."""
    table, names = _with_names(corpus.authorships)
    keys = match_keys(names)
    frequencies, pairs = Frequencies.of(keys), matching_keys(keys, keys)
    pairs = pairs.select("left", "right", "is_same", odds=frequencies.log_odds(pairs))
    pairs = with_slips(doubting_contested(pairs, keys["first"]), keys)
    name_ids = table["name_id"].to_numpy()
    blocks = _components(names.height, pairs["left"].to_numpy(), pairs["right"].to_numpy())[
        name_ids
    ]
    table = _with_earlier(table, previous, named, blocks)
    is_redone = table["is_redone"].to_numpy()
    ids = _trusted_ids(table)
    is_open = is_redone & (np.bincount(blocks)[blocks] > 1)
    person: Ints = np.arange(table.height)
    if is_open.any():
        signatures, _ = intern(keys["head"] + "," + keys["first"].str.head(1))
        table = table.with_columns(signature=signatures[name_ids], block=blocks)
        order, candidates = _candidates(corpus, table, is_open, keys, pairs, ids)
        found = agglomerate(blocks[order], candidates, evidence(corpus, table, is_open))
        person[order] = order[found]
    kept = table.select(id="earlier").with_row_index("byline").filter(~is_redone)
    person = _joined(person, kept, ids)
    # A record has a person once, whatever the identifiers say.
    is_repeated = ~(pl.col("doc_id").cast(pl.Int64) * 2**32 + pl.col("person")).is_first_distinct()
    alone = pl.int_range(pl.len()) + pl.len()
    table = table.with_columns(person=pl.Series(person, dtype=pl.Int64)).with_columns(
        person=pl.when(is_repeated).then(alone).otherwise("person")
    )
    table = table.drop("signature", "block", strict=False)
    return Bylines(table, names, keys, frequencies)


def _with_names(authorships: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The bylines that name somebody, with a `name_id`; and the names."""
    table = authorships.drop("author_id").drop_nulls("name").sort("doc_id", "position")
    spelling, spellings = intern(table["name"])
    parsed = parse(spellings)
    is_somebody = parsed["surname"].is_not_null().to_numpy()
    parsed = parsed.filter(is_somebody)
    joined = parsed.select(pl.concat_str(pl.all(), separator=",", ignore_nulls=True)).to_series()
    name_ids = np.zeros(len(spellings), np.int32)
    name_ids[is_somebody] = intern(joined)[0]
    names = parsed.filter(pl.Series(name_ids[is_somebody]).is_first_distinct())
    return table.with_columns(name_id=name_ids[spelling]).filter(is_somebody[spelling]), names


def _with_earlier(
    table: pl.DataFrame, previous: Corpus | None, named: Sequence[int], blocks: Ints
) -> pl.DataFrame:
    if previous is None:
        return table.with_columns(earlier=pl.lit(None, pl.UInt32), is_redone=True)
    before = previous.authorships.rename({"author_id": "earlier", "ids": "earlier_ids"})
    table = table.join(before, on=["doc_id", "position", "name"], how="left", maintain_order="left")
    earlier = pl.col("earlier")
    has_new_ids = pl.col("ids").list.len().ne_missing(pl.col("earlier_ids").list.len())
    is_new = table.select(earlier.is_null() | earlier.is_in(named) | has_new_ids).to_series()
    is_redone = np.isin(blocks, blocks[is_new.to_numpy()])
    return table.drop("earlier_ids").with_columns(is_redone=is_redone)


def _trusted_ids(table: pl.DataFrame) -> pl.DataFrame:
    """`byline` and `id`, without an id that a record gives to several of its authors."""
    ids = table.select("doc_id", id="ids").with_row_index("byline").drop_nulls().explode("id")
    ids = ids.drop_nulls().unique(["byline", "id"])
    return ids.filter(pl.len().over("doc_id", "id") == 1).drop("doc_id")


def _components(count: int, left: Ints, right: Ints) -> Ints:
    from scipy.sparse.csgraph import connected_components

    labels: Ints = connected_components(sparse(left, right, (count, count)), directed=False)[1]
    return labels


def _joined(person: Ints, *tables: pl.DataFrame) -> Ints:
    """People after joining each `byline` with the others that have its `id`."""
    left, right = [np.arange(len(person))], [person]
    for table in tables:
        left.append(table["byline"].to_numpy())
        right.append(table.select(pl.col("byline").min().over("id")).to_series().to_numpy())
    return _components(len(person), np.concatenate(left), np.concatenate(right))


def _candidates(
    corpus: Corpus,
    table: pl.DataFrame,
    is_open: Bools,
    keys: pl.DataFrame,
    pairs: pl.DataFrame,
    ids: pl.DataFrame,
) -> tuple[Ints, Candidates]:
    """The open bylines in the order of joining, and what the kernel needs to know of them."""
    given, name_ids = pl.col("given"), table["name_id"].to_numpy()
    length = (given.str.len_bytes() + pl.col("whole").str.len_bytes()).cast(int).clip(0, 99)
    brevity = (pl.col("first").str.len_chars() < 2).cast(int) * 100 + 99 - length
    place = keys.select(brevity.rank("ordinal")).to_series().to_numpy()
    blocks = table["block"].to_numpy().astype(np.int64)
    order = np.flatnonzero(is_open)
    order = order[
        pl.Series((blocks << 32 | place[name_ids])[order])
        .to_frame("key")
        .select(pl.arg_sort_by("key", maintain_order=True))
        .to_series()
        .to_numpy()
    ]
    doc_ids = table["doc_id"].to_numpy()[order]
    year = corpus.documents["year"].gather(doc_ids)
    pairs = pairs.sort("left", "odds", "right", descending=[False, True, False])
    return order, Candidates(
        names=name_ids[order].astype(np.int64),
        rows=np.column_stack([doc_ids, order + corpus.record_count]),
        signatures=table["signature"].to_numpy()[order],
        twins=_rings(blocks[order] << 32 | doc_ids),
        marks=_marks(keys, name_ids, ids)[order],
        mark_costs=np.array([np.inf, np.inf, *_ID_COSTS.values()]),
        years=np.column_stack([year.fill_null(9999), year.fill_null(-9999)]),
        pair_starts=np.searchsorted(pairs["left"], np.arange(keys.height + 1)),
        pair_names=pairs["right"].to_numpy(writable=True),
        pair_odds=pairs["odds"].to_numpy(writable=True),
    )


def _rings(values: Ints) -> Ints:
    """For each item the next with the same value, and for the last of them the first."""
    order = np.argsort(values, kind="stable")
    starts = np.flatnonzero(np.diff(values[order], prepend=-1))
    following = np.roll(order, -1)
    following[np.append(starts[1:], len(values)) - 1] = order[starts]
    rings = np.empty_like(order)
    rings[order] = following
    return rings


def _marks(keys: pl.DataFrame, name_ids: Ints, ids: pl.DataFrame) -> Ints:
    """By byline: its suffix, its middle initial, and the ids of the person that ids make it."""
    middle = pl.col("given").str.split_exact(" ", 1).struct[1]
    of_names = keys.select("suffix", middle=pl.when(middle.str.len_chars() == 1).then(middle))
    marks = np.zeros((len(name_ids), of_names.width + len(_ID_COSTS)), np.int32)
    marks[:, : of_names.width] = of_names.select(pl.all().rank("dense").fill_null(0)).to_numpy()[
        name_ids
    ]
    if ids.height:
        person = _joined(np.arange(len(name_ids)), ids)
        for column, scheme in enumerate(_ID_COSTS, of_names.width):
            holders = person[ids.filter(pl.col("id").str.starts_with(scheme))["byline"]]
            marks[:, column] = np.where(np.isin(person, holders), person + 1, 0)
    return marks
