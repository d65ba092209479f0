"""Sparse vectors filed under their features, so that a query reads only the lists it names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from bibclust.analyses.search.stored import Lists, Reader
from bibclust.core.arrays import Floats, Ints, Sparse, sparse


@dataclass(frozen=True)
class Vector:
    """A query's distinct features, and their weights, which may be negative."""

    features: Ints
    weights: Floats

    def unit(self) -> "Vector":
        return Vector(self.features, self.weights / np.linalg.norm(self.weights))


def list_table(matrix: Sparse) -> pl.DataFrame:
    """The rows of a matrix, as `Lists` reads them."""
    matrix.sort_indices()
    keys = np.repeat(np.arange(matrix.shape[0], dtype=np.uint32), np.diff(matrix.indptr))
    items, weights = matrix.indices.astype(np.uint32), np.asarray(matrix.data, np.float32)
    return pl.DataFrame({"key": keys, "item": items, "weight": weights})


def inverted_tables(vectors: Sparse) -> dict[str, pl.DataFrame]:
    """The tables of an `InvertedFile` whose items are the rows of `vectors`."""
    lengths = np.sqrt(vectors.power(2).sum(axis=1, dtype=np.float64)).astype(np.float32)
    return {"lists": list_table(vectors.T.tocsr()), "lengths": pl.DataFrame({"length": lengths})}


class InvertedFile:
    """The vectors of records, or the centroids of clusters."""

    def __init__(self, lists: Reader, lengths: Reader) -> None:
        self.lists = Lists(lists)
        self._lengths = lengths

    @cached_property
    def lengths(self) -> Floats:
        return self._lengths(lambda rows: rows).to_series().to_numpy()

    def products(self, query: Vector) -> tuple[Ints, Floats]:
        """The terms of the query's inner products with the items, each with its item."""
        return self.lists.entries(query.features, query.weights)

    def matrix(self) -> Sparse:
        """All the vectors, a row for each item."""
        keys, items, weights = self.lists.read(lambda rows: rows)
        width = int(keys[-1]) + 1 if len(keys) else 0
        return sparse(items, keys, (len(self.lengths), width), weights)


class Comparer:
    """Gives the cosine of one query with the items asked for, and with no others."""

    def __init__(self, file: InvertedFile, query: Vector) -> None:
        self._lengths = file.lengths
        self._items, self._products = file.products(query.unit())

    def __call__(self, items: Ints) -> Floats:
        """The cosines of distinct `items`."""
        places = np.zeros(len(self._lengths), np.int32)
        places[items] = np.arange(1, len(items) + 1)
        place = places[self._items]
        asked = np.flatnonzero(place != 0)
        products = np.bincount(place[asked] - 1, self._products[asked], minlength=len(items))
        lengths = self._lengths[items]
        return np.asarray(products / np.where(lengths > 0, lengths, 1), np.float32)
