"""What relates the records of a corpus, as matrices with a row for each."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.core.arrays import Bools, Floats, Sparse, sparse
from bibclust.core.corpus import Corpus
from bibclust.core.schema import on_all_cores
from bibclust.ingest.interning import intern
from bibclust.ingest.vectors import (
    citation_vectors,
    scale_columns,
    scale_rows,
    unit_rows,
    with_values,
)
from bibclust.text import Terms, fold


@dataclass(frozen=True)
class RecordFeatures:
    links: Sparse
    """Direct links, symmetric."""
    vectors: Sparse
    """Binary citation vectors."""
    terms: Sparse | None = None
    """Counts of terms."""
    authors: Sparse | None = None
    pairs: Sparse | None = None
    """Counts of pairs of terms."""


def record_features(corpus: Corpus, terms: Terms | None, free: Bools) -> RecordFeatures:
    """Citations alone if there are no `terms`. Records that are not `free` get empty rows."""

    def of_free(matrix: Sparse) -> Sparse:
        return matrix if free.all() else _without_zeros(scale_rows(matrix, free))

    links = corpus.record_links if free.all() else scale_columns(corpus.record_links, free)
    links, vectors = links + links.T, of_free(citation_vectors(corpus))
    if terms is None:
        return RecordFeatures(links, vectors)
    pairs = None if terms.pairs is None else of_free(terms.pairs)
    return RecordFeatures(links, vectors, of_free(terms.counts), of_free(_bylines(corpus)), pairs)


def term_weights(counts: Sparse, factors: Floats | float = 1) -> Sparse:
    """Unit tf-idf vectors, without the terms that only one item uses."""
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 1) / np.maximum(users, 1)) * (users > 1) * factors
    return unit_rows(
        _without_zeros(scale_columns(with_values(counts, 1 + np.log(counts.data)), rarity))
    )


def _bylines(corpus: Corpus) -> Sparse:
    """Records by names as written, so that correcting who is who leaves the clusters alone."""
    bylines = corpus.authorships.select("doc_id", "name").drop_nulls()
    columns, names = intern(bylines["name"])
    is_nobody = fold(pl.col("name")).str.contains(r"anonym|no author")
    kept = ~on_all_cores(names.to_frame(), is_nobody).to_numpy()[columns]
    shape = corpus.record_count, len(names)
    return sparse(bylines["doc_id"].to_numpy()[kept], columns[kept], shape)


def _without_zeros(matrix: Sparse) -> Sparse:
    matrix = matrix.copy()
    matrix.eliminate_zeros()
    return matrix
