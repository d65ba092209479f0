"""Counting stems in the records' text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import scipy

from bibclust.core.arrays import Ints, Sparse
from bibclust.core.corpus import Corpus
from bibclust.text.sequences import stemmed
from bibclust.text.words import stem


@dataclass(frozen=True)
class Terms:
    """How often each text uses each stem.

    `vocabulary` has one row per column of `counts`, in the order of `stem`; `word` is the stem's
    most frequent spelling.
    """

    counts: Sparse
    vocabulary: pl.DataFrame
    pairs: Sparse | None = None
    """Counts of the pairs of successive stems that recur, if they were asked for. Never stored."""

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
        cells, starts, vocabulary = table("cells"), table("starts")["start"], table("vocabulary")
        arrays = cells["count"].cast(pl.Float32), cells["column"], starts
        shape = len(starts) - 1, vocabulary.height
        return cls(
            scipy.sparse.csr_array(tuple(a.to_numpy(writable=True) for a in arrays), shape),
            vocabulary,
        )

    def rows(self, rows: Ints) -> "Terms":
        pairs = None if self.pairs is None else self.pairs[rows]
        return Terms(self.counts[rows], self.vocabulary, pairs)

    def updated(self, rows: Ints, fresh: "Terms") -> "Terms":
        """With the rows of `fresh` in the places `rows`, which may continue past the end."""
        vocabulary = joint_vocabulary([self, fresh])
        held = self.counts.shape[0]
        source = np.arange(max(held, rows.max(initial=-1) + 1))
        source[rows] = held + np.arange(len(rows))
        both = scipy.sparse.vstack(
            [self.counts_in(vocabulary), fresh.counts_in(vocabulary)], format="csr"
        )
        return Terms(both[source], vocabulary)

    def counts_in(self, vocabulary: pl.DataFrame) -> Sparse:
        """`counts` with the columns of a larger vocabulary."""
        columns = vocabulary["stem"].search_sorted(self.vocabulary["stem"]).cast(pl.Int32)
        arrays = self.counts.data, columns.to_numpy()[self.counts.indices], self.counts.indptr
        return scipy.sparse.csr_array(arrays, (self.counts.shape[0], vocabulary.height))


def joint_vocabulary(parts: Iterable[Terms]) -> pl.DataFrame:
    every = pl.concat(part.vocabulary for part in parts)
    return every.filter(pl.col("stem").is_first_distinct()).sort("stem")


def record_texts(corpus: Corpus) -> pl.DataFrame:
    """One row per record, in order: `doc_id`, `title`, `keywords` (joined) and `abstract`."""
    keywords = corpus.keywords.group_by("doc_id").agg(keywords=pl.col("keyword").str.join("; "))
    return (
        corpus.records.select("doc_id", "title")
        .join(keywords, on="doc_id", how="left", maintain_order="left")
        .join(corpus.abstracts, on="doc_id", how="left", maintain_order="left")
    )


def record_terms(corpus: Corpus, *, pairs: bool = False) -> Terms:
    """The terms of each record. Title and keywords count twice."""
    return _terms_of(record_texts(corpus), pairs=pairs)


def grown_terms(terms: Terms, before: Corpus, after: Corpus) -> Terms:
    """`record_terms(after)` from those of `before`, cutting only the texts that have changed."""
    old, new = record_texts(before), record_texts(after)
    differs = pl.any_horizontal(pl.col(c.name).ne_missing(c) for c in old.iter_columns())
    changed = pl.concat([new.head(old.height).filter(differs), new.slice(old.height)])
    return terms.updated(changed["doc_id"].to_numpy().astype(np.int64), _terms_of(changed))


def _terms_of(texts: pl.DataFrame, *, pairs: bool = False) -> Terms:
    def by_record(counts: Sparse) -> Sparse:
        return 2 * counts[: texts.height] + counts[texts.height :]

    heads = texts.select(pl.concat_str("title", "keywords", separator=" ", ignore_nulls=True))
    stems = stemmed(pl.concat([heads.to_series(), texts["abstract"]]))
    paired = by_record(stems.pair_counts()) if pairs else None
    return Terms(by_record(stems.counts()), stems.vocabulary, paired)


def count_terms(texts: pl.Series, stems: Callable[[pl.Series], pl.Series] = stem) -> Terms:
    """Count the stems of each text. A null text gives an empty row.

    `stems` gives the stem of each spelling, or null for one that is not to be counted.
    """
    found = stemmed(texts, stems)
    return Terms(found.counts(), found.vocabulary)
