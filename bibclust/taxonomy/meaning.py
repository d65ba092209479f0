"""Comparing clusters with concepts by sentence embeddings."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bibclust.arrays import Floats, Ints, Sparse, sparse
from bibclust.cluster.similarity import votes
from bibclust.taxonomy.concepts import Taxonomy
from bibclust.taxonomy.encoder import Encoder, unit
from bibclust.taxonomy.profiles import Profiles
from bibclust.taxonomy.support import CANDIDATES

_TEXTS = 8000  # shared among the clusters
_TEXTS_PER_CLUSTER = 2, 10
_WORD_WEIGHT = 0.7
_TEMPERATURE = 0.1
_CENTRING = 1.0
_EVEN_ODDS = 0.5
_SPREAD = 0.03
_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class Meanings:
    """Embeddings of the finest clusters, and of the leaves that stand in `rows` of the taxonomy."""

    clusters: Floats
    leaves: Floats
    rows: Ints

    def rate(self, cosines: Sparse) -> Sparse:
        """Shares for the best leaves, by meaning and by the `cosines` of words."""
        # What all clusters have in common would make the most general concept win everywhere.
        known = self.clusters.any(axis=1)
        common = self.clusters.sum(axis=0) / (known.sum() + 1)
        centred = unit(self.clusters - _CENTRING * common * known[:, None])
        count, by_words = min(CANDIDATES, len(self.rows)), cosines[:, self.rows]
        columns, weights = [], []
        for block in self._blocks():
            scores = centred[block] @ self.leaves.T + _WORD_WEIGHT * by_words[block].toarray()
            best = np.argpartition(-scores, count - 1)[:, :count]
            columns.append(self.rows[best].ravel())
            odds = np.exp(np.take_along_axis(scores, best, 1) / _TEMPERATURE)
            weights.append((odds * known[block, None]).ravel())
        rows = np.repeat(np.arange(len(centred)), count)
        return votes(sparse(rows, np.concatenate(columns), cosines.shape, np.concatenate(weights)))

    def fit(self) -> Floats:
        """For each cluster, from 0 to 1, whether any leaf is near it in meaning."""
        nearest = [(self.clusters[block] @ self.leaves.T).max(axis=1) for block in self._blocks()]
        return np.asarray(1 / (1 + np.exp((_EVEN_ODDS - np.concatenate(nearest)) / _SPREAD)))

    def _blocks(self) -> list[slice]:
        step = max(_BLOCK_CELLS // len(self.rows), 1)
        return [slice(at, at + step) for at in range(0, max(len(self.clusters), 1), step)]


def embed(profiles: Profiles, taxonomy: Taxonomy, encoder: Encoder) -> Meanings:
    """A cluster is the mean of its most typical records, and a leaf its path and description."""
    name = pl.col("path").list.tail(3).list.join(": ")
    names = taxonomy.concepts.filter("is_leaf").select(
        pl.concat_str(name, "description", separator=". ", ignore_nulls=True)
    )
    leaves = encoder.encode(names[:, 0].to_list(), "Embedding concepts")
    count, typical = profiles.clusters.shape[0], _typical(profiles)
    clusters = np.zeros((count, leaves.shape[1]), np.float32)
    if typical.height:
        records = encoder.encode(typical["heading"].to_list(), "Embedding titles")
        np.add.at(clusters, typical["cluster"].to_numpy(), records)
    return Meanings(unit(clusters), leaves, np.flatnonzero(taxonomy.is_leaf))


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
