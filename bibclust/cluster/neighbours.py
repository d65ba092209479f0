"""Nearest neighbours of sparse vectors, found through inverted lists, never all pairs."""

from typing import TypeAlias

import numpy as np
import scipy

from bibclust.core.arrays import Floats, Ints, Sparse, kernel
from bibclust.core.workers import spread, thread_total

CsrArrays: TypeAlias = tuple[Ints, Ints, Floats]
"""A matrix as kernels take it: where each row starts, and the column and value of each cell."""

_BLOCK = 2048
_TOTAL_VISITS = 30_000_000
_LEAST_VISITS = 200


def nearest_neighbours(vectors: Sparse, k: int, rows: Ints | None = None) -> Sparse:
    """For each row, or each of `rows`, the `k` others with the highest inner product.

    Values must be positive. The search is exact unless a row's inverted lists together are longer
    than `visit_limit`; then the longest lists, which say least, are read only in part.
    """
    lists = vectors.T.tocsr()
    if rows is None:
        return strongest_products(vectors, lists, k, visit_limit(lists.shape[1]), others_only=True)
    visits = visit_limit(len(rows))
    found = strongest_products(vectors[rows], lists, k + 1, visits, others_only=False)
    found.data[found.indices == np.repeat(rows, np.diff(found.indptr))] = 0
    found.eliminate_zeros()
    return found


def strongest(matrix: Sparse, k: int) -> Sparse:
    """The `k` highest cells of each row, in falling order."""
    each = scipy.sparse.eye_array(matrix.shape[0], format="csr", dtype=np.float32)
    return strongest_products(each, matrix, k, matrix.shape[1], others_only=False)


def visit_limit(rows: int) -> int:
    """How many entries of the inverted lists one row may read."""
    return max(_LEAST_VISITS, _TOTAL_VISITS // max(rows, 1))


def strongest_products(
    left: Sparse, right: Sparse, k: int, visits: int, *, others_only: bool
) -> Sparse:
    """`left @ right`, keeping the `k` highest cells of each row. Ties go to the cell met first."""
    rows, columns = left.shape[0], right.shape[1]
    arrays = kernel_arrays(left), kernel_arrays(right)
    # Each block clears scratch space as wide as the result, so wide results get longer blocks.
    length = max(_BLOCK, rows // max(32, 4 * thread_total()))
    spans = [(start, min(start + length, rows)) for start in range(0, max(rows, 1), length)]
    blocks = spread(_strongest, spans, *arrays, columns, k, visits, others_only)
    counts, indices, values = (np.concatenate(part) for part in zip(*blocks, strict=True))
    indptr = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
    return scipy.sparse.csr_array((values, indices, indptr), shape=(rows, columns))


def kernel_arrays(matrix: Sparse) -> CsrArrays:
    """A matrix's arrays in the one set of types that kernels are compiled for.

    Unsigned indices spare every look-up a test for negative positions.
    """
    indptr, indices = (
        np.asarray(part, np.int32).view(np.uint32) for part in (matrix.indptr, matrix.indices)
    )
    return indptr, indices, np.asarray(matrix.data, np.float32)


@kernel
def _strongest(
    span: tuple[int, int],
    left: CsrArrays,
    right: CsrArrays,
    columns: int,
    k: int,
    visits: int,
    others_only: bool,
) -> tuple[Ints, Ints, Floats]:
    """For a span of rows: how many cells each keeps, and their columns and values."""
    start, stop = span
    indptr, features, values = left
    list_starts, list_items, list_values = right
    scores = np.zeros(columns, np.float32)
    touched = np.empty(columns + 1, np.uint32)
    counts = np.empty(stop - start, np.int32)
    best = np.empty((stop - start) * k, np.int32)
    best_scores = np.empty((stop - start) * k, np.float32)
    filled = 0
    for row in range(start, stop):
        longest = _longest_read(features[indptr[row] : indptr[row + 1]], list_starts, visits)
        met = 0
        for cell in range(indptr[row], indptr[row + 1]):
            first, last = list_starts[features[cell]], list_starts[features[cell] + 1]
            excess = np.int64(last) - np.int64(first) - longest
            if excess > 0:
                # A window that slides with the row, so that no part of a list is favoured.
                first = np.uint32(first + excess * row // max(len(indptr) - 2, 1))
                last = np.uint32(first + longest)
            value = values[cell]
            for entry in range(first, last):
                item = list_items[entry]
                score = scores[item]
                touched[met] = item
                met += (score == 0) & (met < columns)  # a stored zero would be met again
                scores[item] = score + value * list_values[entry]
        if others_only:
            scores[row] = 0
        kept, floor = 0, np.float32(0)
        for item in touched[:met]:
            score = scores[item]
            scores[item] = 0
            if score > floor:
                kept += kept < k
                place = filled + kept - 1
                while place > filled and best_scores[place - 1] < score:
                    best[place], best_scores[place] = best[place - 1], best_scores[place - 1]
                    place -= 1
                best[place], best_scores[place] = item, score
                if kept == k:
                    floor = best_scores[filled + k - 1]
        counts[row - start] = kept
        filled += kept
    return counts, best[:filled], best_scores[:filled]


@kernel
def _longest_read(features: Ints, list_starts: Ints, visits: int) -> int:
    """A cap on list length that keeps the total within `visits`. Short lists leave their share."""
    cap = max(visits // max(len(features), 1), 2)
    for _ in range(3):
        spent, long_lists = 0, 0
        for feature in features:
            length = int(np.int64(list_starts[feature + 1]) - np.int64(list_starts[feature]))
            spent += length if length <= cap else 0
            long_lists += length > cap
        if long_lists == 0:
            break
        cap = max(cap, (visits - spent) // long_lists)
    return cap
