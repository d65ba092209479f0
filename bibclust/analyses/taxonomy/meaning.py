"""Comparing clusters with concepts by sentence embeddings."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.encoder import Encoder, unit
from bibclust.analyses.taxonomy.profiles import Profiles
from bibclust.analyses.taxonomy.support import CANDIDATES
from bibclust.core.arrays import Floats, Ints, Sparse, sparse
from bibclust.ingest.vectors import row_shares

_TEXTS = 8000  # shared among the clusters
_TEXTS_PER_CLUSTER = 2, 10
_WORD_WEIGHT = 0.7
_TEMPERATURE = 0.12
_EVEN_ODDS = 0.48
_SPREAD = 0.03
_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Meanings:
    """The leaves that a few titles of each finest cluster are nearest to."""

    titles: Sparse
    """Clusters by their titles."""
    headings: pl.Series
    nearest: Sparse
    """Titles by concepts: the odds of the nearest leaves."""
    fit: Floats
    """For each cluster, from 0 to 1, whether any leaf is near it at all."""

    def rate(self, cosines: Sparse) -> Sparse:
        """Each title divides a vote, by its meaning and its cluster's `cosines` of words."""
        by_words = (self.titles.T.tocsr() @ cosines * (_WORD_WEIGHT / _TEMPERATURE)).expm1()
        return row_shares(self.titles @ row_shares(self.nearest + self.nearest * by_words))


def embed(profiles: Profiles, taxonomy: Taxonomy, encoder: Encoder) -> Meanings | None:
    """Embed each cluster's most typical titles, and each leaf's names. None without titles."""
    typical = _typical(profiles)
    if typical.is_empty():
        return None
    name = pl.col("path").list.tail(3).list.join(": ")
    names = taxonomy.concepts.filter("is_leaf").select(
        pl.concat_str(name, "description", separator=". ", ignore_nulls=True)
    )
    leaves = encoder.encode(names[:, 0].to_list(), "Embedding concepts")
    records = encoder.encode(typical["heading"].to_list(), "Embedding titles")
    own = np.arange(typical.height)
    titles = sparse(typical["cluster"], own, (profiles.clusters.shape[0], typical.height))
    _, closest = _nearest(unit(titles @ records), leaves, 1)
    # What all titles have in common would make the most general concept win everywhere.
    common = records.sum(axis=0) / (len(records) + _TEXTS_PER_CLUSTER[1])
    best, cosines = _nearest(unit(records - common), leaves, min(CANDIDATES, len(leaves)))
    nearest = sparse(
        np.repeat(own, best.shape[1]),
        np.flatnonzero(taxonomy.is_leaf)[best.ravel()],
        (typical.height, len(taxonomy.rows)),
        np.exp(cosines.ravel() / _TEMPERATURE),
    )
    return Meanings(
        titles,
        typical["heading"],
        nearest,
        1 / (1 + np.exp((_EVEN_ODDS - closest[:, 0]) / _SPREAD)),
    )


def _nearest(vectors: Floats, leaves: Floats, count: int) -> tuple[Ints, Floats]:
    """For each vector, the `count` nearest leaves and the cosines with them."""
    indices, cosines = [], []
    step = max(_BLOCK_CELLS // len(leaves), 1)
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step] @ leaves.T
        indices.append(np.argpartition(-block, count - 1)[:, :count].copy())
        cosines.append(np.take_along_axis(block, indices[-1], 1))
    return np.concatenate(indices), np.concatenate(cosines)


def _typical(profiles: Profiles) -> pl.DataFrame:
    """The rows of the sample that are nearest to their cluster's profile."""
    sample, used = profiles.sample, profiles.sampled.tocoo()
    cosines = np.zeros(sample.height)
    if used.nnz:
        shared = profiles.clusters[sample["cluster"].to_numpy()[used.row], used.col]
        np.add.at(cosines, used.row, used.data * shared)
    count = np.clip(_TEXTS // max(profiles.clusters.shape[0], 1), *_TEXTS_PER_CLUSTER)
    return (
        sample.with_columns(cosine=cosines)
        .filter(pl.col("heading") != "")
        .sort("cosine", descending=True, maintain_order=True)
        .filter(pl.int_range(pl.len()).over("cluster") < count)
    )
