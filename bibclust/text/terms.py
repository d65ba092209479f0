"""Counting stems in the records' text."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from bibclust.arrays import Ints, Sparse, in_threads, sparse
from bibclust.corpus import Corpus
from bibclust.text.words import stem, words

_BLOCK = 1 << 21  # bytes cut at a time, so that the words never all stand in memory as strings


@dataclass(frozen=True)
class Terms:
    """How often each text uses each stem.

    `vocabulary` has one row per column of `counts`, in the order of `stem`; `word` is the stem's
    most frequent spelling.
    """

    counts: Sparse
    vocabulary: pl.DataFrame

    def tables(self) -> dict[str, pl.DataFrame]:
        """For storage; the inverse of `from_tables`."""
        cells = {"column": self.counts.indices, "count": self.counts.data}
        return {
            "cells": pl.DataFrame(cells).cast(pl.Int32),
            "starts": pl.DataFrame({"start": self.counts.indptr}),
            "vocabulary": self.vocabulary,
        }

    @classmethod
    def from_tables(cls, table: Callable[[str], pl.DataFrame]) -> Self:
        from scipy.sparse import csr_array

        cells, starts, vocabulary = table("cells"), table("starts")["start"], table("vocabulary")
        arrays = cells["count"].cast(pl.Float32), cells["column"], starts
        shape = len(starts) - 1, vocabulary.height
        return cls(csr_array(tuple(a.to_numpy(writable=True) for a in arrays), shape), vocabulary)

    def updated(self, rows: Ints, fresh: "Terms") -> "Terms":
        """With the rows of `fresh` in the places `rows`, which may continue past the end."""
        from scipy.sparse import csr_array, vstack

        both = pl.concat([self.vocabulary, fresh.vocabulary])
        vocabulary = both.filter(pl.col("stem").is_first_distinct()).sort("stem")

        def widened(terms: Terms) -> Sparse:
            columns = vocabulary["stem"].search_sorted(terms.vocabulary["stem"]).cast(pl.Int32)
            arrays = (
                terms.counts.data,
                columns.to_numpy()[terms.counts.indices],
                terms.counts.indptr,
            )
            return csr_array(arrays, (terms.counts.shape[0], vocabulary.height))

        held = self.counts.shape[0]
        source = np.arange(max(held, rows.max(initial=-1) + 1))
        source[rows] = held + np.arange(len(rows))
        return Terms(vstack([widened(self), widened(fresh)], format="csr")[source], vocabulary)


def record_texts(corpus: Corpus) -> pl.DataFrame:
    """One row per record, in order: `doc_id`, `title`, `keywords` (joined) and `abstract`."""
    keywords = corpus.keywords.group_by("doc_id").agg(keywords=pl.col("keyword").str.join("; "))
    return (
        corpus.records.select("doc_id", "title")
        .join(keywords, on="doc_id", how="left", maintain_order="left")
        .join(corpus.abstracts, on="doc_id", how="left", maintain_order="left")
    )


def record_terms(corpus: Corpus) -> Terms:
    """The terms of each record. Title and keywords count twice."""
    return _terms_of(record_texts(corpus))


def grown_terms(terms: Terms, before: Corpus, after: Corpus) -> Terms:
    """`record_terms(after)` from those of `before`, cutting only the texts that have changed."""
    old, new = record_texts(before), record_texts(after)
    differs = pl.any_horizontal(pl.col(c.name).ne_missing(c) for c in old.iter_columns())
    changed = pl.concat([new.head(old.height).filter(differs), new.slice(old.height)])
    return terms.updated(changed["doc_id"].to_numpy().astype(np.int64), _terms_of(changed))


def _terms_of(texts: pl.DataFrame) -> Terms:
    heads = texts.select(pl.concat_str("title", "keywords", separator=" ", ignore_nulls=True))
    both = count_terms(pl.concat([heads.to_series(), texts["abstract"]]))
    return Terms(2 * both.counts[: texts.height] + both.counts[texts.height :], both.vocabulary)


def count_terms(texts: pl.Series, stems: Callable[[pl.Series], pl.Series] = stem) -> Terms:
    """Count the stems of each text. A null text gives an empty row.

    `stems` gives the stem of each spelling, or null for one that is not to be counted.
    """
    from scipy.sparse import vstack

    texts = texts.cast(pl.String)
    filled = texts.str.len_bytes().fill_null(0).cast(pl.Int64).cum_sum().to_numpy() // _BLOCK
    bounds = pairwise([0, *(np.flatnonzero(np.diff(filled)) + 1), len(texts)])
    blocks = in_threads(lambda span: _count_spellings(texts[span[0] : span[1]]), bounds)
    spellings = pl.concat([used for used, _ in blocks]).group_by("word").agg(pl.col("uses").sum())
    spellings = (
        spellings.with_columns(stem=stems(spellings["word"]))
        .drop_nulls("stem")
        .sort("stem", "uses", "word", descending=[False, True, False])
        .with_columns(column=pl.col("stem").rle_id())
    )
    vocabulary = spellings.filter(pl.col("stem").is_first_distinct()).select("stem", "word")
    # One look-up for all blocks: a join per block would cost the whole vocabulary each time.
    every = pl.concat([used.select("word") for used, _ in blocks])
    columns = every.join(spellings, on="word", how="left", maintain_order="left")["column"]
    ends = np.cumsum([used.height for used, _ in blocks])
    columns_by_block = np.split(columns.cast(pl.Int32).fill_null(-1).to_numpy(), ends[:-1])

    def by_stem(block: int) -> Sparse:
        cells = blocks[block][1].tocoo()
        column = columns_by_block[block][cells.col]
        kept = column >= 0
        shape = cells.shape[0], vocabulary.height
        return sparse(cells.row[kept], column[kept], shape, cells.data[kept])

    return Terms(vstack(in_threads(by_stem, range(len(blocks))), format="csr"), vocabulary)


def _count_spellings(texts: pl.Series) -> tuple[pl.DataFrame, Sparse]:
    """The distinct words of some texts with their `uses`, and a matrix of texts by those words."""
    tokens = (
        texts.to_frame("text")
        .select(word=words(pl.col("text").str.to_lowercase()))
        .with_row_index("row")
        .explode("word")
        .drop_nulls()
    )
    used = tokens.group_by("word").agg(uses=pl.len()).with_row_index("column")
    cells = tokens.join(used, on="word")
    counts = sparse(cells["row"], cells["column"], (len(texts), used.height))
    return used.select("word", "uses"), counts
