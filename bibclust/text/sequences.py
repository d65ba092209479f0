"""Texts as sequences of numbered stems."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Ints, Sparse, in_threads, sparse
from bibclust.text.words import stem, words

_BLOCK = 1 << 21  # bytes cut at a time, so that the words never all stand in memory as strings
_LEAST_USES = 3  # of a pair of stems


class _Block(NamedTuple):
    numbers: Ints
    """The number of each word or stem, text after text."""
    starts: Ints
    """Where each text begins in `numbers`, and where the last one ends."""


@dataclass(frozen=True)
class Stemmed:
    """`vocabulary` has a row for each number: the `stem`, and its commonest spelling as `word`."""

    blocks: list[_Block]
    vocabulary: pl.DataFrame

    def counts(self) -> Sparse:
        """Texts by stems."""

        def counted(block: _Block) -> Sparse:
            arrays = np.ones(len(block.numbers), np.float32), *block
            counts = scipy.sparse.csr_array(
                arrays, (len(block.starts) - 1, self.vocabulary.height), copy=True
            )
            counts.sum_duplicates()
            return counts

        return scipy.sparse.vstack(in_threads(counted, self.blocks), format="csr")

    def pair_counts(self) -> Sparse:
        """Texts by the pairs of successive stems that are used at least three times."""
        lengths = np.concatenate([np.diff(block.starts) for block in self.blocks])
        stems = np.concatenate([block.numbers for block in self.blocks]).astype(np.int64)
        rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        pairs = pl.DataFrame({"pair": stems[:-1] << 32 | stems[1:], "row": rows[1:]})
        pair = pl.col("pair")
        uses = pairs.filter(rows[:-1] == rows[1:]).sort(pair)
        lengths_of_runs = uses["pair"].rle().struct[0].to_numpy()
        is_common = lengths_of_runs >= _LEAST_USES
        uses = uses.filter(np.repeat(is_common, lengths_of_runs))
        return sparse(uses["row"], uses["pair"].rle_id(), (len(lengths), int(is_common.sum())))


def stemmed(texts: pl.Series, stems: Callable[[pl.Series], pl.Series] = stem) -> Stemmed:
    """`stems` gives the stem of each spelling, or null for one that is to be left out."""
    texts = texts.cast(pl.String)
    filled = texts.str.len_bytes().fill_null(0).cast(pl.Int64).cum_sum().to_numpy() // _BLOCK
    bounds = pairwise([0, *(np.flatnonzero(np.diff(filled)) + 1), len(texts)])
    # The blocks number their words together, in whatever order the threads meet them.
    numbering = pl.Categories.random()
    holder = pl.Series(dtype=pl.Categorical(numbering))  # the numbers last while a series has them
    blocks = in_threads(lambda span: _numbered(texts[span[0] : span[1]], holder.dtype), bounds)
    spellings = numbering.to_series().to_frame("word").with_row_index("number").drop_nulls()
    uses = np.zeros(int(spellings["number"].to_numpy().max(initial=0)) + 1, np.int64)
    for block in blocks:
        np.add.at(uses, block.numbers, 1)
    spellings = (
        spellings.with_columns(stem=stems(spellings["word"]), uses=uses[spellings["number"]])
        .drop_nulls("stem")
        .sort("stem", "uses", "word", descending=[False, True, False])
    )
    stem_of = np.full(len(uses), -1, np.int32)
    stem_of[spellings["number"].to_numpy()] = spellings["stem"].rle_id().to_numpy()

    def keep_stems(place: int) -> None:
        numbers = stem_of[blocks[place].numbers]
        kept = np.flatnonzero(numbers >= 0)
        starts = np.searchsorted(kept, blocks[place].starts).astype(np.int32)
        blocks[place] = _Block(numbers[kept], starts)

    in_threads(keep_stems, range(len(blocks)))
    return Stemmed(
        blocks, spellings.filter(pl.col("stem").is_first_distinct()).select("stem", "word")
    )


def _numbered(texts: pl.Series, numbered: pl.DataType) -> _Block:
    lists = texts.to_frame("text").select(words(pl.col("text").str.to_lowercase())).to_series()
    numbers = lists.explode().drop_nulls().cast(numbered).to_physical()
    return _Block(numbers.to_numpy(), np.append(0, lists.list.len().fill_null(0).cum_sum()))
