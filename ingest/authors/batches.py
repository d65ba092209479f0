"""Deciding blocks of names a batch at a time, so that the work stays in the processor's cache."""

from itertools import pairwise

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import LOW, Bools, Floats, Ints, in_threads, packed
from bibclust.core.corpus import Corpus
from bibclust.ingest.authors.agglomeration import Candidates, agglomerate
from bibclust.ingest.authors.features import BylineFeatures
from bibclust.ingest.interning import intern
from bibclust.names.columns import where, word
from bibclust.names.keys import paired

_BATCH = 1 << 15  # bylines, except that a block is never cut


def people_by_evidence(
    corpus: Corpus,
    bylines: pl.DataFrame,
    is_open: Bools,
    names: pl.DataFrame,
    pairs: pl.DataFrame,
    id_marks: list[tuple[Ints, float]],
) -> Ints:
    """For each byline, the first of its person's. Those that are not open stay alone.

    `names` are match keys with a `block`, and `pairs` of them, in order, have `odds`. `id_marks`
    hold by byline what a person has one of, or 0, each with the cost of a difference.
    """
    doc_ids, name_ids = bylines["doc_id"].to_numpy(), bylines["name_id"].to_numpy()
    initial = pl.col("first").str.head(1)
    signatures, _ = intern(names.select(paired(pl.col("head"), initial)).to_series())
    features = BylineFeatures.of(corpus, bylines, signatures[name_ids], is_open)
    blocks, name_marks, years = names["block"].to_numpy(), _marks(names), _years(corpus)
    mark_costs = np.array([np.inf] * name_marks.shape[1] + [cost for _, cost in id_marks])
    odds = _Odds(pairs, names.height)
    order = _joining_order(names, name_ids, is_open)
    person = np.arange(bylines.height)

    def decide(span: tuple[int, int]) -> None:
        batch = order[span[0] : span[1]]
        records, called = doc_ids[batch], name_ids[batch]
        block, is_first = blocks[called], np.diff(called, prepend=-1) != 0
        candidates = Candidates(
            _bounds(block),
            np.cumsum(is_first, dtype=np.int32) - 1,
            _rings(packed(block, records)),
            np.column_stack([name_marks[called], *(marks[batch] for marks, _ in id_marks)]),
            mark_costs,
            years[records],
            *odds.among(called[is_first]),
        )
        shared = features.shared(batch, records, signatures[called], candidates.bounds)
        person[batch] = batch[agglomerate(candidates, shared)]

    bounds = _bounds(blocks[name_ids[order]])
    cuts = bounds[np.searchsorted(bounds, range(0, len(order), _BATCH))]
    in_threads(decide, pairwise(np.union1d(cuts, len(order))))
    return person


class _Odds:
    """The odds between names, for one batch after another."""

    def __init__(self, pairs: pl.DataFrame, names: int) -> None:
        starts = np.searchsorted(pairs["left"].to_numpy(), np.arange(names + 1, dtype=np.uint32))
        self._matrix = scipy.sparse.csr_array(
            (pairs["odds"], pairs["right"], starts), (names, names)
        )
        self._numbers = np.zeros(names, np.int32)  # batches have no name in common

    def among(self, names: Ints) -> tuple[Ints, Ints, Floats]:
        """The lists of `Candidates` for the names of whole blocks, numbered in this order."""
        self._numbers[names] = np.arange(len(names))
        rows = self._matrix[names]
        order = np.lexsort((-rows.data, np.repeat(self._numbers[names], np.diff(rows.indptr))))
        return rows.indptr.astype(np.int64), self._numbers[rows.indices[order]], rows.data[order]


def _joining_order(names: pl.DataFrame, name_ids: Ints, is_open: Bools) -> Ints:
    """The open bylines by block, and in each the fullest names first."""
    length = pl.col("given").str.len_bytes() + pl.col("whole").str.len_bytes()
    order = pl.arg_sort_by(
        "block",
        pl.col("first_length") < 2,
        length,
        descending=[False, False, True],
        maintain_order=True,
    )
    place = np.empty(names.height, np.int64)
    place[names.select(order).to_series()] = np.arange(names.height)
    return np.sort(packed(place[name_ids[is_open]], np.flatnonzero(is_open))) & LOW


def _bounds(values: Ints) -> Ints:
    """Where each run of equal values starts, and where the last one stops."""
    return np.flatnonzero(np.diff(values, prepend=-1, append=-1))


def _rings(values: Ints) -> Ints:
    """For each item the next with the same value, and for the last of them the first."""
    order = np.argsort(values)
    bounds = _bounds(values[order])
    following = np.roll(order, -1)
    following[bounds[1:] - 1] = order[bounds[:-1]]
    rings = np.empty_like(order)
    rings[order] = following
    return rings


def _marks(names: pl.DataFrame) -> Ints:
    """Numbers for each name's suffix and middle initial; 0 where it has none."""
    middle = word(pl.col("given"), 1)
    marks = where(
        names.select("given", "middles", "suffix", middle=pl.lit(None, pl.String)),
        pl.col("middles") > 0,
        lambda rows: rows.select(middle=pl.when(middle.str.len_chars() == 1).then(middle)),
    )
    numbers = marks.select(pl.col("suffix", "middle").rank("dense").fill_null(0).cast(pl.Int32))
    return numbers.to_numpy(order="c")


def _years(corpus: Corpus) -> Ints:
    """Each record's year as a first and a last. An unknown one leaves both to other records."""
    year = corpus.records["year"]
    return np.column_stack([year.fill_null(9999), year.fill_null(-9999)])
