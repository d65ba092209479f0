"""Counting stems in the records' text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Sparse, in_threads, sparse
from bibclust.corpus import Corpus
from bibclust.text.words import stem, words

_BLOCK = 4096  # texts cut at a time, so that their words never all stand in memory as strings


@dataclass(frozen=True)
class Terms:
    """How often each text uses each stem.

    `vocabulary` has one row per column of `counts`, in the order of `stem`; `word` is the stem's
    most frequent spelling.
    """

    counts: Sparse
    vocabulary: pl.DataFrame


def record_texts(corpus: Corpus) -> pl.DataFrame:
    """One row per record, in order: `doc_id`, `title`, `keywords` (joined) and `abstract`."""
    keywords = corpus.keywords.group_by("doc_id").agg(keywords=pl.col("keyword").str.join("; "))
    return (
        corpus.records.select("doc_id", "title")
        .join(keywords, on="doc_id", how="left", maintain_order="left")
        .join(corpus.abstracts, on="doc_id", how="left", maintain_order="left")
    )


def record_terms(corpus: Corpus, start: int = 0) -> Terms:
    """The terms of the records from `start` on. Title and keywords count twice."""
    fields = ["title", "title", "keywords", "keywords", "abstract"]
    texts = record_texts(corpus).slice(start)
    return count_terms(texts.select(pl.concat_str(fields, separator=" ", ignore_nulls=True))[:, 0])


def count_terms(texts: pl.Series, stems: Callable[[pl.Series], pl.Series] = stem) -> Terms:
    """Count the stems of each text. A null text gives an empty row.

    `stems` gives the stem of each spelling, or null for one that is not to be counted.
    """
    from scipy.sparse import vstack

    starts = range(0, max(len(texts), 1), _BLOCK)
    blocks = in_threads(lambda start: _count_spellings(texts.slice(start, _BLOCK)), starts)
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
        texts.cast(pl.String)
        .to_frame("text")
        .select(word=words(pl.col("text").str.to_lowercase()))
        .with_row_index("row")
        .explode("word")
        .drop_nulls()
    )
    used = tokens.group_by("word").agg(uses=pl.len()).with_row_index("column")
    cells = tokens.join(used, on="word")
    counts = sparse(cells["row"], cells["column"], (len(texts), used.height))
    return used.select("word", "uses"), counts
