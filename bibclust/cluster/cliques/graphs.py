"""Similarity graphs, and the threshold graphs cut from them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import scipy

from bibclust.cluster.cliques.limits import ALL_PAIRS_LIMIT, past_limit
from bibclust.cluster.neighbours import nearest_neighbours
from bibclust.cluster.settings import SimilarityMeasure
from bibclust.core.arrays import Bools, Floats, Ints, Sparse
from bibclust.errors import InputError
from bibclust.ingest.vectors import unit_rows, with_values

if TYPE_CHECKING:
    import networkx

AnyGraph: TypeAlias = "SimilarityGraph | Sparse | networkx.Graph"


@dataclass(frozen=True, eq=False)
class SimilarityGraph:
    """A symmetric matrix of similarities with an empty diagonal, and the name of each point."""

    matrix: Sparse
    points: Sequence[Hashable]

    @staticmethod
    def of(graph: AnyGraph, *, weighted: bool = True) -> "SimilarityGraph":
        """From a square sparse matrix, or a networkx graph whose `weight` (or 1) is similarity.

        Loops and the direction of edges are ignored. An edge of weight 0 is no edge.
        """
        if isinstance(graph, SimilarityGraph):
            return graph
        points = range(graph.shape[0]) if scipy.sparse.issparse(graph) else list(graph)
        matrix = (
            scipy.sparse.csr_array(graph)
            if scipy.sparse.issparse(graph)
            else _matrix(graph, weighted)
        )
        if not ((matrix.data >= 0) & (matrix.data < np.inf)).all():
            raise InputError("Similarities must be finite numbers of at least 0.")
        both_ways = SimilarityGraph(matrix.maximum(matrix.T).astype(float), points)
        return both_ways.keeping(both_ways.rows != both_ways.matrix.indices)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def degrees(self) -> Ints:
        return np.asarray(np.diff(self.matrix.indptr))

    @property
    def rows(self) -> Ints:
        """The row of each stored cell."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    @property
    def strongest(self) -> Floats:
        """The highest similarity of each point that has any."""
        return np.asarray(
            np.maximum.reduceat(self.matrix.data, self.matrix.indptr[:-1][self.degrees > 0])
        )

    def keeping(self, cells: Bools) -> "SimilarityGraph":
        """The graph of some of the stored cells."""
        matrix = self.matrix
        starts = np.concatenate([[0], np.cumsum(cells)])[matrix.indptr].astype(matrix.indptr.dtype)
        kept = scipy.sparse.csr_array(
            (matrix.data[cells], matrix.indices[cells], starts), shape=matrix.shape
        )
        return SimilarityGraph(kept, self.points)

    def among(self, members: Ints) -> "SimilarityGraph":
        """The subgraph on some points, which are numbered anew from 0."""
        return SimilarityGraph(self.matrix[members][:, members], range(len(members)))


def threshold_graph(graph: AnyGraph, threshold: float) -> SimilarityGraph:
    """The edges whose similarity is at least `threshold`."""
    whole = SimilarityGraph.of(graph)
    return whole.keeping(whole.matrix.data >= threshold)


def first_threshold(graph: AnyGraph) -> float:
    """The highest threshold that isolates no point that has any similarity."""
    return float(SimilarityGraph.of(graph).strongest.min(initial=np.inf))


def mutual_neighbours(graph: AnyGraph, count: int) -> SimilarityGraph:
    """The edges that are among the `count` strongest at both ends, or the strongest at either."""
    whole = SimilarityGraph.of(graph)
    matrix, rows = whole.matrix.sorted_indices(), whole.rows
    rank = np.empty(matrix.nnz, np.int32)
    rank[np.lexsort((-matrix.data, rows))] = np.arange(matrix.nnz) - matrix.indptr[rows]
    # The pattern is symmetric, so the transpose holds each edge's other rank in the same place.
    other = (
        scipy.sparse.csr_array((rank, matrix.indices, matrix.indptr), shape=matrix.shape)
        .T.tocsr()
        .data
    )
    kept = (np.maximum(rank, other) < count) | (np.minimum(rank, other) == 0)
    return SimilarityGraph(matrix, whole.points).keeping(kept)


def _matrix(graph: "networkx.Graph", weighted: bool) -> Sparse:
    """Several times faster than networkx's own conversion, which outlasts finding the cliques."""
    column = {point: i for i, point in enumerate(graph)}
    rows = [row for _, row in graph.adjacency()]
    columns = np.fromiter(map(column.__getitem__, chain.from_iterable(rows)), np.int32)
    edges = (edge.get("weight", 1) for row in rows for edge in row.values())
    weights = np.fromiter(edges, float) if weighted else np.ones(len(columns))
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return scipy.sparse.csr_array((weights, columns, starts), shape=(len(rows), len(rows)))


def similarity_graph(
    vectors: Sparse, measure: SimilarityMeasure, nearest: int | None = None
) -> SimilarityGraph:
    """The similarities of all rows, or only of each with the `nearest` others by cosine.

    Tanimoto similarity is Σvw / (Σv + Σw − Σvw) for weights from 0 to 1, which for sets is
    |A ∩ B| / |A ∪ B|.
    """
    vectors = scipy.sparse.csr_array(vectors, dtype=float)
    if measure == "tanimoto" and vectors.data.max(initial=0) > 1:
        raise InputError("Tanimoto similarity needs term weights from 0 to 1.")
    if nearest is None and vectors.shape[0] > ALL_PAIRS_LIMIT:
        raise past_limit(f"All pairs are compared for at most {ALL_PAIRS_LIMIT:,} documents")
    products = SimilarityGraph.of(
        vectors @ vectors.T if nearest is None else nearest_neighbours(unit_rows(vectors), nearest)
    )
    rows, columns, common = products.rows, products.matrix.indices, products.matrix.data
    squares, totals = vectors.power(2).sum(axis=1), vectors.sum(axis=1)
    lengths = np.sqrt(squares[rows] * squares[columns])
    if nearest is not None:  # the search gives cosines
        common = common * lengths
    scale = lengths if measure == "cosine" else totals[rows] + totals[columns] - common
    return SimilarityGraph(with_values(products.matrix, common / scale), products.points)
