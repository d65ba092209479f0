"""The vectors that the two published methods compare: citations, keywords, words or a blend."""

import numpy as np
import polars as pl
import scipy

from bibclust.cluster.features import term_weights
from bibclust.cluster.neighbours import strongest
from bibclust.cluster.settings import TermSource
from bibclust.core.arrays import Bools, Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.ingest.vectors import citation_vectors, unit_rows, weighted, with_values
from bibclust.text import fold, record_terms

_WORDS_KEPT = 40
_WORD_LENGTH = 0.8


def term_vectors(
    corpus: Corpus, terms: TermSource, *, text: bool
) -> tuple[Sparse | None, Sparse | None]:
    """The records' binary vectors and their words, as far as `terms` calls for each."""
    has_words = terms == "words" or (terms == "auto" and text)
    words = word_vectors(corpus, corpus.record_count) if has_words else None
    if terms == "words":
        return None, words
    return keyword_vectors(corpus) if terms == "keywords" else citation_vectors(corpus), words


def keyword_vectors(corpus: Corpus) -> Sparse:
    """One binary row per record, with a column for each keyword, whatever its case and accents."""
    used = corpus.keywords.select("doc_id", term=fold(pl.col("keyword"))).drop_nulls().unique()
    terms = used["term"].rank("dense") - 1
    return sparse(used["doc_id"], terms, (corpus.record_count, terms.n_unique()))


def word_vectors(corpus: Corpus, rows: int) -> Sparse:
    """The weights of each record's most telling stems, then empty rows up to `rows`."""
    kept = strongest(term_weights(record_terms(corpus).counts), _WORDS_KEPT)
    starts = np.pad(kept.indptr, (0, rows - kept.shape[0]), "edge")
    return scipy.sparse.csr_array((kept.data, kept.indices, starts), shape=(rows, kept.shape[1]))


def blend(binary: Sparse | None, words: Sparse | None, items: Bools) -> Sparse:
    """Unit rows for the `items`, in which words weigh a little less than the other terms.

    An item that shares no term with another gets an empty row.
    """
    parts = [] if binary is None else [weighted(_shared(binary[items]))]
    parts += [] if words is None else [_WORD_LENGTH * unit_rows(_shared(words[items]))]
    return unit_rows(scipy.sparse.hstack(parts, format="csr"))


def presence(binary: Sparse | None, words: Sparse | None, items: Bools) -> Sparse:
    """Binary rows for the `items`, with the two kinds of vector side by side."""
    both = scipy.sparse.hstack(
        [part[items] for part in (binary, words) if part is not None], format="csr"
    )
    return with_values(both, np.ones(both.nnz, np.float32))


def _shared(vectors: Sparse) -> Sparse:
    """Without the columns that fewer than two rows use, which can liken no row to another."""
    return vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
