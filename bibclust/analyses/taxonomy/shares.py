"""Sparse rows that keep only their strongest cells, so that no work grows with all pairs."""

import polars as pl

from bibclust.cluster.neighbours import strongest_products, visit_limit
from bibclust.core.arrays import Sparse

_NEGLIGIBLE = 1e-12


def best_products(left: Sparse, right: Sparse, count: int) -> Sparse:
    """`left @ right`, with the `count` highest cells of each row."""
    visits = 10 * visit_limit(left.shape[0])
    product = strongest_products(
        _positive(left), _positive(right), count, visits, others_only=False
    )
    product.sort_indices()  # now, or scipy would later, under matrices that share its indices
    return product


def cells(matrix: Sparse, row: str, column: str, value: str) -> pl.DataFrame:
    """A matrix's positive cells as a table with these column names."""
    held = matrix.tocoo()
    table = pl.DataFrame({row: held.row, column: held.col, value: held.data})
    return table.cast({row: pl.UInt32, column: pl.UInt32}).filter(pl.col(value) > 0)


def _positive(matrix: Sparse) -> Sparse:
    """The kernel must meet no product of zero, be it from a stored zero or from underflow."""
    matrix = matrix.tocsr(copy=True)
    matrix.data[matrix.data < _NEGLIGIBLE] = 0
    matrix.eliminate_zeros()
    return matrix
